package dev.whydns.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Inquiry;
import dev.whydns.diagnosis.Report;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The SARIF 2.1.0 form of a report. */
final class Sarif {
  /** The id under which a parser's problem is a result. */
  private static final String PROBLEM = "input-problem";

  private Sarif() {}

  static Json of(Report report) {
    Stream<String> ids =
        Streams.concat(
            report.findings().stream().map(finding -> finding.id().text()),
            report.inquiries().stream().map(failure -> Inquiry.ID.text()),
            report.problems().stream().map(problem -> PROBLEM));
    Json driver =
        new Json().with("name", "whydns").with("rules", ids.distinct().sorted().map(Sarif::rule));
    Json run =
        new Json()
            .with("tool", new Json().with("driver", driver))
            .with("columnKind", "unicodeCodePoints")
            .with("invocations", List.of(invocation(report)))
            .with(
                "results",
                Streams.concat(
                    report.findings().stream().map(Sarif::result),
                    report.inquiries().stream().map(Sarif::result),
                    report.problems().stream().map(Sarif::result)));
    return new Json().with("version", "2.1.0").with("runs", List.of(run));
  }

  private static Json rule(String id) {
    Json rule = new Json().with("id", id);
    return RulePage.of(id)
        .map(
            page ->
                rule.with("shortDescription", message(page.summary()))
                    .with("help", message(page.summary()).with("markdown", page.markdown())))
        .orElse(rule);
  }

  private static Json invocation(Report report) {
    Stream<Json> crashes =
        report.crashes().stream()
            .map(
                crash ->
                    remark(
                        Severity.ERROR, "the rule " + crash.id() + " crashed: " + crash.cause()));
    Stream<Json> unchecked =
        report.unchecked().stream()
            .map(
                item ->
                    remark(
                        Severity.INFO, item.id() + " was not checked; it needs: " + item.needs()));
    Stream<Json> unexplained =
        report.unexplained().stream()
            .map(
                item ->
                    remark(Severity.WARNING, "nothing in the input accounts for this failure")
                        .with("locations", List.of(location(item.symptom()))));
    return new Json()
        .with("executionSuccessful", report.crashes().isEmpty())
        .with(
            "toolExecutionNotifications",
            Stream.concat(crashes, Stream.concat(unexplained, unchecked)));
  }

  private static Json result(Finding finding) {
    Diagnosis diagnosis = finding.diagnosis();
    List<Evidence> lines = diagnosis.evidence();
    // A SARIF fix must change text, so the other cures are told in the message.
    String cures = diagnosis.fixes().stream().map(fix -> "\nfix: " + fix).collect(joining());
    return remark(finding.severity(), diagnosis.message() + cures)
        .with("ruleId", finding.id())
        .with("locations", lines.stream().limit(1).map(Sarif::location))
        .with(
            "relatedLocations",
            IntStream.range(1, lines.size()).mapToObj(i -> location(lines.get(i)).with("id", i)))
        .with(
            "fixes",
            diagnosis.fixes().stream().filter(fix -> !fix.edits().isEmpty()).map(Sarif::fix))
        .with("partialFingerprints", new Json().with("whydnsKey/v1", finding.key()))
        .with(
            "properties",
            new Json()
                .with("certainty", finding.certainty())
                .with("causedBy", finding.causedBy().map(Finding::id)));
  }

  private static Json result(Inquiry failure) {
    String suspects = failure.suspects().stream().map(it -> "\nsuspect: " + it).collect(joining());
    return remark(failure.severity(), failure.symptom().note() + suspects)
        .with("ruleId", Inquiry.ID)
        .with("locations", List.of(location(failure.symptom())))
        .with("partialFingerprints", new Json().with("whydnsKey/v1", failure.key()));
  }

  private static Json result(Problem problem) {
    return remark(problem.severity(), problem.message())
        .with("ruleId", PROBLEM)
        .with("locations", List.of(location(new Evidence(problem.span(), ""))));
  }

  private static Json remark(Severity severity, String text) {
    return new Json()
        .with("level", severity == Severity.INFO ? "note" : severity)
        .with("message", message(text));
  }

  private static Json fix(Fix fix) {
    Map<Source, List<Edit>> bySource =
        fix.edits().stream()
            .collect(
                groupingBy(edit -> edit.span().source(), LinkedHashMap::new, Collectors.toList()));
    return new Json()
        .with("description", message(fix.toString()))
        .with(
            "artifactChanges",
            bySource.entrySet().stream()
                .map(
                    file ->
                        new Json()
                            .with("artifactLocation", artifact(file.getKey()))
                            .with(
                                "replacements", file.getValue().stream().map(Sarif::replacement))));
  }

  private static Json replacement(Edit edit) {
    return new Json()
        .with("deletedRegion", region(edit.span()))
        .with("insertedContent", new Json().with("text", edit.replacement()));
  }

  private static Json location(Evidence evidence) {
    Span span = evidence.span().original();
    Json location =
        new Json()
            .with(
                "physicalLocation",
                new Json()
                    .with("artifactLocation", artifact(span.source()))
                    .with("region", region(span)));
    return evidence.note().isEmpty()
        ? location
        : location.with("message", message(evidence.note()));
  }

  private static Json region(Span span) {
    Span end = span.part(span.length(), span.length());
    return new Json()
        .with("startLine", span.line())
        .with("startColumn", span.column())
        .with("endLine", end.line())
        .with("endColumn", end.column());
  }

  private static Json artifact(Source source) {
    String path = URLEncoder.encode(source.name(), UTF_8).replace("+", "%20").replace("%2F", "/");
    return new Json().with("uri", path.startsWith("/") ? "file://" + path : path);
  }

  /** A viewer would make a link of {@code [text](target)}, and the text may be the user's. */
  private static Json message(String text) {
    return new Json().with("text", text.replace("](", "] ("));
  }
}
