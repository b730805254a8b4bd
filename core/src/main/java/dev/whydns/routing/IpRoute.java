package dev.whydns.routing;

import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.Match;
import dev.whydns.source.Span;
import java.util.Optional;

/** One route. A route with several next hops stands once for each, with the same span. */
public interface IpRoute {
  /** Returns the addresses to which it leads. */
  Cidr destination();

  /** Returns the type, which is {@code UNICAST} unless the line names another. */
  Match.RouteType type();

  /** Returns the name or number of its table. */
  String table();

  /** Returns the router to which packets are handed. */
  Optional<IpAddress> gateway();

  /** Returns the interface by which they leave. */
  Optional<String> device();

  /** Returns the address from which the machine itself sends. */
  Optional<IpAddress> source();

  /** Returns the metric. Of two routes to one range, the lower wins. */
  int metric();

  /** Tells whether it is marked {@code linkdown}: it is still chosen, and carries nothing. */
  boolean isLinkDown();

  /** Returns its line. */
  Span span();

  /** Tells whether it is a blackhole, unreachable or prohibit route. */
  default boolean discards() {
    return type() == Match.RouteType.BLACKHOLE
        || type() == Match.RouteType.UNREACHABLE
        || type() == Match.RouteType.PROHIBIT;
  }
}
