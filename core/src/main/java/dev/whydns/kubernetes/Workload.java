package dev.whydns.kubernetes;

import dev.whydns.cluster.ApiObject;
import dev.whydns.source.Located;
import java.util.Map;
import java.util.Optional;

/**
 * A Pod, or an object with a pod template. A row of a table has no labels and no specification.
 *
 * @param podLabels the labels of its pods, if they are known
 */
public record Workload(
    Metadata metadata,
    Optional<Map<String, String>> podLabels,
    Optional<PodSpec> spec,
    PodStatus status,
    Optional<Located<Integer>> replicas)
    implements ClusterObject {
  public static final String POD = ApiObject.POD;

  public boolean isPod() {
    return metadata.kind().equals(POD);
  }
}
