package dev.whydns.view;

import dev.whydns.snapshot.Place;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Trace;

/** A lookup that the input shows, and the model's trace of the same lookup. */
public final class Sighting {
  private final View view;
  private final Place place;
  private final SeenLookup seen;

  Sighting(View view, Place place, SeenLookup seen) {
    this.view = view;
    this.place = place;
    this.seen = seen;
  }

  public Place place() {
    return place;
  }

  public SeenLookup seen() {
    return seen;
  }

  public Trace trace() {
    return view.trace(seen.asLookup(place));
  }
}
