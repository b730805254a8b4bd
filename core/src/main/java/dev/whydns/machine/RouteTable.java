package dev.whydns.machine;

import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Span;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The main routing table, as {@code ip route} shows it.
 *
 * @param whole whether no route of the address families shown was filtered out
 */
public record RouteTable(List<Route> routes, boolean whole, Span span) implements Observation {
  public static final Need COMMAND = new Need("ip route");

  /**
   * A route.
   *
   * @param discards whether it is a blackhole, unreachable or prohibit route
   * @param source the address that the place itself sends from
   */
  public record Route(
      Cidr destination,
      Optional<IpAddress> gateway,
      Optional<String> device,
      Optional<IpAddress> source,
      int metric,
      boolean discards,
      Span span) {}

  public RouteTable {
    routes = List.copyOf(routes);
  }

  /** Tells whether a route that a place is not shown to have does not exist. */
  public static boolean isWholeAt(Place place) {
    return place.all(RouteTable.class).stream().anyMatch(RouteTable::whole);
  }

  /** Returns the default routes of a place that have a gateway, the preferred one first. */
  public static List<Route> defaultsAt(Place place) {
    return place.all(RouteTable.class).stream()
        .flatMap(table -> table.routes.stream())
        .filter(route -> route.destination.prefixLength() == 0 && route.gateway.isPresent())
        .sorted(Comparator.comparingInt(Route::metric))
        .toList();
  }
}
