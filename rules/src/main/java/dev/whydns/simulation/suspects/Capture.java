package dev.whydns.simulation.suspects;

import dev.whydns.kernel.CapturedExchange;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Place;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What tcpdump shows on a machine of its queries to one server. It sees a query after the machine's
 * firewall, and a reply before it.
 */
enum Capture {
  UNANSWERED(
      "this machine's firewall, since tcpdump sees the query leave and no reply come",
      "nftables-drops iptables-drops reply-filtered resolv-conf-unreadable"),
  ANSWERED(
      "the route and a dead server, since tcpdump sees its reply arrive",
      "no-route routed-by-rule gateway-silent nameserver-down udp-lost resolv-conf-unreadable");

  private final String ruledOut;
  private final String suspects;

  Capture(String ruledOut, String suspects) {
    this.ruledOut = ruledOut;
    this.suspects = suspects;
  }

  static Optional<Capture> at(Place place, IpAddress server) {
    List<CapturedExchange> exchanges =
        place.all(CapturedExchange.class).stream()
            .filter(it -> it.server().equals(server) && !server.isSelf())
            .toList();
    boolean answered = exchanges.stream().anyMatch(it -> !it.replies().isEmpty());
    boolean unanswered = exchanges.stream().anyMatch(CapturedExchange::unanswered);
    // One of each shows a guest's packets beside the machine's own, or a loss now and then.
    return answered == unanswered
        ? Optional.empty()
        : Optional.of(answered ? ANSWERED : UNANSWERED);
  }

  boolean clears(String suspect) {
    return Set.of(suspects.split(" ", -1)).contains(suspect);
  }

  String ruledOut() {
    return ruledOut;
  }
}
