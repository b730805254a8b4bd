package dev.whydns.render;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Multimaps;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Diff;
import dev.whydns.diagnosis.Finding;
import dev.whydns.net.DomainName;
import dev.whydns.simulation.resolved.Route;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.Severity;
import dev.whydns.text.Prose;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Query;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The text form of a diff. */
final class DiffText {
  private static final int MOST_PER_LINE = 8;

  private final Style style;
  private final TextBlocks out;

  DiffText(Style style) {
    this.style = style;
    this.out = new TextBlocks(style);
  }

  String write(Diff diff) {
    Multimaps.asMap(Multimaps.index(diff.changes(), DiffText::responsible)).forEach(this::changes);
    diff.came().forEach(finding -> finding("new", finding.severity(), finding));
    ReportText.notDiagnosed(diff.newProblems(), diff.came())
        .forEach(problem -> out.problem(problem).line(""));
    diff.went().forEach(finding -> finding("gone", Severity.INFO, finding));
    if (diff.isEmpty()) {
      out.line(style.good("No change in behaviour."));
    } else {
      out.line(
          style.bold(
              Prose.count(diff.changes().size(), "lookup goes", "lookups go")
                  + " differently; "
                  + Prose.count(diff.came().size(), "finding", "findings")
                  + " came and "
                  + diff.went().size()
                  + " went."));
    }
    if (!diff.unmatchedPlaces().isEmpty()) {
      out.line(
          style.plain("On one side only, and not compared: " + Prose.list(diff.unmatchedPlaces())));
    }
    if (diff.lookupsSkipped() > 0) {
      out.line(
          Prose.count(diff.lookupsSkipped(), "more lookup was", "more lookups were")
              + " not compared.");
    }
    return out.toString();
  }

  private static List<Evidence> responsible(Diff.Change change) {
    return Stream.concat(
            change.lineAfter().map(line -> new Evidence(line, "after")).stream(),
            change.lineBefore().map(line -> new Evidence(line, "before")).stream())
        .toList();
  }

  private void changes(List<Evidence> lines, List<Diff.Change> changes) {
    Diff.Change worst = changes.get(0);
    Severity severity =
        switch (worst.effect()) {
          case BREAKS -> Severity.ERROR;
          case MAY_BREAK -> Severity.WARNING;
          case REROUTES, MENDS -> Severity.INFO;
        };
    List<String> names =
        changes.stream()
            .filter(change -> change.effect() == worst.effect())
            .map(change -> change.after().lookup().name())
            .distinct()
            .toList();
    out.heading(severity, worst.effect().toString(), Prose.list(names)).lines(severity, lines);
    changes.stream().limit(MOST_PER_LINE).forEach(this::change);
    if (changes.size() > MOST_PER_LINE) {
      out.line(
          "  ... and " + (changes.size() - MOST_PER_LINE) + " more; the JSON form has them all");
    }
    out.line("");
  }

  private void change(Diff.Change change) {
    Trace after = change.after();
    out.remark(
        change.effect().toString(),
        after.lookup().name()
            + " by "
            + after.client()
            + " on "
            + after.origin()
            + change.condition().map(condition -> ", " + condition).orElse(""));
    out.line(style.plain("    before: " + wayOf(change.before())));
    out.line(style.plain("    after:  " + wayOf(after)));
  }

  private static String wayOf(Trace trace) {
    List<String> stops = new ArrayList<>();
    DomainName last = DomainName.of(trace.lookup().name());
    for (Step step : trace.steps()) {
      if (step.decision() instanceof Route) {
        stops.add(Program.RESOLVED.toString());
      } else if (step.decision() instanceof Query query) {
        stops.add(query.server() + (query.name().equals(last) ? "" : " as " + query.name()));
      }
    }
    String result =
        trace.outcome() == Outcome.ASKS_UPSTREAM
            ? "the reply is not known"
            : TraceText.result(trace);
    return stops.isEmpty()
        ? result
        : "asks " + stops.stream().distinct().collect(joining(", ")) + "; " + result;
  }

  private void finding(String label, Severity severity, Finding finding) {
    Diagnosis diagnosis = finding.diagnosis();
    out.heading(
            severity,
            label + " " + finding.severity() + "[" + finding.id() + "]",
            diagnosis.message())
        .lines(severity, diagnosis.evidence().stream().limit(1).toList())
        .line("");
  }
}
