package dev.whydns.rules.packet;

import static java.util.stream.Collectors.groupingBy;

import dev.whydns.coredns.log.LogEntry;
import dev.whydns.diagnosis.Context;
import dev.whydns.kernel.BlockedPacket;
import dev.whydns.kubernetes.ClusterNode;
import dev.whydns.machine.Memo;
import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.state.LoadedRules;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.datapath.Bridge;
import dev.whydns.simulation.datapath.Guests;
import dev.whydns.simulation.datapath.Itinerary;
import dev.whydns.simulation.datapath.Kernel;
import dev.whydns.simulation.datapath.Sender;
import dev.whydns.simulation.datapath.Transit;
import dev.whydns.simulation.datapath.Way;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.symptom.Symptom;
import dev.whydns.symptom.UnexpectedReply;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Query;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import dev.whydns.view.Sighting;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Gathers the queries worth judging: those of the lookups, of the logs, and of each node's role.
 */
final class Flows {
  private static final Memo<Map<Kernel, List<Flow>>> BY_KERNEL = new Memo<>();
  private static final Memo<List<Flow>> FLOWS = new Memo<>();
  private static final int MOST_DESTINATIONS = 200;
  private static final Set<SeenLookup.Result> REPLIED =
      Set.of(
          SeenLookup.Result.ANSWERED,
          SeenLookup.Result.NXDOMAIN,
          SeenLookup.Result.NO_DATA,
          SeenLookup.Result.REFUSED);

  private final Context context;
  private final Snapshot snapshot;
  private final Map<Transit, Flow> flows = new LinkedHashMap<>();
  private final Map<Kernel, Set<Transit>> crossings = new HashMap<>();

  private Flows(Context context) {
    this.context = context;
    this.snapshot = context.snapshot();
  }

  static List<Flow> of(Context context) {
    return FLOWS.during(context, () -> gather(context));
  }

  /** Returns the flows through one kernel. */
  static List<Flow> through(Context context, Kernel kernel) {
    return BY_KERNEL
        .during(
            context,
            () -> of(context).stream().collect(groupingBy(flow -> flow.transit().kernel())))
        .getOrDefault(kernel, List.of());
  }

  private static List<Flow> gather(Context context) {
    if (Kernel.shown(context.snapshot()).isEmpty()
        && context.places().allMatch(place -> LoadedRules.at(place).isEmpty())) {
      return List.of();
    }
    Flows found = new Flows(context);
    context.plannedTraces().forEach(found::addTrace);
    context.view().sightings().stream().forEach(found::addSighting);
    context.places().forEach(found::addLogs);
    Kernel.shown(context.snapshot()).forEach(found::addTypical);
    return List.copyOf(found.flows.values());
  }

  /** Tells whether a lookup ends as it would if a packet were lost. */
  static boolean mayBeLost(SeenLookup seen) {
    return !REPLIED.contains(seen.result());
  }

  /** Returns the lookups, anywhere that passes a test, that end as if a packet were lost. */
  static List<Evidence> lostLookups(Context context, Predicate<Place> where) {
    return context
        .places()
        .filter(where)
        .flatMap(place -> place.all(SeenLookup.class).stream())
        .filter(seen -> mayBeLost(seen) && seen.result() != SeenLookup.Result.NOT_FOUND)
        .map(SeenLookup::evidence)
        .toList();
  }

  /** Tells whether a place has a network of its own that may hang off a node. */
  static boolean mayBeGuestOf(Place place, Place node) {
    return place.kind() != Place.Kind.NODE
        && !Network.sharesHostNetwork(place)
        && place
            .node()
            .filter(
                other ->
                    !other.equals(node)
                        && !other.all(Observation.class).stream()
                            .allMatch(ClusterNode.class::isInstance))
            .isEmpty();
  }

  private void add(Flow flow) {
    flows.merge(flow.transit(), flow, Flow::merge);
    crossingsOf(flow.transit().kernel()).add(flow.transit());
  }

