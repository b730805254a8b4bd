package dev.whydns.simulation.datapath;

import dev.whydns.kernel.WireGuardPeers;
import dev.whydns.machine.RouteTable;
import dev.whydns.net.IpAddress;
import dev.whydns.packet.Outcome;
import dev.whydns.packet.PacketStep;
import dev.whydns.packet.RoutingDecision;
import dev.whydns.routing.IpRoute;
import dev.whydns.routing.IpRule;
import dev.whydns.routing.Routing;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.view.kernel.Egress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The last routing decision before a query leaves. */
record TracedEgress(Passing query, String link, RoutingDecision routing, IpAddress server)
    implements Egress {
  /** OpenVPN and others cover the default route with two routes of this length. */
  private static final int HALF = 1;

  static Optional<TracedEgress> of(Passing query, Outcome outcome) {
    Optional<RoutingDecision> last = Optional.empty();
    for (PacketStep step : outcome.steps()) {
      if (!step.leg().isBackward() && step.routing().isPresent()) {
        last = step.routing();
      }
    }
    if (last.isEmpty() || outcome.server().isMachine()) {
      return Optional.empty();
    }
    RoutingDecision routing = last.get();
    IpAddress server = outcome.server().address().orElse(query.asked().address());
    return routing.link().map(link -> new TracedEgress(query, link, routing, server));
  }

  /** Returns the rule, unless it only names the main table, and then the route. */
  static List<Evidence> linesOf(RoutingDecision routing) {
    List<Evidence> lines = new ArrayList<>();
    routing
        .rule()
        .filter(rule -> !rule.table().equals(Optional.of(Routing.MAIN)))
        .ifPresent(rule -> lines.add(new Evidence(rule.span(), "this routing rule applies")));
    routing
        .route()
        .ifPresent(
            route ->
                lines.add(
                    new Evidence(
                        route.span(),
                        routing.foundNoRoute()
                            ? "the kernel finds no route"
                            : "this route is chosen")));
    return lines;
  }

  @Override
  public Optional<IpAddress> gateway() {
    return routing.gateway();
  }

  @Override
  public Optional<String> usualLink() {
    Wiring wiring = query.kernel().wiring();
    if (routing.route().isEmpty()
        || wiring.linkOfResolvedFor(server).isPresent()
        || wiring.isOnLink(server, link)) {
      return Optional.empty();
    }
    IpRoute chosen = routing.route().get();
    Optional<RouteTable.Route> usual =
        RouteTable.routingAt(query.kernel().place()).routes().stream()
            .filter(
                route ->
                    route.destination().contains(server)
                        && route.destination().prefixLength() != HALF)
            .min(
                Comparator.<RouteTable.Route>comparingInt(
                        route -> -route.destination().prefixLength())
                    .thenComparingInt(RouteTable.Route::metric));
    // A route of its own in another table is meant for the server, unless the main table has one
    // too.
    boolean byCatchAll = chosen.destination().prefixLength() <= HALF || isOnlyAnswer(chosen);
    return usual
        .filter(route -> byCatchAll || route.destination().prefixLength() > 0)
        .flatMap(RouteTable.Route::device)
        .filter(device -> !device.equals(link));
  }

  /** The answer of 'ip route get' does not tell how wide the route is that it came from. */
  private boolean isOnlyAnswer(IpRoute route) {
    return RouteTable.routingAt(query.kernel().place())
        .answerFor(server)
        .equals(Optional.of(route));
  }

  @Override
  public Optional<IpRule> rule() {
    return routing.rule();
  }

  @Override
  public Optional<IpRoute> route() {
    return routing.route();
  }

  @Override
  public Optional<Span> silentPeer() {
    return WireGuardPeers.at(query.kernel().place(), link).flatMap(WireGuardPeers::silentPeer);
  }

  @Override
  public List<Evidence> evidence() {
    return linesOf(routing);
  }
}
