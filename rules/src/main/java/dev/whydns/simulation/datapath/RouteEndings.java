package dev.whydns.simulation.datapath;

import com.google.common.collect.ImmutableList;
import dev.whydns.kernel.CapturedExchange;
import dev.whydns.kernel.Neighbour;
import dev.whydns.kernel.NetworkDevice;
import dev.whydns.kernel.WireGuardPeers;
import dev.whydns.machine.AddressTable;
import dev.whydns.machine.RouteTable;
import dev.whydns.net.IpAddress;
import dev.whydns.packet.Outcome;
import dev.whydns.packet.PacketStep;
import dev.whydns.packet.RoutingDecision;
import dev.whydns.routing.Routing;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.view.kernel.Egress;
import dev.whydns.view.kernel.Ending;
import java.util.List;
import java.util.Optional;

/** Finds why routes and links lose a query, or its reply. */
final class RouteEndings {
  private static final Need IPV6_ADDRESSES = new Need("ip -6 address");

  private final Passing query;
  private final Place place;
  private final Wiring wiring;
  private final IpAddress asked;

  RouteEndings(Passing query) {
    this.query = query;
    this.place = query.kernel().place();
    this.wiring = query.kernel().wiring();
    this.asked = query.asked().address();
  }

  /** A machine cannot send without an address of the server's family on a link that is up. */
  Optional<TracedWay> withoutAddress(Outcome outcome) {
    boolean leaves = query.sender().isMachine() && !outcome.server().isMachine();
    if (!leaves || !AddressTable.isWholeAt(place) || (asked.isV6() && asked.isLinkLocal())) {
      return Optional.empty();
    }
    List<AddressTable.Entry> ofFamily =
        AddressTable.of(place).stream()
            .filter(entry -> entry.address().isV6() == asked.isV6())
            .toList();
    List<AddressTable.Entry> usable = ofFamily.stream().filter(this::canSendFrom).toList();
    if (!usable.isEmpty()) {
      return Optional.empty();
    }
    Optional<NetworkDevice> down = wiring.linkThatIsDown(query.family());
    if (down.isPresent()) {
      return Optional.of(failure(Ending.LINK_DOWN, outcome, List.of(isDown(down.get()))));
    }
    TracedWay way = failure(Ending.NO_ADDRESS, outcome, List.of());
    // 'ip -4 address' looks just like a machine that has IPv6 turned off.
    return Optional.of(ofFamily.isEmpty() && asked.isV6() ? way.unless(IPV6_ADDRESSES) : way);
  }

  private boolean canSendFrom(AddressTable.Entry entry) {
    IpAddress address = entry.address();
    return !address.isLoopback()
        && !(address.isV6() && address.isLinkLocal())
        && entry.device().filter(wiring::isDown).isEmpty();
  }

  /** Explains an outcome that the tracer calls unroutable. */
  TracedWay unroutable(Outcome outcome) {
    PacketStep stop = outcome.stop().orElseThrow();
    RoutingDecision routing = stop.routing().orElse(null);
    if (routing == null) {
      return query.failure(Ending.UNDELIVERABLE, outcome, List.of());
    }
    List<Evidence> lines = TracedEgress.linesOf(routing);
    if (routing.failsReversePath()) {
      return query.failure(
          Ending.REVERSE_PATH,
          outcome,
          concat(wiring.reversePathFilters(query.arrivalLink(outcome)), lines));
    }
    if (stop.leg().isBackward()) {
      // With the client's address unknown, a missing route back proves nothing.
      boolean known = query.sender().isGuest() || query.sender().addresses().isPresent();
      return known
          ? query.failure(Ending.REPLY_MISROUTED, outcome, orListing(lines))
          : query.unknown(outcome);
    }
    if (routing.discards()) {
      return failure(Ending.DISCARDED_BY_ROUTE, outcome, lines);
    }
    return routing.linkIsDown() ? linkDown(outcome, routing) : noRoute(outcome, lines);
  }

  private TracedWay linkDown(Outcome outcome, RoutingDecision routing) {
    String link = routing.link().orElse("");
    // A bridge has no carrier whenever no guest runs, which says nothing of the time of a lookup.
    if (wiring.isBridge(link)) {
      return query.unknown(outcome);
    }
    List<Evidence> device =
        NetworkDevice.at(place, link).map(RouteEndings::isDown).stream().toList();
    return failure(Ending.LINK_DOWN, outcome, concat(device, TracedEgress.linesOf(routing)));
  }

  /** The kernel removes the routes of a link that is switched off. */
  private TracedWay noRoute(Outcome outcome, List<Evidence> lines) {
    Optional<NetworkDevice> down =
        wiring
            .linkThatIsDown(query.family())
            .filter(link -> link.state() == NetworkDevice.State.SWITCHED_OFF);
    return down.isPresent()
        ? failure(Ending.LINK_DOWN, outcome, concat(List.of(isDown(down.get())), orListing(lines)))
        : failure(Ending.NO_ROUTE, outcome, orListing(lines));
  }

  private List<Evidence> orListing(List<Evidence> lines) {
    if (!lines.isEmpty()) {
      return lines;
    }
    return RouteTable.routingAt(place).wholeListing(query.family(), Routing.MAIN).stream()
        .map(command -> new Evidence(command, "this lists no such route"))
        .toList();
  }

