package dev.whydns.podnet;

import dev.whydns.cluster.AddressRange;
import java.util.List;

/** What some files, objects or command lines say about the network, best informed first. */
public record NetworkSettings(
    List<AddressRange> ranges, List<Cni> plugins, List<KubeProxy> proxies) {
  public static final NetworkSettings NONE = new NetworkSettings(List.of(), List.of(), List.of());

  public NetworkSettings {
    ranges = List.copyOf(ranges);
    plugins = List.copyOf(plugins);
    proxies = List.copyOf(proxies);
  }
}
