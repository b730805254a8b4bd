package dev.whydns.rules.packet;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.machine.AddressTable;
import dev.whydns.machine.SocketTable;
import dev.whydns.net.Endpoint;
import dev.whydns.simulation.datapath.Kernel;
import dev.whydns.simulation.datapath.Sender;
import dev.whydns.simulation.datapath.Transit;
import dev.whydns.simulation.datapath.Way;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Severity;
import dev.whydns.symptom.SeenLookup;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** {@code dns-tcp-blocked}: UDP passes and TCP does not, so answers too large for UDP fail. */
public final class TcpBlocked extends Diagnosis {
  static final Rule RULE = Rule.of("dns-tcp-blocked", TcpBlocked::check);
  private static final String CONSEQUENCE =
      ", though UDP passes, so answers too large for UDP are lost";

  private final Endpoint server;

  private TcpBlocked(Draft draft, Endpoint server) {
    super(draft);
    this.server = server;
  }

  /** Returns the server that is reached over UDP only. */
  public Endpoint server() {
    return server;
  }

  /** Tells whether a query is over TCP, and the same one would pass over UDP. */
  static boolean isOnlyTcp(Transit transit) {
    return transit.tcp()
        && transit.asked().port() == Endpoint.DNS_PORT
        && passes(transit.kernel().transit(transit.sender(), transit.asked(), false));
  }

  private static boolean passes(Transit transit) {
    return transit.surely(way -> way.ending() == Way.Ending.ARRIVES)
        && !transit.surely(way -> way.ending() == Way.Ending.DROPPED);
  }

  private static Stream<TcpBlocked> check(Context context) {
    Map<Transit, Flow> overTcp = new LinkedHashMap<>();
    Stream.concat(
            Flows.of(context).stream(),
            Kernel.shown(context.snapshot()).stream().flatMap(TcpBlocked::served))
        .map(
            flow ->
                flow.transit().tcp()
                    ? flow
                    : new Flow(flow.transit().overTcp(), List.of(), flow.why(), List.of(), false))
        .forEachOrdered(flow -> overTcp.merge(flow.transit(), flow, Flow::merge));
    List<TcpBlocked> traced =
        Fault.group(
                overTcp.values().stream()
                    .filter(flow -> flow.transit().surely(Way::fails) && isOnlyTcp(flow.transit()))
                    .flatMap(
                        flow ->
                            flow.transit().ways().stream()
                                .filter(
                                    way ->
                                        Set.of(
                                                Way.Ending.DROPPED,
                                                Way.Ending.NO_ENDPOINTS,
                                                Way.Ending.NOT_TRANSLATED)
                                            .contains(way.ending()))
                                .limit(1)
                                .map(way -> new Fault.Witness(flow, way, way.doubt()))))
            .map(TcpBlocked::of)
            .toList();
    return traced.isEmpty() ? context.places().flatMap(TcpBlocked::fromLookups) : traced.stream();
  }

  /** A machine that listens on port 53, and lets UDP in, is a server for others. */
  private static Stream<Flow> served(Kernel kernel) {
    return AddressTable.of(kernel.node()).stream()
        .map(entry -> Endpoint.dns(entry.address()))
        .filter(
            own ->
                !own.address().isLoopback()
                    && SocketTable.listenerAt(kernel.node(), SocketTable.Protocol.UDP, own)
                        .isKnown())
        .map(
            own ->
                Flow.typical(
                    kernel.transit(
                        Sender.of("other machines", Sender.Role.OUTSIDER, Optional.empty()),
                        own,
                        false)));
  }

  private static TcpBlocked of(Fault fault) {
    // A client that speaks only TCP loses every lookup.
    boolean fatal =
        fault.witnesses().stream()
            .flatMap(witness -> witness.flow().traces().stream())
            .anyMatch(trace -> !trace.lookup().isOverTcp() && trace.outcome().isFailure());
    Draft draft =
        fault.draft(
            fatal ? Severity.ERROR : Severity.WARNING,
            fault.node().name()
                + " stops "
                + fault.queries()
                + (fatal ? ", and the sender does not use UDP" : CONSEQUENCE));
    return new TcpBlocked(
        fault.way().ending() == Way.Ending.DROPPED
            ? PacketDropped.withFixes(draft, fault, fault.way().outcome().stop().orElseThrow())
            : draft.fix("give the DNS service a TCP port 53 with ready endpoints"),
        fault.transit().asked());
  }

  private static Stream<TcpBlocked> fromLookups(Place place) {
    List<SeenLookup> seen = place.all(SeenLookup.class);
    return seen.stream()
        .filter(
            lookup ->
                lookup.tcp()
                    && Flows.mayBeLost(lookup)
                    && lookup.result() != SeenLookup.Result.SERVFAIL)
        .flatMap(
            failed ->
                seen.stream()
                    .filter(udp -> !udp.tcp() && udp.isDirect() && !Flows.mayBeLost(udp))
                    .filter(
                        udp ->
                            (udp.server().isEmpty() || failed.server().isEmpty())
                                ? udp.serverChosen() == failed.serverChosen()
                                : udp.server().equals(failed.server()))
                    .flatMap(
                        udp ->
                            failed.server().or(udp::server).stream()
                                .map(
                                    server ->
                                        new TcpBlocked(
                                            warning(
                                                    place
                                                        + " does not reach "
                                                        + server
                                                        + " over TCP"
                                                        + CONSEQUENCE)
                                                .at(place)
                                                .about(server)
                                                .explaining(failed.evidence())
                                                .citing(
                                                    udp.span(), "a query over UDP gets its reply")
                                                .fix(
                                                    "let "
                                                        + server.address()
                                                        + " listen on TCP port 53, and allow that"
                                                        + " port in each firewall on the way"),
                                            server))))
        .limit(1);
  }
}
