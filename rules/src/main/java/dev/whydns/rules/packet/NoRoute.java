package dev.whydns.rules.packet;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.rules.topic.DatapathTopics;
import dev.whydns.source.Severity;
import dev.whydns.view.datapath.Datapath;
import dev.whydns.view.kernel.Ending;
import dev.whydns.view.kernel.Flow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The routes or links of a machine leave a query, or its reply, no way to go. */
public final class NoRoute extends Diagnosis {
  static final Rule RULE = DatapathTopics.WAY_OUT.rule("dns-no-route", NoRoute::find);

  private record Kind(Ending ending, String reason, Function<Loss, String> fix) {}

  private static final List<Kind> KINDS =
      List.of(
          new Kind(Ending.NO_ROUTE, "no route leads there", NoRoute::addRoute),
          new Kind(
              Ending.NO_ADDRESS,
              "it has no address of that family to send from",
              NoRoute::addAddress),
          new Kind(
              Ending.LINK_DOWN,
              "the link that leads there is down",
              loss ->
                  "bring the link up ('ip link set LINK up'), or restore its cable or Wi-Fi"
                      + " connection"),
          new Kind(
              Ending.DISCARDED_BY_ROUTE,
              "a route or routing rule discards them",
              loss -> "delete that entry, or give the server a route that wins over it"),
          new Kind(
              Ending.NEXT_HOP_SILENT,
              "the next host on the way does not answer",
              loss ->
                  "check that this host is up and on that network, and correct its address if not"),
          new Kind(
              Ending.REFUSED_BY_TUNNEL,
              "they enter a WireGuard tunnel where no peer takes that address",
              loss ->
                  "add "
                      + server(loss)
                      + " to the peer's AllowedIPs, or use a nameserver that they cover"),
          new Kind(
              Ending.REPLY_MISROUTED,
              "the replies are not routed back to the sender",
              loss ->
                  "route "
                      + loss.sources().map(Cidr::toString).orElse("the sender")
                      + " to the link that it is on"));

  private final Endpoint server;

  private NoRoute(Loss loss, Kind kind) {
    super(describe(loss, kind).fix(kind.fix.apply(loss)));
    this.server = loss.transit().asked();
  }

  /** Returns the server that cannot be reached. */
  public Endpoint server() {
    return server;
  }

  private static List<NoRoute> find(Context context) {
    List<Flow> flows = Datapath.of(context.view()).flows();
    List<NoRoute> found = new ArrayList<>();
    for (Kind kind : KINDS) {
      Loss.find(flows, kind.ending).forEach(loss -> found.add(new NoRoute(loss, kind)));
    }
    return found;
  }

  private static Draft describe(Loss loss, Kind kind) {
    // A server of a family that the machine lacks fails at once, and the next one takes over.
    boolean harmless = kind.ending == Ending.NO_ADDRESS && loss.severity() != Severity.ERROR;
    String message = "%s are lost on %s, as %s".formatted(loss.queries(), loss.node(), kind.reason);
    return loss.draft(harmless ? Severity.INFO : loss.severity(), message).about(server(loss));
  }

  private static String server(Loss loss) {
    return loss.transit().isToAnyServer()
        ? "the nameserver"
        : loss.transit().asked().address().toString();
  }

  private static String addRoute(Loss loss) {
    String ip = loss.family() == IpFamily.IPV4 ? "ip" : "ip -6";
    return "add a route to %s, such as '%s route add default via GATEWAY', and keep it in the network's settings"
        .formatted(server(loss), ip);
  }

  private static String addAddress(Loss loss) {
    return "give %s an %s address, or use a nameserver of the other family"
        .formatted(loss.node(), loss.family());
  }
}
