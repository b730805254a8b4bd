package dev.whydns.diagnosis;

import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Trace;
import dev.whydns.view.View;
import java.util.Optional;
import java.util.stream.Stream;

/** What a rule can see and ask. */
public interface Context {
  Snapshot snapshot();

  /**
   * Returns what is in effect: generated files, servers, and the lookups that were seen.
   *
   * @throws UnsupportedOperationException if this context does not come from a check
   */
  default View view() {
    throw new UnsupportedOperationException("only the context of a check has a view");
  }

  default Stream<Place> places() {
    return snapshot().places().stream();
  }

  /** Follows a lookup. Each distinct lookup is followed once for all rules. */
  Trace trace(Lookup lookup);

  /** Returns the lookups worth following: those seen in the input, and one for each way out. */
  Stream<Trace> plannedTraces();

  /** Returns a fact's value. If the fact is unknown, the report lists this rule as unchecked. */
  default <T> Optional<T> require(Fact<T> fact) {
    fact.need().ifPresent(this::unchecked);
    return fact.value();
  }

  /** Lists this rule as unchecked for want of an input. */
  void unchecked(Need need);
}
