package dev.whydns.render;

import com.google.common.collect.Streams;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.FindingGroup;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Inquiry;
import dev.whydns.diagnosis.NextCommand;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Suspect;
import dev.whydns.kubernetes.ShownPlatform;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.InputReading;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.ObjectField;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.Problem;
import dev.whydns.source.Span;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The JSON form of a report. */
final class ReportJson {
  static final int SCHEMA = 1;

  private ReportJson() {}

  static Json of(Report report) {
    UnaryOperator<Need> fit = need -> ShownPlatform.fit(report.snapshot(), need);
    return new Json()
        .with("schema", SCHEMA)
        .with("diagnoses", report.findingGroups().stream().map(group -> group(group, report, fit)))
        .with("problems", report.problems().stream().map(ReportJson::problem))
        .with(
            "unchecked",
            report.unchecked().stream()
                .map(
                    item ->
                        new Json().with("id", item.id()).with("needs", fit.apply(item.needs()))))
        .with(
            "unexplained",
            Streams.zip(
                report.unexplained().stream(),
                report.inquiries().stream(),
                (failure, inquiry) -> failure(failure, inquiry, fit)))
        .with("inputs", report.snapshot().inputs().stream().map(ReportJson::input))
        .with("nextCommands", report.nextCommands().stream().map(NextCommand::need))
        .with(
            "crashes",
            report.crashes().stream()
                .map(crash -> new Json().with("id", crash.id()).with("message", crash.cause())));
  }

  private static Json failure(
      Report.Unexplained failure, Inquiry inquiry, UnaryOperator<Need> fit) {
    return evidence(failure.symptom())
        .with("needs", failure.needs().stream().map(fit))
        .with("severity", inquiry.severity())
        .with("key", inquiry.key())
        .with("proves", inquiry.proves())
        .with("ruledOut", inquiry.ruledOut())
        .with("clues", inquiry.clues().stream().map(ReportJson::evidence))
        .with("suspects", inquiry.suspects().stream().map(ReportJson::suspect));
  }

  private static Json suspect(Suspect suspect) {
    return new Json()
        .with("id", suspect.id())
        .with("message", suspect.message())
        .with("command", suspect.command())
        .with("where", suspect.where());
  }

  private static Json input(InputReading input) {
    return new Json()
        .with("source", input.source().name())
        .with("status", input.status())
        .with("passedOver", input.passedOver().stream().map(ReportJson::evidence));
  }

  private static Json group(FindingGroup group, Report report, UnaryOperator<Need> fit) {
    Snapshot snapshot = report.snapshot();
    Stream<Json> lines =
        group.evidence().stream()
            .map(
                it ->
                    evidence(it)
                        .with("object", snapshot.fieldAt(it.span()).map(ReportJson::field)));
    return finding(group.first(), lines, report::isVerified, fit).with("places", group.places());
  }

  private static Json field(ObjectField field) {
    return new Json()
        .with("kind", field.kind())
        .with("namespace", field.namespace())
        .with("name", field.name())
        .with("path", field.path());
  }

  static Json finding(Finding finding, UnaryOperator<Need> fit) {
    return finding(
        finding,
        finding.diagnosis().evidence().stream().map(ReportJson::evidence),
        fix -> false,
        fit);
  }

  private static Json finding(
      Finding finding, Stream<Json> evidence, Predicate<Fix> isVerified, UnaryOperator<Need> fit) {
    Diagnosis diagnosis = finding.diagnosis();
    return new Json()
        .with("id", finding.id())
        .with("severity", finding.severity())
        .with("certainty", finding.certainty())
        .with("message", diagnosis.message())
        .with("causedBy", finding.causedBy().map(Finding::id))
        .with("key", finding.key())
        .with("place", diagnosis.place().map(Place::name))
        .with("evidence", evidence)
        .with("fixes", diagnosis.fixes().stream().map(fix -> fix(fix, isVerified.test(fix))))
        .with("assumptions", diagnosis.assumptions().stream().map(it -> assumption(it, fit)))
        .with("needs", diagnosis.needs().stream().map(fit));
  }

  static Json evidence(Evidence evidence) {
    return position(evidence.span()).with("note", evidence.note());
  }

  static Json assumption(Assumption assumption, UnaryOperator<Need> fit) {
    return new Json()
        .with("id", assumption.id())
        .with("statement", assumption.statement())
        .with("settledBy", fit.apply(assumption.settledBy()));
  }

  private static Json fix(Fix fix, boolean verified) {
    return new Json()
        .with("title", fix.title())
        .with("cost", fix.cost())
        .with("verified", verified)
        .with("lowersSecurity", fix.lowersSecurity())
        .with("missingValue", fix.missingValue())
        .with("edits", fix.edits().stream().map(ReportJson::edit));
  }

  private static Json edit(Edit edit) {
    Span span = edit.span();
    return new Json()
        .with("source", span.source().name())
        .with("line", span.line())
        .with("column", span.column())
        .with("old", span.text())
        .with("new", edit.replacement());
  }

  static Json problem(Problem problem) {
    return position(problem.span())
        .with("severity", problem.severity())
        .with("message", problem.message());
  }

  static Json position(Span span) {
    Excerpt excerpt = Excerpt.of(span);
    return new Json()
        .with("source", excerpt.span().source().name())
        .with("line", excerpt.span().line())
        .with("column", excerpt.span().column())
        .with("within", excerpt.within())
        .with("text", excerpt.text());
  }
}