  /** Finds what loses a query that the firewall and the routes let out. */
  Optional<TracedWay> beyondRoutes(Outcome outcome) {
    if (outcome.server().isMachine()) {
      return Optional.empty();
    }
    Optional<TracedEgress> egress = TracedEgress.of(query, outcome);
    return refusedByTunnel(outcome, egress)
        .or(() -> NeighbourCheck.of(query, outcome, egress))
        .or(() -> egress.flatMap(out -> silentNextHop(outcome, out)))
        .or(() -> egress.flatMap(out -> replyOnOtherLink(outcome, out)))
        .or(() -> egress.flatMap(out -> sourceOfOtherLink(outcome, out)));
  }

  private Optional<TracedWay> refusedByTunnel(Outcome outcome, Optional<TracedEgress> egress) {
    Optional<String> bound =
        query.sender().isMachine() ? wiring.linkOfResolvedFor(asked) : Optional.empty();
    Optional<WireGuardPeers> tunnel =
        bound.or(() -> egress.map(Egress::link)).flatMap(link -> WireGuardPeers.at(place, link));
    IpAddress server = outcome.server().address().orElse(asked);
    if (tunnel.isEmpty() || tunnel.get().allowed().isEmpty() || tunnel.get().take(server)) {
      return Optional.empty();
    }
    String note = "the peers of " + tunnel.get().device() + " take only such addresses";
    TracedWay way =
        failure(
            Ending.REFUSED_BY_TUNNEL,
            outcome,
            List.of(new Evidence(tunnel.get().allowed().get(0).span(), note)));
    // Only systemd-resolved is bound to the link. Another program's query follows the routes.
    boolean routedThere = egress.map(Egress::link).equals(Optional.of(tunnel.get().device()));
    return Optional.of(routedThere ? way : way.unless(new Need("resolvectl query example.com")));
  }

  /** An entry may be from before the host came up, so it counts only beside a lost lookup. */
  private Optional<TracedWay> silentNextHop(Outcome outcome, TracedEgress egress) {
    IpAddress next = egress.gateway().or(outcome.server()::address).orElse(asked);
    return Neighbour.at(place, next)
        .filter(neighbour -> !neighbour.found() && !wiring.isBridge(egress.link()))
        .map(
            neighbour ->
                new Evidence(neighbour.span(), next + " does not answer on " + egress.link()))
        .map(
            entry ->
                failure(Ending.NEXT_HOP_SILENT, outcome, List.of(entry))
                    .unless(new Need("ping -c 3 " + next)));
  }

  /** Only a capture shows that a reply comes in by another link than the query left by. */
  private Optional<TracedWay> replyOnOtherLink(Outcome outcome, TracedEgress egress) {
    List<CapturedExchange.Frame> replies = query.captures().replies();
    if (asked.isV6()
        || replies.stream()
            .anyMatch(reply -> reply.device().orElse(egress.link()).equals(egress.link()))) {
      return Optional.empty();
    }
    for (CapturedExchange.Frame reply : replies) {
      String link = reply.device().orElseThrow();
      if (wiring.filtersReversePathStrictly(link)) {
        Evidence arrival = new Evidence(reply.span(), "the reply comes in by " + link);
        List<Evidence> cause =
            concat(
                wiring.reversePathFilters(Optional.of(link)),
                concat(List.of(arrival), egress.evidence()));
        return Optional.of(query.failure(Ending.REVERSE_PATH, outcome, cause));
      }
    }
    return Optional.empty();
  }

  private Optional<TracedWay> sourceOfOtherLink(Outcome outcome, TracedEgress egress) {
    Optional<AddressTable.Entry> source = query.sourceOnOtherLink(outcome);
    Optional<String> link = source.flatMap(AddressTable.Entry::device);
    if (link.isEmpty()
        || !wiring.filtersReversePathStrictly(link.get())
        || !query.captures().replies().isEmpty()) {
      return Optional.empty();
    }
    Evidence address =
        new Evidence(
            source.get().span(),
            "the query has this source, so its reply comes in by " + link.get());
    List<Evidence> cause =
        concat(wiring.reversePathFilters(link), concat(List.of(address), egress.evidence()));
    return Optional.of(
        query
            .failure(Ending.REVERSE_PATH, outcome, cause)
            .unless(new Need("tcpdump -ni any -c 20 port 53")));
  }

  /** Many machines have no way to the internet, and ask a nameserver nearby. */
  private TracedWay failure(Ending ending, Outcome outcome, List<Evidence> cause) {
    TracedWay way = query.failure(ending, outcome, cause);
    return query.isToAnyServer() ? way.unless(Need.file(FilePath.RESOLV_CONF)) : way;
  }

  private static Evidence isDown(NetworkDevice link) {
    boolean off = link.state() == NetworkDevice.State.SWITCHED_OFF;
    return new Evidence(link.span(), link.name() + (off ? " is down" : " has no carrier"));
  }

  private static List<Evidence> concat(List<Evidence> first, List<Evidence> second) {
    return ImmutableList.<Evidence>builder().addAll(first).addAll(second).build();
  }
}
