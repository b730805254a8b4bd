package dev.whydns.parsers.podnet;

import dev.whydns.cluster.AddressRange.Use;
import dev.whydns.cluster.NetworkComponent;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.podnet.Cni;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads a CNI configuration, or a list of them. */
final class CniReader {
  private static final Map<String, NetworkComponent> TYPES =
      Map.of(
          "flannel", NetworkComponent.FLANNEL,
          "calico", NetworkComponent.CALICO,
          "cilium-cni", NetworkComponent.CILIUM,
          "weave-net", NetworkComponent.WEAVE);
  private static final Set<String> ROUTED = Set.of("ptp", "aws-cni");

  private CniReader() {}

  static boolean recognises(YamlNode root) {
    return root.key("cniVersion").isPresent()
        || root.get("plugins").items().stream().anyMatch(plugin -> plugin.key("type").isPresent())
        || (root.key("type").isPresent()
            && (root.get("ipam").isMapping() || root.get("delegate").isMapping()));
  }

  /** The first plugin of a list makes the interface; the others only adjust it. */
  static void read(YamlNode root, SettingsDraft settings) {
    YamlNode plugin = root.get("plugins").items().stream().findFirst().orElse(root);
    String type = plugin.get("type").text();
    Span span = plugin.get("type").span();
    NetworkComponent component = TYPES.getOrDefault(type, NetworkComponent.CNI_PLUGIN);
    if (type.equals("bridge") || component == NetworkComponent.FLANNEL) {
      YamlNode bridge = component == NetworkComponent.FLANNEL ? plugin.get("delegate") : plugin;
      boolean delegated =
          bridge.get("type").isPresent() && !bridge.get("type").text().equals("bridge");
      settings.add(
          new Cni(
              component,
              Optional.of(bridge.get("bridge").word().map(Word::text).orElse("cni0"))
                  .filter(name -> !delegated),
              // flannel sets its delegate's ipMasq only where it does not masquerade itself.
              bridge
                  .get("ipMasq")
                  .bool()
                  .filter(on -> on.value() || component != NetworkComponent.FLANNEL),
              span));
    } else if (ROUTED.contains(type) || component != NetworkComponent.CNI_PLUGIN) {
      settings.plugin(component, plugin.get("ipMasq").bool(), span);
    }
    YamlNode ipam = plugin.get("ipam");
    // With macvlan or ipvlan the subnet is the LAN's own.
    if (ipam.get("type").text().equals("host-local") && !type.endsWith("vlan")) {
      Stream.concat(
              Stream.of(ipam),
              ipam.get("ranges").items().stream().flatMap(set -> set.items().stream()))
          .forEach(
              range ->
                  settings.range(
                      Use.NODE_PODS, NetworkComponent.CNI_PLUGIN, range.get("subnet").word()));
    }
  }
}
