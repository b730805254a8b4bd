package dev.whydns.cli;

import dev.whydns.Checker;
import dev.whydns.diagnosis.Baseline;
import dev.whydns.loader.Project;
import dev.whydns.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = "Finds what is wrong with a configuration.",
    exitCodeListHeading = "Exit status:%n",
    exitCodeList = {
      "0:nothing at or above --fail-on",
      "1:something found",
      "2:bad usage, nothing readable, or a crash"
    })
final class CheckCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin private InputOptions input = new InputOptions();

  @Mixin private PolicyOptions policy = new PolicyOptions();

  @Mixin private ReportOptions output = new ReportOptions();

  @Option(names = "--allow-empty", description = "Pass when the folders hold nothing to check.")
  private boolean allowEmpty;

  @Parameters(
      paramLabel = "PATH",
      arity = "1..*",
      description = "Files, transcripts, folders or archives; - is standard input.")
  private List<String> paths = new ArrayList<>();

  CheckCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Sets the paths of a check that has no options. */
  CheckCommand of(List<String> given) {
    paths = given;
    return this;
  }

  @Override
  public Integer call() {
    Project project = input.project(paths);
    Snapshot snapshot = input.load(paths, terminal, allowEmpty || project.allowsEmpty()).snapshot();
    Checker checker = policy.checker(project);
    if (checker.baseline().version() == 1 && !output.isBaseline()) {
      terminal.complain(
          "a baseline of version 1 can hide a newly broken pod; write it again with --format"
              + " baseline");
    }
    // What the project's baseline accepts must be in the one that replaces it.
    boolean renews = output.isBaseline() && !policy.namesBaseline();
    Checker chosen = renews ? checker.withBaseline(Baseline.empty()) : checker;
    return output.print(chosen.check(snapshot), terminal, project);
  }
}
