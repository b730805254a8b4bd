package dev.whydns.simulation;

import dev.whydns.hosts.HostsFile;
import dev.whydns.machine.Memo;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.simulation.cluster.ClusterLayer;
import dev.whydns.simulation.coredns.CoreDnsLayer;
import dev.whydns.simulation.datapath.PacketLayer;
import dev.whydns.simulation.dnsmasq.DnsmasqLayer;
import dev.whydns.simulation.docker.DockerLayer;
import dev.whydns.simulation.podnet.RangeLayer;
import dev.whydns.simulation.policy.PolicyLayer;
import dev.whydns.simulation.resolved.ResolvedLayer;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.FilePath;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The layers of the model, and the files as they leave them. */
public final class Layers {
  private static final Memo<Fact<HostsFile>> HOSTS_FILES = new Memo<>();
  private static final Memo<Fact<ResolvConf>> RESOLV_CONFS = new Memo<>();

  /** In the order in which they meet a query. */
  static final List<Layer> ALL =
      List.of(
          new PolicyLayer(),
          new RangeLayer(),
          new DockerLayer(),
          new PacketLayer(),
          new ClusterLayer(),
          new ResolvedLayer(),
          new DnsmasqLayer(),
          new CoreDnsLayer());

  private Layers() {}

  /** Returns the /etc/resolv.conf that programs at a place read, whether supplied or generated. */
  public static Fact<ResolvConf> resolvConf(Snapshot snapshot, Place place) {
    return resolvConf(snapshot, place, FilePath.RESOLV_CONF);
  }

  public static Fact<ResolvConf> resolvConf(Snapshot snapshot, Place place, FilePath path) {
    return RESOLV_CONFS.in(
        snapshot,
        List.of(place, path),
        () ->
            first(layer -> layer.resolvConf(snapshot, place, path))
                .orElseGet(() -> place.file(path, ResolvConf.class)));
  }

  /** Returns the /etc/hosts that programs at a place read, whether supplied or generated. */
  public static Fact<HostsFile> hostsFile(Snapshot snapshot, Place place) {
    return HOSTS_FILES.in(
        snapshot,
        place,
        () ->
            first(layer -> layer.hostsFile(snapshot, place))
                .orElseGet(() -> place.file(FilePath.HOSTS, HostsFile.class)));
  }

  static <T> Optional<T> first(Function<Layer, Optional<T>> ask) {
    for (Layer layer : ALL) {
      Optional<T> answer = ask.apply(layer);
      if (answer.isPresent()) {
        return answer;
      }
    }
    return Optional.empty();
  }
}
