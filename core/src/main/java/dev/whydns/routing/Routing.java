package dev.whydns.routing;

import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;

/** What is shown of a machine's routing, in both address families. */
public interface Routing {
  /** The table that plain {@code ip route} shows. */
  String MAIN = "main";

  /** The table in which the kernel keeps the machine's own addresses. */
  String LOCAL = "local";

  /** Returns the routes of all tables. */
  List<IpRoute> allRoutes();

  /** Returns what shows that a table has no other routes, if anything does. */
  Optional<Span> wholeListing(IpFamily family, String table);

  /** Returns the rules in the order of their priorities, if they are shown. */
  Optional<List<IpRule>> rules(IpFamily family);

  /**
   * Returns what {@code ip route get} said of an address. If it found no route, the type is {@code
   * UNSPEC}.
   */
  Optional<IpRoute> answerFor(IpAddress address);
}
