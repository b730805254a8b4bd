package dev.whydns.parsers.podnet;

import dev.whydns.cluster.AddressRange;
import dev.whydns.cluster.AddressRange.Use;
import dev.whydns.cluster.NetworkComponent;
import dev.whydns.net.Cidr;
import dev.whydns.podnet.Cni;
import dev.whydns.podnet.KubeProxy;
import dev.whydns.podnet.NetworkSettings;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Network settings while they are being read. */
final class SettingsDraft {
  private final List<AddressRange> ranges = new ArrayList<>();
  private final List<Cni> plugins = new ArrayList<>();
  private final List<KubeProxy> proxies = new ArrayList<>();

  /** Reads a range, or one for each family with a comma between them. */
  static List<Located<Cidr>> cidrs(Optional<Word> value) {
    return value.stream()
        .flatMap(word -> word.span().split(", \t\r\n").stream())
        .flatMap(word -> Cidr.parse(word.text()).map(word::holding).stream())
        .toList();
  }

  void range(Use use, NetworkComponent setBy, Optional<Word> value) {
    cidrs(value)
        .forEach(cidr -> ranges.add(new AddressRange(use, cidr.value(), setBy, cidr.span())));
  }

  /** Adds a plugin that attaches pods in its usual way. */
  void plugin(NetworkComponent plugin, Optional<Located<Boolean>> masquerades, Span span) {
    Map<NetworkComponent, String> bridges =
        Map.of(
            NetworkComponent.FLANNEL,
            "cni0",
            NetworkComponent.WEAVE,
            "weave",
            NetworkComponent.KUBE_ROUTER,
            "kube-bridge");
    add(new Cni(plugin, Optional.ofNullable(bridges.get(plugin)), masquerades, span));
  }

  void add(Cni plugin) {
    plugins.add(plugin);
  }

  void add(AddressRange range) {
    ranges.add(range);
  }

  void add(KubeProxy proxy) {
    proxies.add(proxy);
    proxy
        .clusterCidr()
        .forEach(
            cidr ->
                ranges.add(
                    new AddressRange(
                        Use.PODS, cidr.value(), NetworkComponent.KUBE_PROXY, cidr.span())));
  }

  void addAll(NetworkSettings other) {
    ranges.addAll(other.ranges());
    plugins.addAll(other.plugins());
    proxies.addAll(other.proxies());
  }

  NetworkSettings build() {
    return new NetworkSettings(ranges, plugins, proxies);
  }
}
