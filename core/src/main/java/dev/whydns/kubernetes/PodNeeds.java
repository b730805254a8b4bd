package dev.whydns.kubernetes;

import dev.whydns.source.Span;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The hosts that a pod's specification holds, and the ConfigMaps that may hold more.
 *
 * @param nodeName the line that makes the name of the pod's node a host
 */
public record PodNeeds(
    List<NeededHost> hosts, List<ConfigUse> configMaps, Optional<Span> nodeName) {
  /**
   * A container's use of a ConfigMap, as files or as variables.
   *
   * @param chosen the name that each key gets; empty if all are taken, under their own names
   * @param overridden the variables that the container sets itself
   */
  public record ConfigUse(
      String configMap,
      boolean asFiles,
      Map<String, String> chosen,
      Set<String> overridden,
      NeededHost.Asker asker) {
    /** Returns the variable or the file that a key becomes, if it becomes one. */
    public Optional<String> nameOf(String key) {
      return Optional.ofNullable(chosen.isEmpty() ? key : chosen.get(key))
          .filter(name -> !overridden.contains(name));
    }
  }
}
