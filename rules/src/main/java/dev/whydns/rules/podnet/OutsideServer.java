package dev.whydns.rules.podnet;

import com.google.common.collect.Iterables;
import dev.whydns.cluster.AddressRange;
import dev.whydns.coredns.log.LogEntry;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.simulation.coredns.CoreDnsServer;
import dev.whydns.snapshot.Place;
import dev.whydns.source.FilePath;
import dev.whydns.source.Span;
import dev.whydns.symptom.Symptom;
import dev.whydns.trace.Query;
import dev.whydns.trace.Step;
import dev.whydns.view.Sighting;
import dev.whydns.view.View;
import dev.whydns.view.cluster.ClusterView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A nameserver that is not part of the cluster or of a container network, or may not be.
 *
 * @param usedByNode whether a machine itself uses it, which a pod's or container's address rarely
 *     is
 */
record OutsideServer(IpAddress address, Span span, boolean usedByNode) {
  private static final List<FilePath> NODE_FILES =
      List.of(FilePath.RESOLV_CONF, FilePath.of("/run/systemd/resolve/resolv.conf"));

  /** Returns each server once, in the order of the addresses. */
  static List<OutsideServer> all(View view) {
    SortedMap<IpAddress, OutsideServer> servers = new TreeMap<>();
    for (OutsideServer server :
        Iterables.concat(ofNodes(view), askedOnTheWay(view), logged(view))) {
      servers.putIfAbsent(server.address, server);
    }
    servers.keySet().removeIf(ClusterView.of(view).network()::isInside);
    return List.copyOf(servers.values());
  }

  private static List<OutsideServer> ofNodes(View view) {
    return view.snapshot().places().stream()
        .filter(
            place ->
                place.kind() == Place.Kind.NODE && !ClusterView.of(view).dns().isResolverOf(place))
        .flatMap(node -> NODE_FILES.stream().map(view.at(node)::resolvConf))
        .flatMap(file -> file.value().stream())
        .flatMap(file -> ResolvReader.go().read(file).nameservers().stream())
        .map(server -> new OutsideServer(server.value(), server.span(), true))
        .toList();
  }

  /** An ordinary pod asks the cluster's own DNS, so only containers and CoreDNS count. */
  private static List<OutsideServer> askedOnTheWay(View view) {
    return view.plannedTraces().stream()
        .flatMap(trace -> trace.steps(Query.class))
        .filter(step -> !step.evidence().isEmpty())
        .filter(
            step ->
                step.place().kind() == Place.Kind.CONTAINER
                    || !CoreDnsServer.at(view.snapshot(), step.place()).isEmpty())
        .map(step -> new OutsideServer(serverOf(step), step.evidence().get(0).span(), false))
        .toList();
  }

  private static List<OutsideServer> logged(View view) {
    Set<Place> caches = Set.copyOf(ClusterView.of(view).dns().nodeCaches());
    List<OutsideServer> servers = new ArrayList<>();
    view.snapshot().places().stream()
        .filter(place -> !caches.contains(place))
        .flatMap(place -> place.all(LogEntry.UpstreamFailure.class).stream())
        .forEach(
            line ->
                line.upstream()
                    .ifPresent(
                        to -> servers.add(new OutsideServer(to.address(), line.span(), false))));
    return servers;
  }

  /** Returns the log lines that name this server, and the lookups that a range's users send it. */
  List<Symptom> witnesses(View view, AddressRange range) {
    List<Symptom> witnesses = new ArrayList<>();
    view.snapshot().places().stream()
        .flatMap(place -> place.all(LogEntry.UpstreamFailure.class).stream())
        .filter(line -> line.upstream().map(Endpoint::address).equals(Optional.of(address)))
        .forEach(witnesses::add);
    for (Sighting lookup : view.sightings()) {
      if (lookup
          .trace()
          .steps(Query.class)
          .anyMatch(step -> serverOf(step).equals(address) && routesBy(step.place(), range))) {
        witnesses.add(lookup.seen());
      }
    }
    return witnesses;
  }

  private static boolean routesBy(Place sender, AddressRange range) {
    return range
        .container()
        .map(sender::equals)
        .orElse(range.use() != AddressRange.Use.PODS || sender.kind() != Place.Kind.NODE);
  }

  private static IpAddress serverOf(Step query) {
    return ((Query) query.decision()).server().address();
  }
}
