package dev.whydns.junit;

import static dev.whydns.assertions.WhyDnsAssertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.whydns.Checker;
import dev.whydns.diagnosis.DiagnosisId;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Rule;
import dev.whydns.loader.Loader;
import dev.whydns.loader.Project;
import dev.whydns.render.TextRenderer;
import dev.whydns.source.Severity;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.platform.commons.support.ReflectionSupport;

/** What a {@link DnsConfig} names, read and checked. */
public final class CheckedConfig {
  private final Project project;
  private final Checker checker;
  private final List<String> mustRun;
  private final Report report;

  CheckedConfig(DnsConfig config) {
    if (config.value().length == 0) {
      throw new IllegalArgumentException("@DnsConfig names no file or folder");
    }
    project = Project.around(Path.of(config.value()[0]));
    Checker all = project.checker();
    for (Class<? extends Rule> own : config.rules()) {
      all = all.with(ReflectionSupport.newInstance(own));
    }
    checker = all;
    mustRun = List.of(config.mustRun());
    for (String id : mustRun) {
      if (checker.only(id).rules().isEmpty()) {
        throw new IllegalArgumentException(id + " must run, but the project file leaves it out");
      }
    }
    Loader loader = project.loader();
    Stream.of(config.value()).map(Path::of).forEach(loader::add);
    if (config.complete()) {
      loader.builder().complete();
    }
    report = checker.check(loader.builder().build());
  }

  public Report report() {
    return report;
  }

  Stream<DynamicTest> tests() {
    List<DiagnosisId> ids = checker.rules().stream().map(Rule::id).sorted().toList();
    return Stream.concat(
        Stream.of(dynamicTest("input", () -> judgeInput(ids))),
        ids.stream().map(id -> dynamicTest(id.text(), () -> judge(id))));
  }

  /** Takes all that no rule's own test would fail on. */
  private void judgeInput(List<DiagnosisId> rules) {
    List<Object> faults = new ArrayList<>();
    report.problems().stream().filter(it -> fails(it.severity())).forEach(faults::add);
    report.inquiries().stream()
        .filter(failure -> fails(failure.severity()))
        .forEach(failure -> faults.add("nothing explains " + failure.symptom()));
    report.findings().stream()
        .filter(finding -> !rules.contains(finding.id()) && fails(finding.severity()))
        .forEach(faults::add);
    if (report.rulesRun().isEmpty() && !project.allowsEmpty()) {
      faults.add("no rule had the input that it needs");
    }
    if (!faults.isEmpty()) {
      TextRenderer text = TextRenderer.plain();
      fail(text.line(faults.get(0).toString()) + "\n" + text.render(report));
    }
  }

  private void judge(DiagnosisId id) {
    for (Report.Crash crash : report.crashes()) {
      if (crash.id().equals(id)) {
        fail("the rule " + id + " crashed: " + crash.cause(), crash.cause());
      }
    }
    List<Finding> found = report.findings().stream().filter(it -> it.id().equals(id)).toList();
    if (found.stream().anyMatch(finding -> fails(finding.severity()))) {
      assertThat(report).hasNo(id.text());
    }
    if (mustRun.contains(id.text())) {
      assertThat(report).hasRun(id.text());
    }
    // A pass would say that the rule looked, and found nothing.
    if (!found.isEmpty()) {
      abort("below the severity that fails: " + found.get(0));
    }
    if (!report.rulesRun().contains(id)) {
      abort(
          report.unchecked().stream()
              .filter(item -> item.id().equals(id))
              .map(item -> "it needs the output of " + item.needs())
              .findFirst()
              .orElse("the input holds nothing that it is about"));
    }
  }

  private boolean fails(Severity severity) {
    return severity.isAtLeast(project.failOn());
  }
}
