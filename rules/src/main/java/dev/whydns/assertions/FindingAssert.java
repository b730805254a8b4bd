package dev.whydns.assertions;

import dev.whydns.diagnosis.Certainty;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.Report;
import dev.whydns.render.TextRenderer;
import dev.whydns.source.Severity;
import dev.whydns.source.Span;
import dev.whydns.text.Prose;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.assertj.core.api.AbstractAssert;

/**
 * Assertions on the findings of one kind. Each narrows them down, and fails if none is left.
 *
 * @param <D> the type of their diagnoses
 */
@SuppressWarnings("exports") // AssertJ is optional, so it cannot be passed on.
public final class FindingAssert<D extends Diagnosis>
    extends AbstractAssert<FindingAssert<D>, List<Finding>> {
  private final Class<D> type;
  private final String expected;
  private final Report report;

  FindingAssert(List<Finding> findings, Class<D> type, String expected, Report report) {
    super(findings, FindingAssert.class);
    this.type = type;
    this.expected = expected;
    this.report = report;
  }

  /** Demands that the blame falls on this line of the text that was given, counted from 1. */
  public FindingAssert<D> atLine(int line) {
    return blaming(span -> span.line() == line, "at line " + line);
  }

  /** Demands that the blame falls on the source with this name. */
  public FindingAssert<D> inSource(String name) {
    return blaming(span -> span.source().name().equals(name), "in " + name);
  }

  /** Demands that the blame falls on a line that holds this text. */
  public FindingAssert<D> onLineWith(String text) {
    return blaming(
        span -> span.wholeLine().text().contains(text), "on a line with " + Prose.quote(text));
  }

  /** Demands this severity. */
  public FindingAssert<D> withSeverity(Severity severity) {
    return narrow(finding -> finding.severity() == severity, "of severity " + severity);
  }

  /** Demands this certainty. */
  public FindingAssert<D> withCertainty(Certainty certainty) {
    return narrow(finding -> finding.certainty() == certainty, "that is " + certainty);
  }

  /** Runs assertions on the typed facts of each diagnosis that is left. */
  public FindingAssert<D> withFacts(Consumer<? super D> assertions) {
    actual.forEach(finding -> assertions.accept(type.cast(finding.diagnosis())));
    return this;
  }

  private FindingAssert<D> blaming(Predicate<Span> test, String where) {
    return narrow(
        finding ->
            finding.diagnosis().evidence().stream()
                .limit(1)
                .map(line -> line.span().original())
                .anyMatch(test),
        where);
  }

  private FindingAssert<D> narrow(Predicate<Finding> test, String quality) {
    List<Finding> left = actual.stream().filter(test).toList();
    String narrowed = expected + " " + quality;
    Expectation.check(
        info,
        "a diagnosis " + narrowed,
        Expectation.unless(!left.isEmpty(), Expectation.instead(actual)),
        () -> TextRenderer.plain().render(report));
    return new FindingAssert<>(left, type, narrowed, report).as(info.description());
  }
}
