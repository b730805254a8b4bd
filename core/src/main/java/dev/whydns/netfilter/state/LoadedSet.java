package dev.whydns.netfilter.state;

import dev.whydns.netfilter.IpSet;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import java.util.List;

/** An ipset that a command showed to be in the kernel. */
public record LoadedSet(IpSet set, boolean filtered) implements Observation {
  @Override
  public Object subject() {
    return List.of(LoadedSet.class, set.name());
  }

  /** Returns the sets of a place, less those of which a filter may have hidden members. */
  public static List<IpSet> at(Place place) {
    return place.all(LoadedSet.class).stream()
        .filter(loaded -> !loaded.filtered())
        .map(LoadedSet::set)
        .toList();
  }
}
