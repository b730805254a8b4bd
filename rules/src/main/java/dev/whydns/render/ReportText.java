package dev.whydns.render;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import dev.whydns.diagnosis.Certainty;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.DiagnosisId;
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
import dev.whydns.source.Evidence;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The text form of a report. */
final class ReportText {
  private static final int MOST_OF_A_KIND = 20;
  private static final int MOST_INQUIRIES = 5;

  private final Style style;
  private final Report report;
  private final TextBlocks out;

  ReportText(Style style, Report report) {
    this.style = style;
    this.report = report;
    this.out = new TextBlocks(style);
  }

  String write() {
    Map<DiagnosisId, Integer> shown = new TreeMap<>();
    List<FindingGroup> faults = report.findingGroups();
    boolean failuresShown = false;
    for (FindingGroup fault : faults) {
      // A lookup that fails matters more than a warning that has no bearing on it.
      if (!failuresShown && isAside(fault.first())) {
        unexplained();
        failuresShown = true;
      }
      if (shown.merge(fault.first().id(), 1, Integer::sum) <= MOST_OF_A_KIND) {
        fault(fault);
      }
    }
    shown.forEach((id, count) -> more(count, MOST_OF_A_KIND, id + " findings"));
    if (!failuresShown) {
      unexplained();
    }
    List<Problem> problems = notDiagnosed(report.problems(), report.findings());
    problems.stream().limit(MOST_OF_A_KIND).forEach(problem -> out.problem(problem).line(""));
    more(problems.size(), MOST_OF_A_KIND, "problems");
    for (Report.Crash crash : report.crashes()) {
      out.heading(
              Severity.ERROR,
              "error",
              "the rule " + crash.id() + " crashed, which is a fault in the rule: " + crash.cause())
          .line("");
    }
    inputs();
    summary(faults, problems);
    nextCommands();
    return out.toString();
  }

  private static boolean isAside(Finding finding) {
    return finding.severity() != Severity.ERROR
        && finding.causedBy().isEmpty()
        && finding.diagnosis().symptoms().isEmpty();
  }

  private void fault(FindingGroup fault) {
    Finding finding = fault.first();
    Diagnosis diagnosis = finding.diagnosis();
    String doubt = finding.certainty() == Certainty.LIKELY ? " (likely)" : "";
    out.heading(
        finding.severity(),
        finding.severity() + "[" + finding.id() + "]" + doubt,
        diagnosis.message());
    out.lines(finding.severity(), diagnosis.evidence());
    if (fault.findings().size() > 1) {
      out.remark("in " + fault.findings().size() + " places", String.join(", ", fault.places()));
    }
    finding
        .causedBy()
        .ifPresent(cause -> out.remark("caused by", cause.id() + " above; fix that first"));
    for (int i = 0; i < diagnosis.fixes().size(); i++) {
      Fix fix = diagnosis.fixes().get(i);
      out.remark(
          i == 0 ? "fix" : "or",
          fix
              + (fix.lowersSecurity() ? " (lowers security)" : "")
              + (report.isVerified(fix) ? " (verified)" : ""));
    }
    for (Assumption assumption : diagnosis.assumptions()) {
      out.remark(
          "assuming", assumption.statement() + " (see: " + fitted(assumption.settledBy()) + ")");
    }
    diagnosis.needs().forEach(need -> out.remark("to confirm", fitted(need)));
    out.line("");
  }

  private String fitted(Need need) {
    return ShownPlatform.fit(report.snapshot(), need).command();
  }

  /**
   * A finding says more about its line than the parser's problem does. Worst first, as not all may
   * be shown.
   */
  static List<Problem> notDiagnosed(List<Problem> problems, List<Finding> findings) {
    Map<Span, Severity> blamed = new HashMap<>();
    for (Finding finding : findings) {
      finding.diagnosis().evidence().stream()
          .limit(1)
          .forEach(
              line ->
                  blamed.merge(
                      line.span().wholeLine(),
                      finding.severity(),
                      (a, b) -> a.isAtLeast(b) ? a : b));
    }
    return problems.stream()
        .filter(
            problem -> {
              Severity diagnosed = blamed.get(problem.span().wholeLine());
              // A finding does not tell of what cannot be seen on its line.
              return diagnosed == null
                  || problem.span().text().isBlank()
                  || !diagnosed.isAtLeast(problem.severity());
            })
        .sorted(Comparator.comparing(Problem::severity).reversed())
        .toList();
  }

  private void more(int count, int shown, String things) {
    if (count > shown) {
      out.line(
              style.plain(
                  "... and "
                      + (count - shown)
                      + " more "
                      + things
                      + "; the JSON form has them all"))
          .line("");
    }
  }

