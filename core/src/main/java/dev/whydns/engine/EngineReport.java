package dev.whydns.engine;

import dev.whydns.diagnosis.DiagnosisId;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Inquiry;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Rule;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Problem;
import dev.whydns.text.Printable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

record EngineReport(
    Snapshot snapshot,
    List<Finding> findings,
    List<Problem> problems,
    List<Finding> silenced,
    List<DiagnosisId> rulesRun,
    List<Report.Unchecked> unchecked,
    List<OpenFailure> open,
    List<Report.Crash> crashes,
    List<Rule> rules,
    Policy policy,
    Set<Fix> verified)
    implements Report {
  private static final Comparator<Finding> WORST_CAUSE_FIRST =
      Comparator.comparing(
          finding -> finding.causedBy().orElse(finding),
          Comparator.<Finding, Boolean>comparing(cause -> cause.diagnosis().symptoms().isEmpty())
              .thenComparing(Finding::severity, Comparator.reverseOrder()));

  /** Makes one report of those on a snapshot's parts. */
  static Report joining(
      Snapshot whole, List<EngineReport> parts, Collection<? extends Rule> rules, Policy policy) {
    return new EngineReport(
        whole,
        all(parts, Report::findings).sorted(WORST_CAUSE_FIRST).toList(),
        all(parts, Report::problems).toList(),
        all(parts, Report::silenced).toList(),
        all(parts, Report::rulesRun).sorted().toList(),
        all(parts, Report::unchecked).toList(),
        parts.stream().flatMap(part -> part.open.stream()).toList(),
        all(parts, Report::crashes).toList(),
        List.copyOf(rules),
        policy,
        Set.of());
  }

  private static <T> Stream<T> all(List<EngineReport> parts, Function<Report, List<T>> items) {
    return parts.stream().flatMap(part -> items.apply(part).stream()).distinct();
  }

  EngineReport withVerified(Set<Fix> fixes) {
    return new EngineReport(
        snapshot,
        findings,
        problems,
        silenced,
        rulesRun,
        unchecked,
        open,
        crashes,
        rules,
        policy,
        Set.copyOf(fixes));
  }

  @Override
  public List<Report.Unexplained> unexplained() {
    return open.stream().map(OpenFailure::unexplained).toList();
  }

  @Override
  public List<Inquiry> inquiries() {
    return List.copyOf(open);
  }

  @Override
  public boolean isVerified(Fix fix) {
    return verified.contains(fix);
  }

  @Override
  public String toString() {
    List<String> lines = new ArrayList<>();
    findings.forEach(finding -> lines.add(finding.toString()));
    problems().forEach(problem -> lines.add(problem.toString()));
    open.forEach(failure -> lines.add(failure.toString()));
    crashes.forEach(
        crash -> lines.add(Printable.of("rule " + crash.id() + " crashed: " + crash.cause())));
    return lines.isEmpty() ? "no findings in " + snapshot : String.join("\n", lines);
  }
}
