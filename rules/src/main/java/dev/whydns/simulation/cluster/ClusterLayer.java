package dev.whydns.simulation.cluster;

import dev.whydns.cluster.ResolverSource;
import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.hosts.HostsFile;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.ClusterNode;
import dev.whydns.kubernetes.ClusterResolver;
import dev.whydns.kubernetes.Container;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.PodSpec;
import dev.whydns.machine.SocketTable;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.simulation.DnsServer;
import dev.whydns.simulation.Layer;
import dev.whydns.simulation.Layers;
import dev.whydns.simulation.Planner;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.simulation.kubernetes.DnsPods;
import dev.whydns.simulation.kubernetes.GeneratedHosts;
import dev.whydns.simulation.kubernetes.Kubelet;
import dev.whydns.simulation.kubernetes.PodResolver;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.trace.Lookup;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The kubelet's generated files, and service addresses. */
public final class ClusterLayer implements Layer {
  /** The short name of the one service that every cluster has. */
  private static final String API_SERVICE = "kubernetes.default";

  @Override
  public Optional<Fact<ResolvConf>> resolvConf(Snapshot snapshot, Place place, FilePath path) {
    Optional<Pod> pod =
        Pod.of(place).filter(found -> place.file(path).isUnknown() && !isWindows(place, found));
    if (pod.isEmpty()) {
      return Optional.empty();
    }
    for (Container container : pod.get().containers()) {
      for (Container.Mount mount : container.mounts()) {
        if (mount.path().equals(path)
            || (mount.hostPath().isPresent() && path.toString().startsWith(mount.path() + "/"))) {
          return Optional.of(mounted(snapshot, place, path, mount));
        }
      }
    }
    return path.equals(FilePath.RESOLV_CONF)
        ? Optional.of(PodResolver.of(snapshot, place, pod.get()).map(PodResolver.Result::file))
        : Optional.empty();
  }

  private static Fact<ResolvConf> mounted(
      Snapshot snapshot, Place place, FilePath path, Container.Mount mount) {
    if (mount.hostPath().isEmpty()) {
      return Fact.unknown(Need.file(path));
    }
    FilePath onHost =
        FilePath.of(
            mount.hostPath().get()
                + "/"
                + mount.subPath().orElse("")
                + path.toString().substring(mount.path().toString().length()));
    return Kubelet.of(snapshot, place)
        .onNode(node -> Layers.resolvConf(snapshot, node, onHost), Need.file(onHost))
        .derivedFrom(
            Fact.known(
                true,
                Origin.configured(
                    new Evidence(mount.span(), "the node's " + onHost + " is mounted here"))));
  }

  @Override
  public Optional<Fact<HostsFile>> hostsFile(Snapshot snapshot, Place place) {
    return Pod.of(place)
        .filter(pod -> place.file(FilePath.HOSTS).isUnknown())
        .flatMap(
            pod ->
                pod.spec()
                    .filter(PodSpec::isWhole)
                    .map(spec -> GeneratedHosts.ofPod(snapshot, place, pod, spec)));
  }

  /** A container that is not modelled may be the DNS server of its pod. */
  @Override
  public Optional<Fact<DnsServer>> listener(Snapshot snapshot, Place place, Endpoint local) {
    return Pod.of(place)
        .filter(
            pod ->
                place.all(CoreDnsInstance.class).isEmpty()
                    && (pod.isDnsServer()
                        || pod.containers().stream().anyMatch(PodClasses::servesDns)))
        .map(pod -> Fact.unknown(SocketTable.COMMAND));
  }

  @Override
  public Stream<Map.Entry<IpAddress, Place>> owners(Snapshot snapshot) {
    List<Map.Entry<IpAddress, Place>> owners = new ArrayList<>();
    for (Place place : snapshot.places()) {
      addressesOf(place).forEach(address -> owners.add(Map.entry(address, place)));
    }
    // A DNS pod whose address is not shown stands behind the endpoints that no other pod has.
    DnsPods.servers(snapshot).stream()
        .filter(place -> Pod.of(place).orElseThrow().addresses().isEmpty())
        .findFirst()
        .ifPresent(
            pod -> dnsEndpoints(snapshot).forEach(address -> owners.add(Map.entry(address, pod))));
    return owners.stream();
  }

  private static List<IpAddress> addressesOf(Place place) {
    if (place.kind() == Place.Kind.NODE) {
      return Located.values(
          place.latest(ClusterNode.class).map(ClusterNode::addresses).orElse(List.of()));
    }
    // A pod that has ended keeps an address that another may have by now.
    return Pod.of(place)
        .filter(pod -> !pod.status().hasEnded())
        .map(Pod::addresses)
        .orElse(List.of());
  }

  private static Stream<IpAddress> dnsEndpoints(Snapshot snapshot) {
    Cluster cluster = Cluster.of(snapshot);
    return cluster.dnsServices().stream()
        .flatMap(service -> cluster.endpoints(service.namespace(), service.name()).stream())
        .flatMap(set -> set.addresses().stream())
        .map(endpoint -> endpoint.address().value());
  }

  @Override
  public Optional<Reply> carry(Place sender, Endpoint server, Question question, Walk walk) {
    return new ServiceRoutes(sender, server, question, walk).carry();
  }

  @Override
  public Stream<Lookup> plan(Snapshot snapshot) {
    return PodClasses.of(snapshot).stream().flatMap(alike -> planFrom(snapshot, alike.get(0)));
  }

  private static Stream<Lookup> planFrom(Snapshot snapshot, Place place) {
    Pod pod = Pod.of(place).orElseThrow();
    if (isWindows(place, pod) || Layers.resolvConf(snapshot, place).isUnknown()) {
      return Stream.empty();
    }
    boolean asksCluster =
        place.file(FilePath.RESOLV_CONF).isUnknown()
            ? PodResolver.source(place, pod).is(ResolverSource.CLUSTER)
            : ClusterResolver.seenIn(place).isPresent();
    return asksCluster
        ? Stream.of(Planner.outsideName(place), Lookup.of(API_SERVICE).from(place))
        : Stream.of(Planner.outsideName(place));
  }

  private static boolean isWindows(Place place, Pod pod) {
    return pod.spec().filter(PodSpec::windows).isPresent()
        || place
            .node()
            .flatMap(node -> node.latest(ClusterNode.class))
            .filter(ClusterNode::windows)
            .isPresent();
  }
}