  /** Failures with the same suspects, such as one name from several programs, are told once. */
  private void unexplained() {
    Collection<Collection<Inquiry>> alike =
        Multimaps.index(report.inquiries(), failure -> failure.proves() + failure.suspects())
            .asMap()
            .values();
    alike.stream().limit(MOST_INQUIRIES).forEach(failures -> inquiry(List.copyOf(failures)));
    more(alike.size(), MOST_INQUIRIES, "unexplained failures");
  }

  private void inquiry(List<Inquiry> alike) {
    Inquiry first = alike.get(0);
    out.heading(
        first.severity(), first.severity() + "[" + Inquiry.ID + "]", first.symptom().note());
    out.lines(
        first.severity(),
        alike.stream()
            .limit(MOST_INQUIRIES)
            .map(it -> it.equals(first) ? new Evidence(it.symptom().span(), "") : it.symptom())
            .toList());
    out.remark("proves", first.proves());
    first.ruledOut().forEach(cleared -> out.remark("ruled out", cleared));
    first.clues().forEach(clue -> out.remark("assuming", clue.note()));
    List<Suspect> suspects = first.suspects();
    if (!suspects.isEmpty()) {
      out.line("  " + style.bold("suspects:"));
    }
    for (int i = 0; i < suspects.size(); i++) {
      Suspect suspect = suspects.get(i);
      out.line(style.plain("    " + (i + 1) + ". " + suspect.message()));
      out.line(
          style.plain("       " + suspect.where() + ": ")
              + style.bold(suspect.command().command()));
    }
    out.line("");
  }

  /** Tells of what was not read. A source that was refused has its own error above. */
  private void inputs() {
    List<InputReading> unread =
        report.snapshot().inputs().stream()
            .filter(input -> input.status() != InputReading.Status.READ)
            .toList();
    for (InputReading input : Iterables.limit(unread, MOST_OF_A_KIND)) {
      String parts = Prose.count(input.passedOver().size(), "part", "parts");
      out.line(
          style.plain(
              input.status() == InputReading.Status.PARTIAL
                  ? "Partly read: " + input.source().name() + " (" + parts + " passed over)"
                  : "Skipped: " + input.source().name()));
    }
    more(unread.size(), MOST_OF_A_KIND, "sources not read in whole");
  }

  private void summary(List<FindingGroup> faults, List<Problem> problems) {
    List<Severity> severities =
        Stream.of(
                faults.stream().map(fault -> fault.first().severity()),
                problems.stream().map(Problem::severity),
                report.crashes().stream().map(crash -> Severity.ERROR))
            .flatMap(Function.identity())
            .toList();
    List<String> counts = new ArrayList<>();
    count(counts, Collections.frequency(severities, Severity.ERROR), "error");
    count(counts, Collections.frequency(severities, Severity.WARNING), "warning");
    count(counts, report.unexplained().size(), "unexplained failure");
    count(
        counts,
        faults.stream().filter(it -> it.first().severity() == Severity.INFO).count(),
        "remark");
    List<Source> read = report.snapshot().sourcesRead();
    String where = read.isEmpty() ? "" : " in " + Prose.list(read);
    boolean allRead =
        report.snapshot().inputs().stream().allMatch(it -> it.status() == InputReading.Status.READ);
    if (!counts.isEmpty()) {
      out.line(style.bold("Found " + Prose.list(counts) + where + "."));
    } else if (report.rulesRun().isEmpty()) {
      out.line(style.bold("Nothing was checked" + where + ": no rule had the input it needs."));
    } else if (!report.silenced().isEmpty()) {
      out.line(style.good("Nothing new" + where + ": " + report.silenced().size() + " silenced."));
    } else {
      noProblems(allRead ? where : " in what was read of " + Prose.list(read));
    }
  }

  /** A rule that could not decide must not pass for one that found nothing. */
  private void noProblems(String where) {
    List<DiagnosisId> open =
        report.unchecked().stream().map(Report.Unchecked::id).distinct().toList();
    String none = "No problems found" + where;
    out.line(
        open.isEmpty()
            ? style.good(none + ".")
            : style.bold(none + ", but " + Prose.list(open) + " could not be ruled out."));
  }

  private static void count(List<String> counts, long number, String noun) {
    if (number > 0) {
      counts.add(Prose.count(number, noun, noun + "s"));
    }
  }

  private void nextCommands() {
    List<NextCommand> commands = report.nextCommands();
    if (!commands.isEmpty()) {
      out.line("To settle more, add the output of:");
    }
    commands.forEach(command -> out.line(style.plain("  " + command)));
  }
}
