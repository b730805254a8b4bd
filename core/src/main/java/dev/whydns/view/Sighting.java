package dev.whydns.view;

import com.google.common.base.Suppliers;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Span;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.symptom.SeenLookup.Result;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import dev.whydns.view.model.Prediction;
import java.util.List;
import java.util.function.Supplier;

/** A lookup that the input shows, and the model's trace of the same lookup. */
public final class Sighting {
  private final Place place;
  private final SeenLookup seen;
  private final int position;
  private final Supplier<Trace> trace;

  Sighting(View view, Place place, SeenLookup seen, int position) {
    this.position = position;
    this.trace = Suppliers.memoize(() -> view.trace(seen.asLookup(place)));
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
    return trace.get();
  }

  int position() {
    return position;
  }

  /**
   * Tells whether the lookup failed as one does for a name that nobody has. Many servers fail a
   * name of one label instead of denying it.
   */
  public boolean mayBeDenied() {
    return switch (seen.result()) {
      case NXDOMAIN, NOT_FOUND, FAILED -> true;
      case SERVFAIL, TRY_AGAIN -> seen.domainName().labelCount() == 1;
      default -> false;
    };
  }

  /** Tells whether the lookup failed, and in a way that the trace does not contradict. */
  public boolean failedAsTraced() {
    Trace trace = trace();
    if (contradicts(trace)) {
      return false;
    }
    if (trace.outcome() == Outcome.DENIED) {
      return mayBeDenied() || seen.result() == Result.NO_DATA;
    }
    return seen.isFailure() && !(seen.wasDenied() && trace.outcome() == Outcome.FAILED);
  }

  /** Tells whether a client that fares as in a trace could not have ended as this one did. */
  public boolean contradicts(Trace trace) {
    return trace instanceof Prediction prediction && prediction.rulesOut(seen);
  }

  /**
   * Tells whether the model has its own reason to fail it, and does not merely repeat what was
   * seen.
   */
  public boolean isPredictedToFail() {
    Trace trace = trace();
    List<Span> lookups = place.all(SeenLookup.class).stream().map(SeenLookup::span).toList();
    return trace.outcome().isFailure()
        && trace.lastEvidence().stream().noneMatch(line -> lookups.contains(line.span()));
  }
}
