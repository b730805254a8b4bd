package dev.whydns.rules.podnet;

import static java.util.stream.Collectors.toSet;

import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.coredns.log.LogEntry;
import dev.whydns.diagnosis.Context;
import dev.whydns.docker.DockerContainer;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.ClusterDefaults;
import dev.whydns.kubernetes.ClusterResolver;
import dev.whydns.kubernetes.Pod;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.simulation.Layers;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.kubernetes.Kubelet;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.symptom.Symptom;
import dev.whydns.trace.Query;
import dev.whydns.view.Sighting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A nameserver that is not part of the cluster or of a container network, or may not be.
 *
 * @param ofNode whether a machine itself uses it, which a pod's or a container's address rarely is
 */
record OutsideServer(IpAddress address, boolean ofNode, List<Evidence> evidence) {
  private static final FilePath RESOLVED_UPSTREAMS =
      FilePath.of("/run/systemd/resolve/resolv.conf");

  static List<OutsideServer> all(Context context) {
    Snapshot snapshot = context.snapshot();
    Map<IpAddress, OutsideServer> found = new LinkedHashMap<>();
    BiConsumer<Located<IpAddress>, Boolean> add =
        (server, ofNode) ->
            found.putIfAbsent(
                server.value(),
                new OutsideServer(
                    server.value(),
                    ofNode,
                    List.of(new Evidence(server.span(), "this is a nameserver"))));
    context
        .places()
        .filter(place -> place.kind() == Place.Kind.NODE && ClusterResolver.seenIn(place).isEmpty())
        .flatMap(
            node ->
                Stream.of(FilePath.RESOLV_CONF, RESOLVED_UPSTREAMS)
                    .flatMap(path -> Layers.resolvConf(snapshot, node, path).value().stream()))
        .flatMap(conf -> ResolvReader.go().read(conf).nameservers().stream())
        .forEach(server -> add.accept(server, true));
    context
        .plannedTraces()
        .forEach(
            trace ->
                trace
                    .steps(Query.class)
                    .forEach(
                        step -> {
                          Query query = (Query) step.decision();
                          // What an ordinary pod asks is the cluster's own DNS.
                          boolean forwarded =
                              step.place().kind() == Place.Kind.CONTAINER
                                  || !step.place().all(CoreDnsInstance.class).isEmpty();
                          if (forwarded && !step.evidence().isEmpty()) {
                            add.accept(
                                new Located<>(
                                    query.server().address(), step.evidence().get(0).span()),
                                false);
                          }
                        }));
    context
        .places()
        .flatMap(
            place ->
                place.all(LogEntry.UpstreamFailure.class).stream()
                    .filter(any -> Pod.of(place).filter(Pod::isNodeLocalCache).isEmpty()))
        .forEach(
            failure ->
                failure
                    .upstream()
                    .ifPresent(
                        server ->
                            add.accept(new Located<>(server.address(), failure.span()), false)));
    Set<IpAddress> inside = addressesInside(snapshot);
    return found.values().stream()
        .filter(server -> !inside.contains(server.address) && !server.isKnownPlace(snapshot))
        .toList();
  }

  private boolean isKnownPlace(Snapshot snapshot) {
    return address.isSelf()
        || Cluster.of(snapshot).serviceAt(address).isPresent()
        || Network.hostOf(snapshot, snapshot.places().get(0), address).isPresent();
  }

  /** Returns the addresses of the cluster's DNS and of containers. */
  private static Set<IpAddress> addressesInside(Snapshot snapshot) {
    Stream<IpAddress> clusterDns =
        Stream.concat(
                ClusterDefaults.of(snapshot).dnsAddress().stream(),
                Kubelet.all(snapshot).stream()
                    .flatMap(kubelet -> kubelet.clusterDns().value().orElse(List.of()).stream()))
            .flatMap(word -> IpAddress.parse(word.text()).stream());
    Stream<IpAddress> containers =
        snapshot.places().stream()
            .flatMap(place -> place.all(DockerContainer.class).stream())
            .flatMap(container -> Located.values(container.addresses()).stream());
    return Stream.concat(clusterDns, containers).collect(toSet());
  }

  /** Returns the lookups whose queries go to this server, and the log lines that name it. */
  Stream<Symptom> symptoms(Context context, Predicate<Place> affected) {
    Stream<Symptom> seen =
        context.view().sightings().stream()
            .filter(
                sighting ->
                    sighting
                        .trace()
                        .steps(Query.class)
                        .anyMatch(
                            step ->
                                ((Query) step.decision()).server().address().equals(address)
                                    && affected.test(step.place())))
            .map(Sighting::seen);
    Stream<Symptom> logged =
        context
            .places()
            .flatMap(place -> place.all(LogEntry.UpstreamFailure.class).stream())
            .filter(
                failure ->
                    failure
                        .upstream()
                        .filter(server -> server.address().equals(address))
                        .isPresent())
            .map(Symptom.class::cast);
    return Stream.concat(logged, seen);
  }
}
