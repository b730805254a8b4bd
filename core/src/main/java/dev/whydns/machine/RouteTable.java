package dev.whydns.machine;

import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.Match;
import dev.whydns.routing.IpRoute;
import dev.whydns.routing.IpRule;
import dev.whydns.routing.Routing;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * All that {@code ip route} and {@code ip rule} have shown at a place.
 *
 * @param listings the commands that showed a table whole
 * @param answers the output of {@code ip route get}
 */
public record RouteTable(
    List<IpRoute> allRoutes,
    Map<Listing, Span> listings,
    Map<IpFamily, List<IpRule>> rulesByFamily,
    Map<IpAddress, IpRoute> answers)
    implements Observation, Routing {
  public static final Need COMMAND = new Need("ip route");
  public static final RouteTable UNKNOWN = new RouteTable(List.of(), Map.of(), Map.of(), Map.of());

  /** One table of a family, or all of them. */
  public record Listing(IpFamily family, String table) {
    public static final String ALL = "all";

    boolean covers(IpRoute route) {
      return IpFamily.of(route.destination().network()) == family
          && (table.equals(ALL) || table.equals(route.table()));
    }
  }

  /** A route, as its line shows it. */
  public record Route(
      Cidr destination,
      Match.RouteType type,
      String table,
      Optional<IpAddress> gateway,
      Optional<String> device,
      Optional<IpAddress> source,
      int metric,
      boolean isLinkDown,
      Span span)
      implements IpRoute {}

  public RouteTable {
    allRoutes = List.copyOf(allRoutes);
    listings = Map.copyOf(listings);
    rulesByFamily = Map.copyOf(rulesByFamily);
    answers = Map.copyOf(answers);
  }

  /** Returns what is shown at a place, which may be nothing. */
  public static RouteTable routingAt(Place place) {
    return place.latest(RouteTable.class).orElse(UNKNOWN);
  }

  /** Tells whether an IPv4 route of the main table that a place is not shown to have is absent. */
  public static boolean isWholeAt(Place place) {
    return routingAt(place).wholeListing(IpFamily.IPV4, MAIN).isPresent();
  }

  /** Returns the default routes of a place that have a gateway, the preferred one first. */
  public static List<Route> defaultsAt(Place place) {
    return routingAt(place).routes().stream()
        .filter(route -> route.destination.prefixLength() == 0 && route.gateway.isPresent())
        .sorted(Comparator.comparingInt(Route::metric))
        .toList();
  }

  /** Returns the routes of the main table that carry packets or discard them. */
  public List<Route> routes() {
    return allRoutes.stream()
        .filter(route -> route.table().equals(MAIN))
        .filter(route -> route.type() == Match.RouteType.UNICAST || route.discards())
        .map(Route.class::cast)
        .toList();
  }

  @Override
  public Optional<Span> wholeListing(IpFamily family, String table) {
    return Optional.ofNullable(listings.get(new Listing(family, table)))
        .or(() -> Optional.ofNullable(listings.get(new Listing(family, Listing.ALL))));
  }

  @Override
  public Optional<List<IpRule>> rules(IpFamily family) {
    return Optional.ofNullable(rulesByFamily.get(family));
  }

  @Override
  public Optional<IpRoute> answerFor(IpAddress address) {
    return Optional.ofNullable(answers.get(address));
  }

  /** Adds routes. They replace those to the same ranges, and all those of a table shown whole. */
  public RouteTable withRoutes(List<Route> shown, List<Listing> whole, Span command) {
    Set<List<Object>> replaced = shown.stream().map(RouteTable::key).collect(Collectors.toSet());
    List<IpRoute> routes = new ArrayList<>(shown);
    for (IpRoute earlier : allRoutes) {
      if (!replaced.contains(key(earlier))
          && whole.stream().noneMatch(table -> table.covers(earlier))) {
        routes.add(earlier);
      }
    }
    Map<Listing, Span> known = new HashMap<>(listings);
    whole.forEach(table -> known.put(table, command));
    return new RouteTable(routes, known, rulesByFamily, answers);
  }

  private static List<Object> key(IpRoute route) {
    return List.of(route.table(), route.destination(), route.metric());
  }

  public RouteTable withRules(IpFamily family, List<IpRule> rules) {
    Map<IpFamily, List<IpRule>> known = new HashMap<>(rulesByFamily);
    known.put(family, List.copyOf(rules));
    return new RouteTable(allRoutes, listings, known, answers);
  }

  public RouteTable withAnswer(Route answer) {
    Map<IpAddress, IpRoute> known = new HashMap<>(answers);
    known.put(answer.destination.network(), answer);
    return new RouteTable(allRoutes, listings, rulesByFamily, known);
  }

  /** Returns what is still known after a route has been changed. */
  public RouteTable withoutRoutes() {
    return new RouteTable(List.of(), Map.of(), rulesByFamily, Map.of());
  }

  /** Returns what is still known after a rule has been changed. */
  public RouteTable withoutRules() {
    return new RouteTable(allRoutes, listings, Map.of(), Map.of());
  }
}
