package dev.whydns.conformance.host;

import java.util.List;
import java.util.stream.IntStream;

/** One lookup, as the real client made it and as whydns expected it. */
record Trial(
    Subject subject,
    Scenario scenario,
    Question question,
    Behaviour real,
    Prediction.Expected expected) {
  static List<Trial> of(Subject subject, Scenario scenario, RealRun run, Prediction model) {
    List<Prediction.Expected> expected = model.of(scenario);
    return IntStream.range(0, expected.size())
        .mapToObj(
            i ->
                new Trial(
                    subject,
                    scenario,
                    scenario.questions().get(i),
                    run.lookups().get(i),
                    expected.get(i)))
        .toList();
  }

  boolean isUndecided() {
    return expected.behaviour().verdict() == Behaviour.Verdict.UNDECIDED;
  }

  boolean disagrees() {
    return !isUndecided()
        && (exceedsWorstCase()
            || !new Comparison(subject, scenario).agree(real, expected.behaviour()));
  }

  /** The worst case counts the client's own queries, and those to resolved are not recorded. */
  private boolean exceedsWorstCase() {
    return !subject.isResolved() && real.queries().size() > expected.mostQueries();
  }

  @Override
  public String toString() {
    return "%s%s%n  real:      %s%n  predicted: %s, and at most %d queries"
        .formatted(scenario, question, real, expected.behaviour(), expected.mostQueries());
  }
}
