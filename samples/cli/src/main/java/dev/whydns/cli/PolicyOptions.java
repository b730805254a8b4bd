package dev.whydns.cli;

import dev.whydns.Checker;
import dev.whydns.diagnosis.Baseline;
import dev.whydns.loader.Project;
import dev.whydns.source.Severity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose rules and say what is accepted. */
final class PolicyOptions {
  @Option(
      names = "--only",
      paramLabel = "ID",
      split = ",",
      description = "Report these rules only.")
  private List<String> only = new ArrayList<>();

  @Option(names = "--skip", paramLabel = "ID", split = ",", description = "Leave these rules out.")
  private List<String> skipped = new ArrayList<>();

  @Option(
      names = "--severity",
      paramLabel = "ID=SEVERITY",
      description = "Give a rule's findings this severity.")
  private Map<String, Severity> severities = new LinkedHashMap<>();

  @Option(
      names = "--baseline",
      paramLabel = "FILE",
      description = "Leave out what this file accepts; --format baseline writes one.")
  private @Nullable Path baseline;

  Checker checker() {
    return checker(Project.standard());
  }

  /** Returns the project's checker, as these options narrow and change it. */
  Checker checker(Project project) {
    return Refusal.unlessRejected(() -> configured(project));
  }

  boolean namesBaseline() {
    return baseline != null;
  }

  private Checker configured(Project project) {
    Checker checker = project.checker().without(skipped.toArray(String[]::new));
    if (!only.isEmpty()) {
      checker = checker.only(only.toArray(String[]::new));
    }
    for (Map.Entry<String, Severity> entry : severities.entrySet()) {
      checker = checker.withSeverity(entry.getKey(), entry.getValue());
    }
    return baseline == null ? checker : checker.withBaseline(Baseline.parse(read(baseline)));
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException failure) {
      throw new Refusal("the baseline " + file + " is missing, unreadable or not UTF-8");
    }
  }
}