  private Set<Transit> crossingsOf(Kernel kernel) {
    return crossings.computeIfAbsent(kernel, key -> new HashSet<>());
  }

  private void addTrace(Trace trace) {
    List<Evidence> why = List.of();
    for (Step step : trace.steps()) {
      if (step.decision() instanceof Query) {
        why = step.evidence();
      } else if (step.decision() instanceof Transit transit) {
        add(new Flow(transit, List.of(trace), why, List.of(), false));
      }
    }
  }

  private void addSighting(Sighting sighting) {
    SeenLookup seen = sighting.seen();
    Trace trace = sighting.trace();
    List<Transit> transits = trace.decisions(Transit.class).toList();
    if (trace.queries().isEmpty() && trace.outcome() == Outcome.UNDECIDED) {
      // The nameserver is not known, but the packet must still leave.
      transits =
          Itinerary.of(
                  snapshot,
                  sighting.place(),
                  seen.server().orElseGet(() -> usualServer(sighting.place())),
                  seen.tcp())
              .transits()
              .toList();
    }
    for (Transit transit : transits) {
      boolean first = seen.server().equals(Optional.of(transit.asked()));
      boolean lost =
          mayBeLost(seen)
              && !(first && seen.result() == SeenLookup.Result.SERVFAIL)
              // Another nameserver would have answered.
              && !(transit.stops()
                  && !first
                  && !trace.outcome().isFailure()
                  && !trace.queries().isEmpty());
      boolean works =
          (seen.result() == SeenLookup.Result.ANSWERED && trace.outcome().isFailure())
              || (first && !mayBeLost(seen));
      add(
          new Flow(
              transit, List.of(), List.of(), lost ? List.of(seen.evidence()) : List.of(), works));
    }
  }

  private Endpoint usualServer(Place place) {
    return Stream.of(place)
        .filter(pod -> pod.kind() == Place.Kind.POD)
        .flatMap(pod -> Guests.kernelUnder(snapshot, pod).stream())
        .flatMap(kernel -> kernel.services().dns().stream())
        .map(Endpoint::dns)
        .findFirst()
        .orElse(Kernel.OUTSIDE_SERVER);
  }

  private void addLogs(Place place) {
    for (UnexpectedReply reply : place.all(UnexpectedReply.class)) {
      Itinerary.of(snapshot, place, reply.expected(), false)
          .transits()
          .filter(transit -> transit.ways(Way.Ending.REPLY_UNTRANSLATED).findAny().isPresent())
          .forEach(transit -> add(Flow.failing(transit, List.of(reply.evidence()))));
    }
    for (LogEntry.UpstreamFailure line : place.all(LogEntry.UpstreamFailure.class)) {
      line.upstream().ifPresent(upstream -> addLogged(place, line.source(), upstream, false, line));
    }
    for (LogEntry.ApiFailure line : place.all(LogEntry.ApiFailure.class)) {
      line.server()
          .filter(
              any ->
                  line.cause() != LogEntry.Cause.DENIED
                      && line.cause() != LogEntry.Cause.CERTIFICATE)
          .ifPresent(server -> addLogged(place, Optional.empty(), server, true, line));
    }
    place.all(BlockedPacket.class).stream()
        .limit(MOST_DESTINATIONS)
        .filter(BlockedPacket::isFailure)
        .forEach(
            packet ->
                addLogged(
                    place,
                    Optional.of(packet.source()),
                    Endpoint.dns(packet.destination()),
                    packet.tcp(),
                    packet));
  }

