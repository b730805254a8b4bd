package dev.whydns.change;

import dev.whydns.machine.AssembledSnapshot;
import dev.whydns.machine.DeclaredUpstream;
import dev.whydns.machine.Environment;
import dev.whydns.machine.JoinedSnapshot;
import dev.whydns.machine.ObservedPlace;
import dev.whydns.machine.Rereading;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import dev.whydns.symptom.Symptom;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Derives snapshots from a snapshot. */
final class Snapshots {
  private Snapshots() {}

  /** Assembles the same inputs with some sources replaced. */
  static Optional<Snapshot> reread(Snapshot snapshot, Map<Source, Source> replacements) {
    return snapshot.shared(Rereading.class).stream()
        .findFirst()
        .map(inputs -> inputs.with(source -> replacements.getOrDefault(source, source)));
  }

  /** A role or an environment as each of two snapshots has it. */
  record Pair(Snapshot before, Snapshot after) {}

  /** Pairs the parts of two snapshots by name. */
  static List<Pair> pairs(Snapshot before, Snapshot after) {
    return after.parts().stream()
        .flatMap(
            later ->
                before.parts().stream()
                    .filter(
                        earlier -> Environment.nameOf(earlier).equals(Environment.nameOf(later)))
                    .map(earlier -> new Pair(earlier, later)))
        .toList();
  }

  /** Leaves out the symptoms, so that lookups follow the configuration alone. */
  static Snapshot blind(Snapshot snapshot) {
    return without(snapshot, (place, seen) -> seen instanceof Symptom);
  }

  static Snapshot without(Snapshot snapshot, BiPredicate<Place, Observation> unwanted) {
    return revised(
        snapshot,
        (place, seen) -> unwanted.test(place, seen) ? Optional.empty() : Optional.of(seen));
  }

  /** Replaces or drops each observation, here and whenever the result is read again. */
  static Snapshot revised(
      Snapshot snapshot, BiFunction<Place, Observation, Optional<Observation>> revise) {
    if (snapshot instanceof JoinedSnapshot joined) {
      return new JoinedSnapshot(
          joined.parts().stream().map(part -> revised(part, revise)).toList());
    }
    Map<String, Place> places = new LinkedHashMap<>();
    for (Place place : snapshot.places()) {
      List<Observation> kept =
          observationsAt(place).stream()
              .flatMap(seen -> revise.apply(place, seen).stream())
              .toList();
      Optional<Place> node = place.node().map(own -> places.get(own.name()));
      places.put(place.name(), new ObservedPlace(place.name(), place.kind(), node, kept));
    }
    Stream<Object> shared =
        snapshot.shared(Object.class).stream()
            .map(
                value ->
                    value instanceof Rereading inputs
                        ? (Rereading) swap -> revised(inputs.with(swap), revise)
                        : value);
    return assembled(snapshot, List.copyOf(places.values()), shared);
  }

  static Snapshot supposing(Snapshot snapshot, List<DeclaredUpstream> more) {
    AssembledSnapshot own =
        snapshot instanceof AssembledSnapshot assembled
            ? assembled
            : assembled(snapshot, snapshot.places(), snapshot.shared(Object.class).stream());
    return own.supposing(more);
  }

  static List<Observation> observationsAt(Place place) {
    return place instanceof ObservedPlace observed
        ? observed.observations()
        : place.all(Observation.class);
  }

  private static AssembledSnapshot assembled(
      Snapshot model, List<Place> places, Stream<Object> shared) {
    return new AssembledSnapshot(places, shared.toList(), model.problems(), model.sourcesRead());
  }
}
