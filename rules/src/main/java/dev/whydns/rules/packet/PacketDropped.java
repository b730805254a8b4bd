package dev.whydns.rules.packet;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.kernel.BlockedPacket;
import dev.whydns.net.Cidr;
import dev.whydns.netfilter.Hook;
import dev.whydns.netfilter.TableKind;
import dev.whydns.packet.Fate;
import dev.whydns.packet.PacketStep;
import dev.whydns.rules.edits.FirewallEdits;
import dev.whydns.simulation.datapath.Bridge;
import dev.whydns.simulation.datapath.RuleHints;
import dev.whydns.simulation.datapath.Transit;
import dev.whydns.simulation.datapath.Way;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** {@code dns-packet-dropped}: a rule or a policy drops or rejects a query, or its reply. */
public final class PacketDropped extends Diagnosis {
  static final Rule RULE = Rule.of("dns-packet-dropped", PacketDropped::check);

  private final boolean reply;

  private PacketDropped(Draft draft, boolean reply) {
    super(draft);
    this.reply = reply;
  }

  /** Tells whether it is the reply that is stopped, and not the query. */
  public boolean isReply() {
    return reply;
  }

  private static Stream<PacketDropped> check(Context context) {
    List<Fault> faults = faults(context).toList();
    Set<Place> traced = faults.stream().map(Fault::node).collect(toSet());
    return Stream.concat(
        faults.stream().map(PacketDropped::of),
        context
            .places()
            .filter(place -> !traced.contains(place))
            .flatMap(place -> fromLog(context, place).stream()));
  }

  static Stream<Fault> faults(Context context) {
    return Fault.group(
        Flows.of(context).stream()
            .filter(flow -> !TcpBlocked.isOnlyTcp(flow.transit()))
            .flatMap(flow -> witness(flow).stream()));
  }

  private static Optional<Fault.Witness> witness(Flow flow) {
    Transit transit = flow.transit();
    if (transit.surely(way -> way.ending() == Way.Ending.DROPPED)) {
      return transit
          .ways(Way.Ending.DROPPED)
          .findFirst()
          .map(way -> new Fault.Witness(flow, way, way.doubt()));
    }
    // Most undecided drops are for other traffic. One that names port 53 is not.
    return transit
        .ways(Way.Ending.DROPPED)
        .filter(
            way ->
                way.outcome()
                    .stop()
                    .flatMap(
                        stop ->
                            stop.table()
                                .flatMap(
                                    table ->
                                        stop.span()
                                            .flatMap(
                                                line ->
                                                    transit.kernel().hints().ruleAt(table, line))))
                    .filter(
                        rule -> RuleHints.namesDnsPort(Located.values(rule.getValue().matches())))
                    .isPresent())
        .findFirst()
        .map(
            way ->
                new Fault.Witness(
                    flow, way, Optional.of(new Need("iptables-save -c; ipset save; ip route"))));
  }

  private static PacketDropped of(Fault fault) {
    PacketStep stop = fault.way().outcome().stop().orElseThrow();
    boolean reply = stop.leg().isBackward();
    String chain = stop.hook().orElseThrow().name();
    String culprit =
        stop.kind() == PacketStep.Kind.POLICY
            ? "the " + chain + " policy"
            : "a rule under " + chain;
    String verb = fault.way().outcome().fate() == Fate.REJECTED ? " rejects " : " drops ";
    Draft draft =
        fault.draft(
            culprit
                + " on "
                + fault.node().name()
                + verb
                + (reply ? "the replies to " : "")
                + fault.queries());
    return new PacketDropped(withFixes(draft, fault, stop), reply);
  }

  static Draft withFixes(Draft draft, Fault fault, PacketStep stop) {
    Transit transit = fault.transit();
    if (stop.leg().isBackward()) {
      return draft.fix(
          accepting(
              "accept replies",
              List.of("-m conntrack --ctstate ESTABLISHED,RELATED"),
              fault,
              stop));
    }
    Optional<Cidr> guests =
        transit
            .sender()
            .addresses()
            .filter(any -> transit.sender().isGuest())
            .map(
                source ->
                    transit.kernel().wiring().bridgeOf(source).map(Bridge::range).orElse(source));
    int port = fault.way().outcome().server().ports().first();
    // Large answers need TCP, so a fix that opens UDP alone would leave half the fault.
    boolean both =
        !transit.tcp() && transit.overTcp().surely(way -> way.ending() == Way.Ending.DROPPED);
    List<String> queries =
        (both ? Stream.of("udp", "tcp") : Stream.of(transit.tcp() ? "tcp" : "udp"))
            .map(
                protocol ->
                    guests.map(range -> "-s " + range + " ").orElse("")
                        + "-p "
                        + protocol
                        + " --dport "
                        + port)
            .toList();
    draft.fix(accepting("accept the query first", queries, fault, stop));
    if (stop.kind() == PacketStep.Kind.POLICY && stop.hook().orElseThrow() == Hook.FORWARD) {
      draft.fix(
          Fix.of("set the FORWARD policy to ACCEPT, in the tool that manages the firewall")
              .costing("the node then forwards whatever no rule stops")
              .loweringSecurity());
    }
    return draft;
  }

  /** Someone may have meant the drop, so a person decides on opening the firewall. */
  private static Fix accepting(String title, List<String> matches, Fault fault, PacketStep stop) {
    Hook hook = stop.hook().orElseThrow();
    List<String> rules = matches.stream().map(each -> each + " -j ACCEPT").toList();
    String program =
        (fault.transit().asked().address().isV6() ? "ip6tables" : "iptables")
            + stop.table()
                .filter(table -> table != TableKind.FILTER)
                .map(table -> " -t " + table)
                .orElse("");
    return Fix.of(
            title
                + ": "
                + rules.stream()
                    .map(rule -> program + " -I " + hook + " " + rule)
                    .collect(joining("; ")))
        .loweringSecurity()
        .editing(
            stop.span()
                .map(line -> FirewallEdits.addFirst(fault.node(), line, hook, rules))
                .orElse(List.of()));
  }

  /** A query to the machine itself counts only if a lookup here, or from a guest, fails. */
  private static Optional<PacketDropped> fromLog(Context context, Place node) {
    List<BlockedPacket> blocked = node.all(BlockedPacket.class);
    if (blocked.isEmpty()) {
      return Optional.empty();
    }
    List<Evidence> lost = Flows.lostLookups(context, place -> true);
    return blocked.stream()
        .filter(
            packet ->
                !packet.tcp()
                    && (!packet.incoming() || (packet.source().isPrivate() && !lost.isEmpty())))
        .findFirst()
        .map(
            packet ->
                new PacketDropped(
                    Diagnosis.draft(
                            lost.isEmpty() ? Severity.WARNING : Severity.ERROR,
                            "the firewall of "
                                + node.name()
                                + " logs that it stops queries from "
                                + packet.source()
                                + " to "
                                + packet.destination())
                        .at(node)
                        .about("log")
                        .explaining(packet.evidence())
                        .explaining(lost)
                        .fix(
                            Fix.of(
                                    "allow port 53, UDP and TCP, from "
                                        + packet.source()
                                        + " to "
                                        + packet.destination())
                                .loweringSecurity()),
                    false));
  }
}
