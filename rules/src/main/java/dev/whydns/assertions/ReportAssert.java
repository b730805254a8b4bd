package dev.whydns.assertions;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.DiagnosisId;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.Report;
import dev.whydns.render.TextRenderer;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Severity;
import dev.whydns.text.Prose;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractAssert;

/** Assertions on a report. Those that demand silence fail if nothing was checked. */
@SuppressWarnings("exports") // AssertJ is optional, so it cannot be passed on.
public final class ReportAssert extends AbstractAssert<ReportAssert, Report> {
  ReportAssert(Report report) {
    super(report, ReportAssert.class);
    isNotNull();
  }

  /** Demands that no finding, problem or unexplained failure is an error. */
  public ReportAssert hasNoErrors() {
    return hasNothingAt(Severity.ERROR, "no errors");
  }

  /** Demands that no finding, problem or unexplained failure is an error or a warning. */
  public ReportAssert hasNoWarnings() {
    return hasNothingAt(Severity.WARNING, "no errors and no warnings");
  }

  /** Demands that each of these rules had the input that it needs. */
  public ReportAssert hasRun(String id, String... more) {
    Stream.concat(Stream.of(id), Stream.of(more)).map(DiagnosisId::of).forEach(this::ran);
    return this;
  }

  /** Demands that a rule had the input that it needs, and found nothing. */
  public ReportAssert hasNo(String id) {
    hasRun(id);
    return expect(actual.findings().stream().noneMatch(withId(id)), "no " + id);
  }

  /** Demands a diagnosis of this type, and goes on with those that there are. */
  public <D extends Diagnosis> FindingAssert<D> hasDiagnosis(Class<D> type) {
    return found(type, finding -> type.isInstance(finding.diagnosis()), type.getSimpleName());
  }

  /** Demands a diagnosis with this id, and goes on with those that there are. */
  public FindingAssert<Diagnosis> hasDiagnosis(String id) {
    return found(Diagnosis.class, withId(id), id);
  }

  /** Demands exactly one finding, of this type. */
  public <D extends Diagnosis> FindingAssert<D> hasOnly(Class<D> type) {
    expect(actual.findings().size() == 1, "one finding only, a " + type.getSimpleName());
    return hasDiagnosis(type);
  }

  /** Demands exactly one finding, with this id. */
  public FindingAssert<Diagnosis> hasOnly(String id) {
    expect(actual.findings().size() == 1, "one finding only, a " + id);
    return hasDiagnosis(id);
  }

  private ReportAssert hasNothingAt(Severity threshold, String expected) {
    expect(!actual.failsAt(threshold), expected);
    return expect(
        !actual.rulesRun().isEmpty(), expected + ", but no rule had the input that it needs");
  }

  private void ran(DiagnosisId id) {
    List<Need> needs =
        actual.unchecked().stream()
            .filter(item -> item.id().equals(id))
            .map(Report.Unchecked::needs)
            .toList();
    String reason =
        needs.isEmpty()
            ? "the check has no such rule, or the input holds nothing that it is about"
            : "it needs the output of " + Prose.list(needs);
    expect(actual.rulesRun().contains(id), id + " to have run, but " + reason);
  }

  private <D extends Diagnosis> FindingAssert<D> found(
      Class<D> type, Predicate<Finding> test, String name) {
    List<Finding> found = actual.findings().stream().filter(test).toList();
    expect(!found.isEmpty(), "a diagnosis " + name);
    return new FindingAssert<>(found, type, name, actual).as(info.description());
  }

  private static Predicate<Finding> withId(String id) {
    return finding -> finding.id().text().equals(id);
  }

  private ReportAssert expect(boolean holds, String expected) {
    Expectation.check(info, holds, expected, () -> TextRenderer.plain().render(actual));
    return this;
  }
}
