package dev.whydns.parsers.routing;

import dev.whydns.machine.RouteTable;
import dev.whydns.machine.RouteTable.Listing;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.parsers.host.IpRules;
import dev.whydns.parsers.host.Routes;
import dev.whydns.routing.IpRule;
import dev.whydns.routing.Routing;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the routes and routing rules of one address family. */
public final class RoutingParser {
  private RoutingParser() {}

  /**
   * Reads what two commands printed with {@code -4} or {@code -6}. A line that is not understood is
   * a warning, and leaves the tables or the rules unknown beyond what was read.
   *
   * @param routes the output of {@code ip route show table all}
   * @param rules the output of {@code ip rule}
   */
  public static Parsed<Routing> parse(IpFamily family, Source routes, Source rules) {
    Routes.Shown shown = Routes.read(routes, Optional.of(family), Routing.MAIN);
    List<Problem> problems = new ArrayList<>();
    shown
        .unread()
        .forEach(line -> problems.add(Problem.warning(line, "this line was not read as a route")));
    List<Listing> whole =
        problems.isEmpty() ? List.of(new Listing(family, Listing.ALL)) : List.of();
    RouteTable tables = RouteTable.UNKNOWN.withRoutes(shown.routes(), whole, routes.whole());
    Optional<List<IpRule>> read = IpRules.read(rules);
    if (read.isEmpty()) {
      problems.add(Problem.warning(rules.whole(), "this is not the output of 'ip rule'"));
    }
    return new Parsed<>(read.map(all -> tables.withRules(family, all)).orElse(tables), problems);
  }
}