  /** A log that is pasted by itself counts as the node's, though the source is a pod's. */
  private void addLogged(
      Place place, Optional<IpAddress> source, Endpoint server, boolean tcp, Symptom line) {
    Optional<Kernel> kernel =
        place.kind() == Place.Kind.NODE
            ? Optional.of(place).filter(Kernel::isShown).map(node -> Kernel.of(snapshot, node))
            : Guests.kernelUnder(snapshot, place)
                .filter(
                    any ->
                        Guests.addressOf(place, IpFamily.of(server.address())).isEmpty()
                            && !Network.sharesHostNetwork(place));
    Optional<Transit> fromSource =
        source
            .filter(
                address -> address.isV6() == server.address().isV6() && !server.address().isSelf())
            .flatMap(
                address ->
                    kernel
                        .filter(
                            node ->
                                !Network.hostOf(snapshot, node.node(), address)
                                        .equals(Optional.of(node.node()))
                                    && (place.kind() != Place.Kind.NODE
                                        || node.wiring().isOfGuests(address)))
                        .map(node -> node.transit(Guests.at(node, address), server, tcp)))
            .filter(transit -> !transit.kernel().services().bypassRules());
    fromSource
        .map(Stream::of)
        .orElseGet(() -> Itinerary.of(snapshot, place, server, tcp).transits())
        .forEach(transit -> add(Flow.failing(transit, List.of(line.evidence()))));
  }

  private void addTypical(Kernel kernel) {
    Place node = kernel.node();
    List<Transit> own =
        crossingsOf(kernel).stream()
            .filter(
                transit ->
                    transit.sender().role() == Sender.Role.MACHINE
                        && !transit.tcp()
                        && !transit.asked().address().isSelf())
            .toList();
    if (own.isEmpty()) {
      addToAnyServer(kernel, Sender.machine(node));
    }
    kernel.wiring().bridges().stream()
        .filter(
            bridge ->
                bridge.isDockersDefault()
                    && bridge.span().isPresent()
                    && !bridge.range().network().isV6())
        // A cluster's nodes leave Docker's own bridge unused.
        .filter(
            bridge ->
                !kernel.services().areProxied()
                    && context.places().noneMatch(place -> place.kind() == Place.Kind.POD))
        .filter(
            bridge ->
                crossingsOf(kernel).stream()
                    .noneMatch(
                        transit ->
                            transit.sender().role() == Sender.Role.CONTAINER
                                && transit.sender().doubt().isEmpty()))
        .forEach(
            bridge ->
                addToAnyServer(
                    kernel,
                    Sender.of(
                        "containers on " + bridge.name(),
                        Sender.Role.CONTAINER,
                        Optional.of(bridge.range()))));
    if (runsPods(kernel) && !kernel.services().bypassRules()) {
      List<Endpoint> servers = kernel.services().dns().stream().map(Endpoint::dns).toList();
      for (Endpoint server :
          servers.isEmpty() && LoadedRules.at(node).isEmpty()
              ? List.of(Kernel.OUTSIDE_SERVER)
              : servers) {
        Sender pods =
            Sender.of(
                "pods", Sender.Role.POD, kernel.wiring().podRange(IpFamily.of(server.address())));
        add(Flow.typical(kernel.transit(pods, server, false)));
      }
    }
  }

  private boolean runsPods(Kernel kernel) {
    return kernel.services().areProxied()
        || kernel.wiring().bridges().stream().anyMatch(Bridge::isForPods)
        || Guests.hasPods(snapshot, kernel.node());
  }

  /** With the nameserver unknown, a drop counts only if it spares no server that a rule names. */
  private void addToAnyServer(Kernel kernel, Sender sender) {
    Transit any = kernel.transit(sender, Kernel.OUTSIDE_SERVER, false);
    List<Cidr> named =
        any.ways(Way.Ending.DROPPED).findAny().isEmpty()
            ? List.of()
            : kernel
                .hints()
                .destinations()
                .filter(range -> !range.network().isV6() && !range.network().isLoopback())
                .limit(MOST_DESTINATIONS + 1)
                .toList();
    boolean spared =
        named.size() > MOST_DESTINATIONS
            || named.stream()
                .anyMatch(
                    range -> !kernel.transit(sender, Endpoint.dns(range.network()), false).stops());
    if (!spared) {
      add(Flow.typical(any));
    }
  }
}
