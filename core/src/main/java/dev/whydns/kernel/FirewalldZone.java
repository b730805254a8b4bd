package dev.whydns.kernel;

import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A zone or policy of firewalld, as {@code firewall-cmd} lists it.
 *
 * @param settings the line of each setting that is shown, by its name, such as {@code services}
 */
public record FirewalldZone(String name, Map<String, Span> settings) implements Observation {
  public FirewalldZone {
    settings = Map.copyOf(settings);
  }

  public static Optional<FirewalldZone> at(Place place, String name) {
    return place.all(FirewalldZone.class).stream()
        .filter(zone -> zone.name.equals(name))
        .findFirst();
  }

  public Optional<Span> line(String setting) {
    return Optional.ofNullable(settings.get(setting));
  }

  @Override
  public Object subject() {
    return List.of(FirewalldZone.class, name);
  }
}
