package dev.whydns.cli;

import dev.whydns.diagnosis.Diff;
import dev.whydns.render.JsonRenderer;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Severity;
import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description = "Tells what a change of configuration changes in behaviour.",
    exitCodeListHeading = "Exit status:%n",
    exitCodeList = {
      "0:no such change in behaviour",
      "1:some change, or one that --fail-on names",
      "2:bad usage, nothing readable, or a crash"
    })
final class DiffCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON
  }

  enum Threshold {
    CHANGE,
    MAY_BREAK,
    BREAKS;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  private final Terminal terminal;

  @Mixin private InputOptions input = new InputOptions();

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  private Format format = Format.TEXT;

  @Option(
      names = "--fail-on",
      paramLabel = "EFFECT",
      description =
          "change (the default), may-break, or breaks: a lookup that fails now, or a new error.")
  private Threshold failOn = Threshold.CHANGE;

  @Option(
      names = "--with",
      paramLabel = "PATH",
      description = "An input that is the same on both sides.")
  private List<String> common = new ArrayList<>();

  @Parameters(
      index = "0",
      paramLabel = "BEFORE",
      description = "The earlier input: a PATH as for check, or git's REVISION or REVISION:PATH.")
  private String before = "";

  @Parameters(index = "1", paramLabel = "AFTER", description = "The later input.")
  private String after = "";

  DiffCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (common.contains("-") || (before.equals("-") && after.equals("-"))) {
      throw new Refusal("standard input can be read for one side only");
    }
    Diff diff =
        input.project(List.of(after)).checker().diff(read(before, after), read(after, before));
    switch (format) {
      case TEXT -> terminal.out().print(terminal.renderer().render(diff));
      case JSON -> terminal.out().print(JsonRenderer.create().render(diff));
    }
    return fails(diff) ? Main.FOUND : Main.CLEAN;
  }

  private boolean fails(Diff diff) {
    if (failOn == Threshold.CHANGE) {
      return !diff.isEmpty();
    }
    Diff.Effect mildest = failOn == Threshold.BREAKS ? Diff.Effect.BREAKS : Diff.Effect.MAY_BREAK;
    Severity least = failOn == Threshold.BREAKS ? Severity.ERROR : Severity.WARNING;
    return diff.changes().stream().anyMatch(change -> change.effect().compareTo(mildest) <= 0)
        || diff.came().stream().anyMatch(finding -> finding.severity().isAtLeast(least))
        || diff.newProblems().stream().anyMatch(problem -> problem.severity().isAtLeast(least));
  }

  /** A bare revision stands for the file or folder that the other side names, as it was then. */
  private Snapshot read(String side, String other) {
    if (side.isEmpty() || side.equals("-") || new File(side).exists()) {
      List<String> paths = Stream.concat(Stream.of(side), common.stream()).toList();
      return input.load(paths, terminal, input.project(paths).allowsEmpty()).snapshot();
    }
    File like = new File(other);
    boolean bare = !side.contains(":") && like.exists();
    String folder =
        !bare
            ? "."
            : like.isDirectory() ? other : Objects.requireNonNullElse(like.getParent(), ".");
    String spec = bare && like.isFile() ? side + ":./" + like.getName() : side;
    try (GitRevision revision =
        GitRevision.of(spec, Path.of(folder))
            .orElseThrow(() -> new Refusal(side + " does not exist, as a path or in git"))) {
      return input.read(revision, common, terminal);
    } catch (IOException | InvalidPathException failure) {
      throw new Refusal(side + " cannot be read from git: " + failure.getMessage());
    }
  }
}
