package dev.whydns.rules.packet;

import dev.whydns.diagnosis.Context;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.datapath.Guests;
import dev.whydns.simulation.datapath.Kernel;
import dev.whydns.simulation.datapath.Services;
import dev.whydns.simulation.kubernetes.DnsPods;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import dev.whydns.view.Sighting;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A pod gets no reply from the DNS service's address, and does get one from a DNS pod's own. */
record ServiceOnlyFailure(
    Snapshot snapshot,
    Place pod,
    SeenLookup failed,
    Trace trace,
    IpAddress service,
    SeenLookup direct) {
  static Stream<ServiceOnlyFailure> all(Context context) {
    return context
        .places()
        .filter(place -> place.kind() == Place.Kind.POD)
        .flatMap(
            pod ->
                context.view().at(pod).sightings().stream()
                    .filter(
                        sighting ->
                            Flows.mayBeLost(sighting.seen())
                                && sighting.seen().result() != SeenLookup.Result.SERVFAIL
                                && !sighting.seen().tcp())
                    // The model may know better why it fails.
                    .filter(sighting -> !sighting.trace().outcome().isFailure())
                    .flatMap(sighting -> of(context.snapshot(), sighting).stream())
                    .limit(1));
  }

  private static Optional<ServiceOnlyFailure> of(Snapshot snapshot, Sighting sighting) {
    Place pod = sighting.place();
    List<IpAddress> services = Services.dnsAddresses(snapshot);
    List<SeenLookup> answered =
        pod.all(SeenLookup.class).stream()
            .filter(seen -> !seen.isFailure() && seen.server().isPresent())
            .toList();
    return sighting
        .seen()
        .server()
        .or(() -> sighting.trace().queries().stream().map(Query::server).findFirst())
        .filter(
            asked ->
                services.contains(asked.address())
                    && answered.stream()
                        .noneMatch(seen -> seen.server().equals(Optional.of(asked))))
        .flatMap(
            asked ->
                answered.stream()
                    .filter(seen -> seen.serverChosen() && isDnsPod(snapshot, pod, seen))
                    .findFirst()
                    .map(
                        direct ->
                            new ServiceOnlyFailure(
                                snapshot,
                                pod,
                                sighting.seen(),
                                sighting.trace(),
                                asked.address(),
                                direct)));
  }

  private static boolean isDnsPod(Snapshot snapshot, Place pod, SeenLookup seen) {
    return Network.hostOf(snapshot, pod, seen.server().orElseThrow().address())
        .map(host -> DnsPods.servers(snapshot).contains(host))
        .orElseGet(
            () -> seen.name().startsWith("kubernetes.default") || seen.name().contains(".svc."));
  }

  IpAddress server() {
    return direct.server().orElseThrow().address();
  }

  boolean isRefused() {
    return failed.result() == SeenLookup.Result.PORT_CLOSED;
  }

  Optional<Kernel> kernel() {
    return Guests.kernelUnder(snapshot, pod);
  }

  /** Tells whether both pods are on one node, and nothing says that its bridge is in order. */
  boolean mayShareBridge() {
    Optional<Place> node = pod.node();
    boolean together =
        node.isPresent()
            && Network.hostOf(snapshot, pod, server()).flatMap(Place::node).equals(node);
    return together
        && BridgeNetfilterOff.isPossible(
            kernel().orElseGet(() -> Kernel.of(snapshot, node.orElseThrow())),
            IpFamily.of(service));
  }
}
