package dev.whydns.view;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The lookups that the input shows, which confirm or refute what the model predicts. */
public final class Sightings implements Iterable<Sighting> {
  private final List<Sighting> all;

  private Sightings(List<Sighting> all) {
    this.all = List.copyOf(all);
  }

  static Sightings at(View view, List<Place> places) {
    List<Sighting> all = new ArrayList<>();
    for (Place place : places) {
      place
          .all(SeenLookup.class)
          .forEach(seen -> all.add(new Sighting(view, place, seen, all.size())));
    }
    return new Sightings(all);
  }

  @Override
  public Iterator<Sighting> iterator() {
    return all.iterator();
  }

  public Stream<Sighting> stream() {
    return all.stream();
  }

  /** Returns those that pass a test. */
  public Sightings where(Predicate<Sighting> test) {
    return new Sightings(stream().filter(test).toList());
  }

  /**
   * Sorts them under the keys that each has, so that a rule need not search a whole fleet's lookups
   * for each machine. The result gives those of a key, in their order.
   */
  public <K> Function<K, Sightings> groupedBy(Function<Sighting, Stream<K>> keys) {
    ListMultimap<K, Sighting> groups = ArrayListMultimap.create();
    for (Sighting sighting : all) {
      keys.apply(sighting).distinct().forEach(key -> groups.put(key, sighting));
    }
    ListMultimap<K, Sighting> fixed = ImmutableListMultimap.copyOf(groups);
    return key -> new Sightings(fixed.get(key));
  }

  /** Joins two selections from the same lookups, in the order of those. */
  public Sightings with(Sightings others) {
    return new Sightings(
        Stream.concat(stream(), others.stream())
            .distinct()
            .sorted(Comparator.comparingInt(Sighting::position))
            .toList());
  }

  /**
   * Returns the symptoms of a fault: the lookups whose traces pass a test, and that failed as those
   * traces say.
   */
  public List<Evidence> failures(Predicate<Trace> affected) {
    return stream()
        .filter(sighting -> sighting.failedAsTraced() && affected.test(sighting.trace()))
        .map(sighting -> sighting.seen().evidence())
        .toList();
  }

  /** Tells whether a lookup whose trace passes a test worked, which speaks against the fault. */
  public boolean anyWorks(Predicate<Trace> affected) {
    return stream()
        .anyMatch(sighting -> !sighting.seen().isFailure() && affected.test(sighting.trace()));
  }
}
