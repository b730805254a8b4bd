package dev.whydns.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.TopicalRule;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import java.util.List;

/** Checks inline text with every rule, and fails if one crashes. */
public final class Checks {
  private Checks() {}

  public static Report check(String transcript) {
    return check("paste.txt", transcript);
  }

  public static Report check(String name, String text) {
    return check(WhyDns.read(Source.of(name, text)));
  }

  public static Report check(Snapshot snapshot) {
    Report report = WhyDns.check(snapshot);
    report
        .crashes()
        .forEach(
            crash -> {
              throw new AssertionError(crash.id() + " crashed", crash.cause());
            });
    assertTopicsCoverFindings(snapshot);
    return report;
  }

  /** A built-in rule does not run without its topic, so it must have nothing to find there. */
  private static void assertTopicsCoverFindings(Snapshot snapshot) {
    Rule skipped =
        Rule.of(
            "skipped-rules",
            context ->
                WhyDns.rules().stream()
                    .filter(
                        rule -> rule instanceof TopicalRule && !rule.appliesTo(context.snapshot()))
                    .flatMap(
                        rule ->
                            ((TopicalRule) rule)
                                .search().apply(context).stream()
                                    .map(
                                        found ->
                                            Diagnosis.error(rule.id() + ": " + found.message())
                                                .build())));
    Report report = WhyDns.check(snapshot, List.of(skipped));
    assertThat(report.crashes()).isEmpty();
    assertThat(report.findings())
        .as("what rules find though their topic is not shown")
        .noneMatch(finding -> finding.id().equals(skipped.id()));
  }

  public static Snapshot snapshot(String transcript) {
    return WhyDns.read(Source.of("paste.txt", transcript));
  }

  /** Returns the ids of the errors and warnings, in rank order. */
  public static List<String> alarms(Report report) {
    return report.findings().stream()
        .filter(finding -> finding.severity().isAtLeast(Severity.WARNING))
        .map(finding -> finding.id().toString())
        .toList();
  }

  /** Returns the one finding of a type. */
  public static Finding only(Class<? extends Diagnosis> type, Report report) {
    List<Finding> found =
        report.findings().stream().filter(finding -> type.isInstance(finding.diagnosis())).toList();
    assertThat(found).as("%s among:%n%s", type.getSimpleName(), report).hasSize(1);
    return found.get(0);
  }

  public static String blamedLine(Finding finding) {
    return finding.diagnosis().evidence().get(0).span().wholeLine().text().strip();
  }
}
