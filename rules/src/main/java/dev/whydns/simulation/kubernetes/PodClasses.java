package dev.whydns.simulation.kubernetes;

import dev.whydns.docker.ContainerRuntime;
import dev.whydns.kubernetes.ClusterNode;
import dev.whydns.kubernetes.Container;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.PodSpec;
import dev.whydns.kubernetes.Port;
import dev.whydns.machine.FileState;
import dev.whydns.machine.Memo;
import dev.whydns.machine.Release;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.policy.Party;
import dev.whydns.simulation.policy.Policies;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sorts pods into classes whose lookups take the same way, so that one pod can stand for thousands.
 */
public final class PodClasses {
  private static final Memo<List<List<Place>>> CLASSES = new Memo<>();

  private PodClasses() {}

  /**
   * Returns the classes, each in the order of the snapshot. A pod whose own files are shown is
   * alone in its class.
   */
  public static List<List<Place>> of(Snapshot snapshot) {
    return CLASSES.in(snapshot, () -> classify(snapshot));
  }

  private static List<List<Place>> classify(Snapshot snapshot) {
    Map<Object, List<Place>> classes = new LinkedHashMap<>();
    for (Place place : snapshot.places()) {
      Pod.of(place)
          .ifPresent(
              pod -> classes.computeIfAbsent(key(place, pod), key -> new ArrayList<>()).add(place));
    }
    Policies policies = new Policies(snapshot);
    return classes.values().stream()
        .flatMap(
            members ->
                policies.isEmpty() ? Stream.of(members) : byVerdict(snapshot, policies, members))
        .toList();
  }

  /** Pods that are alike in all else part ways where policies stop the queries of some. */
  private static Stream<List<Place>> byVerdict(
      Snapshot snapshot, Policies policies, List<Place> members) {
    Optional<IpAddress> server =
        Located.values(DnsPods.nameserversOf(snapshot, members.get(0))).stream().findFirst();
    if (server.isEmpty()) {
      return Stream.of(members);
    }
    boolean clusterDns = DnsPods.isGivenToPods(snapshot, members.get(0), server.get());
    return members.stream()
        .collect(
            Collectors.groupingBy(
                place ->
                    Party.of(place)
                        .flatMap(
                            party ->
                                policies.judge(
                                    party,
                                    Endpoint.dns(server.get()),
                                    Port.Transport.UDP,
                                    clusterDns))
                        .map(verdict -> verdict.doubt().isEmpty()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream();
  }

  /** Returns the class of one pod. */
  public static List<Place> peers(Snapshot snapshot, Place place) {
    return of(snapshot).stream()
        .filter(members -> members.contains(place))
        .findFirst()
        .orElse(List.of(place));
  }

  private static Object key(Place place, Pod pod) {
    List<Source> files =
        place.all(FileState.Present.class).stream().map(FileState.Present::source).toList();
    // Nodes of which only the name is known do not differ.
    Optional<Place> node = place.node().filter(host -> !isOnlyNamed(host));
    Optional<List<Object>> spec =
        pod.spec()
            .filter(PodSpec::isWhole)
            .map(
                whole ->
                    List.of(
                        whole.policy(),
                        whole.windows(),
                        texts(whole.dnsConfig().nameservers()),
                        texts(whole.dnsConfig().searches()),
                        texts(whole.dnsConfig().options()),
                        mayServeDns(pod)));
    return List.of(
        files,
        node,
        spec,
        Network.sharesHostNetwork(place),
        pod.isDnsServer(),
        place.node().flatMap(host -> Release.of(host, Program.KUBELET)).flatMap(Release::version));
  }

  /** Tells whether one of a pod's containers may take queries on the pod's loopback. */
  public static boolean mayServeDns(Pod pod) {
    return pod.containers().size() > 1 || pod.containers().stream().anyMatch(PodClasses::servesDns);
  }

  /** Tells whether a container's port or image says that it is a DNS server. */
  public static boolean servesDns(Container container) {
    return container.ports().stream().anyMatch(port -> port.number() == Endpoint.DNS_PORT)
        || Stream.of(
                "dns",
                "unbound",
                "bind",
                "knot",
                "pihole",
                "adguard",
                "stubby",
                "gluetun",
                "cloudflared")
            .anyMatch(
                word ->
                    container.imageName().contains(word)
                        && !container.imageName().contains("utils"));
  }

  /**
   * Tells whether a node is known only from the cluster's objects, which say nothing of its
   * resolver.
   */
  public static boolean isOnlyNamed(Place place) {
    return place.kind() == Place.Kind.NODE
        && place.all(Observation.class).stream().allMatch(PodClasses::isFromNodeObject);
  }

  private static boolean isFromNodeObject(Observation observation) {
    return observation instanceof ClusterNode
        || observation instanceof Release
        || observation instanceof ContainerRuntime;
  }

  private static List<String> texts(List<Word> words) {
    return words.stream().map(Word::text).toList();
  }
}
