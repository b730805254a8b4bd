package dev.whydns.simulation;

import dev.whydns.diagnosis.Context;
import dev.whydns.simulation.cluster.PodClasses;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.FilePath;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Trace;
import dev.whydns.view.View;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Picks the lookups that a check follows. */
public final class Planner {

  private Planner() {}

  /** Returns the lookup of an ordinary outside name by the C library of a place. */
  public static Lookup outsideName(Place place) {
    return Lookup.of(View.OUTSIDE_NAME.absolute()).from(place);
  }

  /** Returns the planned traces that start at a place. */
  public static Stream<Trace> tracesFrom(Context context, Place origin) {
    return context.view().at(origin).plannedTraces().stream();
  }

  static List<Lookup> plan(Snapshot snapshot) {
    Set<Lookup> lookups = new LinkedHashSet<>();
    for (Place place : snapshot.places()) {
      place.all(SeenLookup.class).forEach(seen -> lookups.add(seen.asLookup(place)));
      // The cluster layer picks one of each class of pods that are known only by their spec.
      if (place.kind() == Place.Kind.POD
          ? !place.file(FilePath.RESOLV_CONF).isUnknown()
          : !PodClasses.isOnlyNamed(place)) {
        lookups.add(outsideName(place));
      }
    }
    Layers.ALL.forEach(layer -> layer.plan(snapshot).forEach(lookups::add));
    return List.copyOf(lookups);
  }
}
