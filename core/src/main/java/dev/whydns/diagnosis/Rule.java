package dev.whydns.diagnosis;

import dev.whydns.snapshot.Snapshot;
import java.util.function.Function;
import java.util.stream.Stream;

/** Looks for one kind of fault. A rule keeps no state, and does no I/O. */
public interface Rule {
  /** Returns the id of the diagnoses that this rule gives. */
  DiagnosisId id();

  /** Returns the faults that this rule finds. */
  Stream<? extends Diagnosis> check(Context context);

  /**
   * Tells whether the snapshot holds what this rule is about. It should be true whenever the rule
   * can fire. If it is false, {@link #check} is still called and may return at once, as the
   * built-in rules do, and the silence does not put the rule among {@link Report#rulesRun}.
   */
  default boolean appliesTo(Snapshot snapshot) {
    return true;
  }

  /** Makes a rule of a function. */
  static Rule of(String id, Function<Context, Stream<? extends Diagnosis>> check) {
    return new FunctionRule(DiagnosisId.of(id), check);
  }
}
