package dev.whydns.simulation.datapath;

import com.google.common.collect.Lists;
import dev.whydns.kernel.Neighbour;
import dev.whydns.kernel.NetworkDevice;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.packet.Outcome;
import dev.whydns.packet.Packet;
import dev.whydns.packet.PacketTrace;
import dev.whydns.packet.Verdict;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.view.kernel.Egress;
import dev.whydns.view.kernel.Ending;
import java.util.List;
import java.util.Optional;

/** Before an IPv6 query leaves, the machine and the next host must find each other by ICMPv6. */
final class NeighbourCheck {
  private static final Need NEIGHBOURS = new Need("ip -6 route; ip -6 neigh");

  /** Stands for a router, which most networks name by its link-local address. */
  private static final IpAddress ANY_ROUTER = IpAddress.of("fe80::1");

  private NeighbourCheck() {}

  /** Returns the failure if the firewall stops that exchange. */
  static Optional<TracedWay> of(Passing query, Outcome outcome, Optional<TracedEgress> egress) {
    Place place = query.kernel().place();
    IpAddress server = outcome.server().address().orElse(query.asked().address());
    Optional<String> link = egress.map(Egress::link);
    boolean tunnel =
        link.flatMap(name -> NetworkDevice.at(place, name))
            .filter(NetworkDevice::pointToPoint)
            .isPresent();
    if (!server.isV6() || tunnel) {
      return Optional.empty();
    }
    IpAddress next = egress.flatMap(Egress::gateway).orElse(server);
    Optional<TracedStop> own = stopOf(query, Packet.neighbourDiscovery(next), link);
    Optional<TracedStop> stop = own.or(() -> stopOf(query, Packet.solicitationFrom(next), link));
    if (stop.isEmpty()
        || (egress.isEmpty()
            && stopOf(query, Packet.neighbourDiscovery(ANY_ROUTER), link).isEmpty())) {
      return Optional.empty();
    }
    List<Evidence> cause =
        Lists.newArrayList(new Evidence(stop.get().line(), "this stops neighbour discovery"));
    Optional<Neighbour> entry = Neighbour.at(place, next);
    entry
        .filter(shown -> !shown.found())
        .ifPresent(shown -> cause.add(new Evidence(shown.span(), next + " is never found")));
    TracedWay way =
        query.failure(Ending.NEIGHBOUR_DISCOVERY_DROPPED, outcome, cause).stoppedAt(stop.get());
    // The next host learns the machine's address from its solicitation, and keeps it for a while.
    boolean sure =
        own.isPresent() && egress.isPresent() && entry.filter(Neighbour::found).isEmpty();
    return Optional.of(sure ? way : way.unless(NEIGHBOURS));
  }

  private static Optional<TracedStop> stopOf(Passing query, Packet packet, Optional<String> link) {
    PacketTrace trace =
        query.kernel().tracerFor(IpFamily.IPV6).trace(link.map(packet::arrivingOn).orElse(packet));
    return trace.verdict() == Verdict.FAILS
        ? TracedStop.of(query.kernel(), trace.outcomes().get(0))
        : Optional.empty();
  }
}
