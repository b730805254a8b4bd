package dev.whydns.assertions;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.DiagnosisId;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.Report;
import dev.whydns.render.TextRenderer;
import dev.whydns.snapshot.InputReading;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Severity;
import dev.whydns.text.Prose;
import java.util.ArrayList;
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
    return expect(
        "no " + id,
        actual.findings().stream().filter(withId(id)).map(Expectation::reason).toList());
  }

  /** Demands that there is input, and that nothing in it which bears on lookups was passed over. */
  public ReportAssert hasReadEverything() {
    List<InputReading> inputs = actual.snapshot().inputs();
    List<String> reasons = new ArrayList<>(Expectation.unless(!inputs.isEmpty(), "there is none"));
    inputs.forEach(input -> input.passedOver().forEach(part -> reasons.add(part.toString())));
    return expect("all input to be read", reasons);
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
    hasOneFinding(type.getSimpleName());
    return hasDiagnosis(type);
  }

  /** Demands exactly one finding, with this id. */
  public FindingAssert<Diagnosis> hasOnly(String id) {
    hasOneFinding(id);
    return hasDiagnosis(id);
  }

  private void hasOneFinding(String name) {
    List<DiagnosisId> ids = actual.findings().stream().map(Finding::id).toList();
    expect(
        "one finding only, a " + name,
        Expectation.unless(ids.size() <= 1, "there are " + Prose.list(ids)));
  }

  private ReportAssert hasNothingAt(Severity threshold, String expected) {
    List<String> reasons = new ArrayList<>();
    actual.crashes().forEach(it -> reasons.add("the rule " + it.id() + " crashed: " + it.cause()));
    reasons.addAll(Expectation.faults(actual.findings(), actual.problems(), threshold));
    actual.inquiries().stream()
        .filter(failure -> failure.severity().isAtLeast(threshold))
        .forEach(failure -> reasons.add("nothing explains " + failure.symptom()));
    reasons.addAll(
        Expectation.unless(!actual.rulesRun().isEmpty(), "no rule had the input that it needs"));
    return expect(expected, reasons);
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
    expect(id + " to have run", Expectation.unless(actual.rulesRun().contains(id), reason));
  }

  private <D extends Diagnosis> FindingAssert<D> found(
      Class<D> type, Predicate<Finding> test, String name) {
    List<Finding> found = actual.findings().stream().filter(test).toList();
    expect(
        "a diagnosis " + name,
        Expectation.unless(!found.isEmpty(), Expectation.instead(actual.findings())));
    return new FindingAssert<>(found, type, name, actual).as(info.description());
  }

  private static Predicate<Finding> withId(String id) {
    return finding -> finding.id().text().equals(id);
  }

  private ReportAssert expect(String expected, List<String> reasons) {
    Expectation.check(info, expected, reasons, () -> TextRenderer.plain().render(actual));
    return this;
  }
}
