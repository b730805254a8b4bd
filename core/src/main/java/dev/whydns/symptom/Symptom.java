package dev.whydns.symptom;

import dev.whydns.snapshot.Observation;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;

/** Something that was seen to happen, as opposed to something that is configured. */
public interface Symptom extends Observation {
  /** Returns the line of output that shows it. */
  Span span();

  /** Tells whether this shows something going wrong. */
  boolean isFailure();

  /** Tells whether this is to be reported if no finding accounts for it. */
  default boolean callsForExplanation() {
    return isFailure();
  }

  /** Returns a short phrase, such as "ping cannot resolve db". */
  String describe();

  default Evidence evidence() {
    return new Evidence(span(), describe());
  }
}
