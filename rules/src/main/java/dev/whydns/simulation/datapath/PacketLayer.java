package dev.whydns.simulation.datapath;

import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.Port;
import dev.whydns.machine.Memo;
import dev.whydns.machine.SocketTable;
import dev.whydns.net.Endpoint;
import dev.whydns.netfilter.state.LoadedRules;
import dev.whydns.packet.Fate;
import dev.whydns.packet.PacketStep;
import dev.whydns.packet.Peer;
import dev.whydns.simulation.Layer;
import dev.whydns.simulation.Note;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.simulation.kubernetes.Backends;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.symptom.Symptom;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Routing and netfilter, on each node whose kernel is shown. */
public final class PacketLayer implements Layer {
  private static final Memo<Itinerary> ITINERARIES = new Memo<>();
  private static final int MOST_WAYS = 8;
  private static final int MOST_STEPS = 80;

  @Override
  public Optional<Reply> carry(Place sender, Endpoint server, Question question, Walk walk) {
    Snapshot snapshot = walk.snapshot();
    if (Kernel.shown(snapshot).isEmpty() && LoadedRules.at(sender).isEmpty()) {
      return Optional.empty();
    }
    Itinerary itinerary =
        ITINERARIES.in(
            snapshot,
            List.of(sender, server, question.tcp()),
            () -> Itinerary.of(snapshot, sender, server, question.tcp()));
    itinerary
        .foreign()
        .ifPresent(
            other ->
                walk.note(
                    sender,
                    "the node uses " + other.kind() + ", which is outside the model",
                    new Evidence(other.span(), "this shows " + other.kind())));
    itinerary.transits().forEach(transit -> note(transit, walk));
    Optional<Transit> deadEnd = itinerary.deadEnd();
    if (deadEnd.isPresent()) {
      return stop(deadEnd.get(), sender, server, question, walk);
    }
    if (itinerary
        .transits()
        .flatMap(transit -> transit.ways().stream())
        .anyMatch(way -> way.ending() != Way.Ending.ARRIVES && !way.outcome().share().isExact())) {
      walk.assume(Assumption.UNSEEN_RULES_PASS);
    }
    // The cluster layer knows more of what stands behind a service than its rules tell.
    boolean toService =
        itinerary.leaving().stream().anyMatch(Transit::toService) || itinerary.servers() > 1;
    return itinerary
        .transits()
        .filter(
            transit ->
                transit.ways(Way.Ending.ARRIVES).anyMatch(way -> way.diversion().isPresent()))
        .filter(
            transit ->
                !transit.toService()
                    && (!toService || transit.sender().role() != Sender.Role.OUTSIDER))
        .findFirst()
        .map(transit -> divert(transit, sender, question, walk));
  }

  private Optional<Reply> stop(
      Transit deadEnd, Place sender, Endpoint server, Question question, Walk walk) {
    Optional<SeenLookup> answered =
        sender.all(SeenLookup.class).stream()
            .filter(
                seen ->
                    !seen.isFailure()
                        && seen.tcp() == question.tcp()
                        && seen.server().equals(Optional.of(server)))
            .findFirst();
    if (answered.isPresent()) {
      walk.note(
          sender,
          "yet " + server + " was seen to answer, so something that is not shown lets it pass",
          answered.get().evidence());
      return Optional.empty();
    }
    deadEnd.assumptions().forEach(walk::assume);
    Way way = deadEnd.ways().get(0);
    boolean clusterKnowsWhy =
        way.ending() == Way.Ending.NO_ENDPOINTS
            && Cluster.of(walk.snapshot())
                .serviceAt(server.address())
                .flatMap(
                    service ->
                        new Backends(
                                walk.snapshot(),
                                service,
                                server.port(),
                                question.tcp() ? Port.Transport.TCP : Port.Transport.UDP)
                            .lack())
                .filter(lack -> lack.doubt().isEmpty())
                .isPresent();
    boolean refused =
        way.ending() == Way.Ending.NO_ENDPOINTS
            || (way.outcome().fate() == Fate.REJECTED
                && way.outcome().stop().filter(step -> !step.leg().isBackward()).isPresent());
    return clusterKnowsWhy
        ? Optional.empty()
        : Optional.of(Reply.of(refused ? Reply.Kind.UNREACHABLE : Reply.Kind.SILENCE));
  }

  private static Reply divert(Transit transit, Place sender, Question question, Walk walk) {
    Way way =
        transit
            .ways(Way.Ending.ARRIVES)
            .filter(each -> each.diversion().isPresent())
            .findFirst()
            .orElseThrow();
    Peer to = way.outcome().server();
    if (!transit.surely(each -> each.diversion().isPresent())
        || (to.address().isEmpty() && !to.isMachine())) {
      return walk.undecided(
          transit.node(),
          "it is not known whether or where a rule diverts the query",
          way.diversion().orElseThrow());
    }
    walk.network().divertedBy(way.diversion().orElseThrow());
    Endpoint endpoint =
        new Endpoint(to.address().orElse(transit.asked().address()), to.ports().first());
    Place host = transit.node();
    // Whatever wrote such a rule inside a pod, as a mesh's sidecar does, most likely listens there.
    if (to.isMachine()
        && host.kind() != Place.Kind.NODE
        && host.all(CoreDnsInstance.class).isEmpty()
        && host.all(SocketTable.class).isEmpty()) {
      return walk.undecided(
          host, "it is not known what listens on " + endpoint, SocketTable.COMMAND);
    }
    return to.isMachine()
        ? walk.network().deliver(sender, transit.node(), endpoint, question)
        : walk.network().deliver(sender, endpoint, question);
  }

  /** A lookup sends many queries the same way, so only the first lists its steps. */
  private static void note(Transit transit, Walk walk) {
    if (!walk.isFirstTime(transit)) {
      walk.note(transit.node(), "it crosses the kernel of " + transit.node() + " as before");
      return;
    }
    walk.within(
        transit.node(),
        transit,
        List.of(),
        () -> {
          transit.ways().stream()
              .sorted(Comparator.comparing(way -> !way.fails()))
              .limit(MOST_WAYS)
              .forEachOrdered(way -> note(way, transit.node(), walk));
          return transit;
        });
  }

  private static void note(Way way, Place node, Walk walk) {
    walk.within(
        node,
        way,
        way.cause(),
        () -> {
          way.outcome().steps().stream()
              .filter(
                  step ->
                      step.kind() != PacketStep.Kind.POLICY
                          || way.outcome().stop().equals(Optional.of(step)))
              .limit(MOST_STEPS)
              .forEachOrdered(
                  step ->
                      walk.note(
                          node,
                          new Note(step.toString()),
                          step
                              .span()
                              .map(line -> new Evidence(line, "the " + step.leg() + " meets this"))
                              .stream()
                              .toList()));
          return way;
        });
  }

  @Override
  public Stream<Need> needsToExplain(Snapshot snapshot, Place place, Symptom symptom) {
    boolean lost =
        symptom instanceof SeenLookup seen
            && Set.of(
                    SeenLookup.Result.TIMED_OUT,
                    SeenLookup.Result.PORT_CLOSED,
                    SeenLookup.Result.TRY_AGAIN)
                .contains(seen.result());
    Place node = place.node().orElse(place);
    if (!lost || !LoadedRules.at(node).isEmpty()) {
      return Stream.empty();
    }
    return Stream.of(
        place.kind() == Place.Kind.NODE
            ? Endings.RULES
            : new Need(
                "iptables-save; ip route; sysctl net.ipv4.ip_forward"
                    + " net.bridge.bridge-nf-call-iptables"));
  }
}
