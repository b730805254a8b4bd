package dev.whydns.diagnosis;

import dev.whydns.source.Problem;
import dev.whydns.source.Span;
import dev.whydns.trace.Trace;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What differs in behaviour between two snapshots. Immutable. */
public interface Diff {
  /** What a change does to a name, worst first. */
  enum Effect {
    /** The lookup fails now, and did not before. */
    BREAKS,
    /**
     * The name had an answer, and now depends on a server or an input of which nothing is known.
     */
    MAY_BREAK,
    /** The lookup takes another way, or ends in another answer. */
    REROUTES,
    /** The lookup failed before, and does not now. */
    MENDS;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** A lookup that goes differently. */
  interface Change {
    Effect effect();

    Trace before();

    Trace after();

    /**
     * Says when the two differ, as in "if outside servers do not reply". It is empty if they always
     * do.
     */
    Optional<String> condition();

    /** Returns the line responsible as it was, unless it is new. */
    Optional<Span> lineBefore();

    /** Returns the line responsible as it is, unless it was deleted. */
    Optional<Span> lineAfter();
  }

  /** Returns the findings that only the later snapshot has, in rank order. */
  List<Finding> came();

  /** Returns the findings that only the earlier snapshot has, in rank order. */
  List<Finding> went();

  /** Returns the errors and warnings in reading that only the later snapshot has. */
  List<Problem> newProblems();

  /** Returns the lookups that go differently, worst first. */
  List<Change> changes();

  /** Returns how many lookups were followed to an end on at least one side. */
  default int lookupsCompared() {
    return changes().size();
  }

  /** Returns how many lookups were left out because there were too many to follow. */
  int lookupsSkipped();

  /** Returns the names of the places that only one side has, whose lookups cannot be compared. */
  List<String> unmatchedPlaces();

  /** Tells whether the two behave alike, as far as they were compared. */
  default boolean isEmpty() {
    return came().isEmpty() && went().isEmpty() && newProblems().isEmpty() && changes().isEmpty();
  }
}
