package dev.whydns.parsers.podnet;

import dev.whydns.cluster.AddressRange.Use;
import dev.whydns.cluster.NetworkComponent;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.podnet.KubeProxy;
import dev.whydns.source.Located;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;

/** Reads the network settings in a YAML or JSON document of the cluster's components. */
final class DocumentReader {
  private final SettingsDraft settings;

  DocumentReader(SettingsDraft settings) {
    this.settings = settings;
  }

  void read(YamlNode root) {
    read(root.get("kind").text(), root);
  }

  void read(String kind, YamlNode root) {
    YamlNode spec = root.get("spec");
    switch (kind) {
      case "ClusterConfiguration", "MasterConfiguration", "InitConfiguration", "Cluster" ->
          kubeadm(root);
      case "KubeProxyConfiguration" -> kubeProxy(root);
      case "IPPool" -> {
        if (!spec.get("disabled").isTrue() && isForPods(spec)) {
          calicoPool(
              spec,
              spec.get("natOutgoing")
                  .bool()
                  .or(() -> spec.get("cidr").word().map(cidr -> cidr.holding(false))));
        }
      }
      case "Installation" ->
          spec.get("calicoNetwork", "ipPools").items().stream()
              .filter(DocumentReader::isForPods)
              .forEach(
                  pool ->
                      calicoPool(
                          pool,
                          pool.get("natOutgoing")
                              .as(text -> Optional.of(!text.equals("Disabled")))));
      case "ServiceCIDR" ->
          spec.get("cidrs")
              .words()
              .forEach(
                  cidr ->
                      settings.range(
                          Use.SERVICES, NetworkComponent.CONTROL_PLANE, Optional.of(cidr)));
      case "" -> withoutKind(root);
      default -> {}
    }
  }

  private void withoutKind(YamlNode root) {
    if (CniReader.recognises(root)) {
      CniReader.read(root, settings);
    } else if (root.get("Network").isPresent() && root.get("Backend").isMapping()) {
      settings.range(Use.PODS, NetworkComponent.FLANNEL, root.get("Network").word());
      settings.range(Use.PODS, NetworkComponent.FLANNEL, root.get("IPv6Network").word());
      settings.plugin(NetworkComponent.FLANNEL, Optional.empty(), root.get("Network").span());
    } else if (root.key("clusterCIDR").isPresent()) {
      kubeProxy(root);
    } else {
      kubeadm(root);
      apiModel(root);
    }
  }

  private void kubeadm(YamlNode root) {
    settings.range(Use.PODS, NetworkComponent.KUBEADM, root.get("networking", "podSubnet").word());
    settings.range(
        Use.SERVICES, NetworkComponent.KUBEADM, root.get("networking", "serviceSubnet").word());
    if (root.get("kubeProxy", "config").isMapping()) {
      kubeProxy(root.get("kubeProxy", "config"));
    }
  }

  private void kubeProxy(YamlNode root) {
    settings.add(
        new KubeProxy(
            root.get("mode").as(ProgramFlags::mode),
            SettingsDraft.cidrs(root.get("clusterCIDR").word()),
            root.get(
                    root.get("mode").text().equals("nftables") ? "nftables" : "iptables",
                    "masqueradeAll")
                .bool(),
            // kubeadm fills in a configuration that lacks the field.
            root.key("clusterCIDR").isPresent(),
            root.key("kind").orElseGet(root::span)));
  }

  private static boolean isForPods(YamlNode pool) {
    List<Word> uses = pool.get("allowedUses").words();
    return uses.isEmpty() || uses.stream().anyMatch(use -> use.is("Workload"));
  }

  private void calicoPool(YamlNode pool, Optional<Located<Boolean>> masquerades) {
    pool.get("cidr")
        .word()
        .ifPresent(
            cidr -> {
              settings.range(Use.PODS, NetworkComponent.CALICO, Optional.of(cidr));
              settings.plugin(NetworkComponent.CALICO, masquerades, cidr.span());
            });
  }

  private void apiModel(YamlNode root) {
    YamlNode config = apiModelConfig(root);
    // With Azure's CNI plugin, pods take their addresses from the nodes' own subnet.
    if (!config.get("networkPlugin").text().equals("azure")
        && !config.get("networkPolicy").text().equals("azure")) {
      settings.range(Use.PODS, NetworkComponent.ACS_ENGINE, config.get("clusterSubnet").word());
    }
    settings.range(
        Use.SERVICES,
        NetworkComponent.ACS_ENGINE,
        config.get("serviceCidr").word().or(() -> config.get("serviceCIDR").word()));
    settings.range(
        Use.DOCKER, NetworkComponent.ACS_ENGINE, config.get("dockerBridgeSubnet").word());
  }

  static YamlNode apiModelConfig(YamlNode root) {
    return root.get("properties", "orchestratorProfile", "kubernetesConfig");
  }
}
