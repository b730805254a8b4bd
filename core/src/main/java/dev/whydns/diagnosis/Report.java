package dev.whydns.diagnosis;

import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import java.util.List;

/** The result of a check. Immutable, and the same for the same sources in any order. */
public interface Report {
  /** A rule that could not finish for want of an input. */
  record Unchecked(DiagnosisId id, Need needs) {}

  /** A rule that threw. That is a fault in the rule, and fails the run. */
  record Crash(DiagnosisId id, Throwable cause) {}

  /** An observed failure that no finding accounts for, and what to collect next. */
  record Unexplained(Evidence symptom, List<Need> needs) {
    public Unexplained {
      needs = List.copyOf(needs);
    }
  }

  /** Returns what was checked. */
  Snapshot snapshot();

  /**
   * Returns the findings in rank order: what explains a symptom first, causes before consequences.
   */
  List<Finding> findings();

  /** Returns the findings, with those that are one fault in several places taken together. */
  default List<FindingGroup> findingGroups() {
    return FindingGroup.among(findings());
  }

  /** Returns the few commands whose output would settle the most of what is still unknown. */
  default List<NextCommand> nextCommands() {
    return NextCommand.bestFor(this);
  }

  /** Returns the diagnoses of one type, in rank order. */
  default <D extends Diagnosis> List<D> diagnoses(Class<D> type) {
    return findings().stream()
        .map(Finding::diagnosis)
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  /** Returns what could not be read, or would be ignored by the real program. */
  List<Problem> problems();

  /** Returns the findings that a comment, a baseline or the choice of rules left out. */
  List<Finding> silenced();

  /** Returns the rules that found something, or that had all they needed and found nothing. */
  List<DiagnosisId> rulesRun();

  /**
   * Tells whether a fix in this report was proven. A plain check proves none: see {@code
   * WhyDns.verify}.
   */
  boolean isVerified(Fix fix);

  /** Returns the rules that lacked an input. */
  List<Unchecked> unchecked();

  /** Returns the observed failures that no finding accounts for. */
  List<Unexplained> unexplained();

  /** Returns the reasoning and the suspects for each of {@link #unexplained}, in the same order. */
  default List<Inquiry> inquiries() {
    return List.of();
  }

  /** Returns the rules that threw. */
  List<Crash> crashes();

  /** Tells whether a rule crashed, or a finding, problem or unexplained failure is this severe. */
  default boolean failsAt(Severity threshold) {
    return !crashes().isEmpty()
        || findings().stream().anyMatch(finding -> finding.severity().isAtLeast(threshold))
        || inquiries().stream().anyMatch(failure -> failure.severity().isAtLeast(threshold))
        || problems().stream().anyMatch(problem -> problem.severity().isAtLeast(threshold));
  }

  /** Tells whether a rule crashed, or a finding, problem or unexplained failure is an error. */
  default boolean hasErrors() {
    return failsAt(Severity.ERROR);
  }
}
