package dev.whydns.kernel;

import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;

/**
 * An entry of {@code ip neigh}.
 *
 * @param found whether the host has answered ARP or neighbour discovery
 */
public record Neighbour(IpAddress address, boolean found, Span span) implements Observation {
  public static Optional<Neighbour> at(Place place, IpAddress address) {
    return place.all(Neighbour.class).stream()
        .filter(neighbour -> neighbour.address.equals(address))
        .findFirst();
  }

  @Override
  public Object subject() {
    return List.of(Neighbour.class, address);
  }
}
