package dev.whydns.packet;

import dev.whydns.net.IpAddress;
import dev.whydns.routing.IpRoute;
import dev.whydns.routing.IpRule;
import java.util.Optional;

/** What the kernel's routing made of a packet, and the lines that decided it. */
public interface RoutingDecision {
  /** Returns the {@code ip rule} that chose the table, or that discards the packet. */
  Optional<IpRule> rule();

  /** Returns the route that was chosen, or the answer of {@code ip route get}. */
  Optional<IpRoute> route();

  /** Returns the interface that the route leads out of, if that is known. */
  Optional<String> link();

  /** Returns the router to which the packet is handed. */
  Optional<IpAddress> gateway();

  /** Tells whether no table has a route. */
  boolean foundNoRoute();

  /** Tells whether the rule or route is of the type blackhole, unreachable or prohibit. */
  boolean discards();

  /** Tells whether the packet is lost because its interface is down. */
  boolean linkIsDown();

  /**
   * Tells whether {@code rp_filter} drops the packet. The rule, route and link are then those of
   * the way back to its source.
   */
  boolean failsReversePath();

  /** Tells whether a reply is routed away from the bridge that its client is on. */
  boolean missesClient();
}
