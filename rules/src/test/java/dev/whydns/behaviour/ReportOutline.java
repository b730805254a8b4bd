package dev.whydns.behaviour;

import static java.util.stream.Collectors.joining;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Report;
import dev.whydns.snapshot.Assumption;
import dev.whydns.source.Edit;
import dev.whydns.source.Severity;
import dev.whydns.source.Span;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A report in few lines: all that the rules named in the request say, and the ids of the rest. */
final class ReportOutline {
  private static final String ANY_ADDRESS = "192.0.2.53";

  private final Report report;
  private final Request request;
  private final List<String> lines = new ArrayList<>();

  ReportOutline(Report report, Request request) {
    this.report = report;
    this.request = request;
  }

  List<String> lines() {
    report.findings().forEach(this::finding);
    report.problems().stream()
        .filter(problem -> problem.severity().isAtLeast(Severity.WARNING))
        .forEach(problem -> lines.add("problem: " + problem.message()));
    report.unchecked().stream()
        .filter(rule -> request.has(rule.id().text()))
        .forEach(rule -> lines.add("unchecked " + rule.id() + ": needs " + rule.needs()));
    report.unexplained().forEach(failure -> lines.add("unexplained: " + failure.symptom().note()));
    return lines.isEmpty() ? List.of("nothing") : lines;
  }

  private void finding(Finding finding) {
    lines.add(
        finding.severity()
            + " "
            + finding.id()
            + ", "
            + finding.certainty()
            + finding.where().map(place -> ", at " + place).orElse("")
            + finding.causedBy().map(cause -> ", caused by " + cause.id()).orElse(""));
    if (!request.has(finding.id().text()) && !request.has("all")) {
      return;
    }
    Diagnosis diagnosis = finding.diagnosis();
    lines.add("  " + diagnosis.message());
    lines.add("  about " + diagnosis.subject() + factsOf(diagnosis));
    diagnosis
        .evidence()
        .forEach(
            line ->
                lines.add(
                    "  "
                        + (diagnosis.symptoms().contains(line) ? "explains " : "")
                        + TraceOutline.cited(line)));
    diagnosis.fixes().forEach(fix -> fix(finding, fix));
    TraceOutline.listed(
            "  breaks",
            diagnosis.traces().stream()
                .map(trace -> trace.lookup().name() + " by " + trace.client())
                .toList())
        .forEach(lines::add);
    TraceOutline.listed("  assumes", diagnosis.assumptions().stream().map(Assumption::id).toList())
        .forEach(lines::add);
    TraceOutline.listed("  needs", diagnosis.needs()).forEach(lines::add);
  }

  private void fix(Finding finding, Fix offered) {
    lines.add(
        "  fix: "
            + offered
            + (offered.lowersSecurity() ? " (lowers security)" : "")
            + offered.missingValue().map(what -> " (asks for " + what + ")").orElse(""));
    Fix fix = offered.missingValue().isPresent() ? offered.withValue(ANY_ADDRESS) : offered;
    fix.edits().forEach(edit -> lines.add("    " + shown(edit)));
    if (request.has("verify") && !fix.edits().isEmpty()) {
      lines.add("    " + WhyDns.verify(report, finding, fix));
    }
  }

  /** Marks an edit within its line, as {@code git diff --word-diff} does. */
  private static String shown(Edit edit) {
    Span span = edit.span();
    String text = span.source().text();
    boolean endsLine = span.text().endsWith("\n");
    String after = endsLine ? "" : text.substring(span.end()).lines().findFirst().orElse("");
    return (text.substring(span.wholeLine().start(), span.start()).stripLeading()
            + (span.length() == 0 ? "" : "[-" + span.text() + "-]")
            + (edit.replacement().isEmpty() ? "" : "{+" + edit.replacement() + "+}")
            + after)
        .replace("\n", "\\n")
        .replace("\r", "\\r");
  }

  /** Returns what the accessors of the diagnosis's own class give. */
  private static String factsOf(Diagnosis diagnosis) {
    return Stream.of(diagnosis.getClass().getDeclaredMethods())
        .filter(
            method ->
                diagnosis.getClass() != Diagnosis.class
                    && method.getModifiers() == Modifier.PUBLIC
                    && method.getParameterCount() == 0)
        .sorted(Comparator.comparing(Method::getName))
        .map(method -> "; " + method.getName() + "=" + valueOf(method, diagnosis))
        .collect(joining());
  }

  private static Object valueOf(Method accessor, Diagnosis diagnosis) {
    try {
      return accessor.invoke(diagnosis);
    } catch (ReflectiveOperationException fault) {
      throw new LinkageError(accessor.toString(), fault);
    }
  }
}
