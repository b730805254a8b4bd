package dev.whydns.cli;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Diff;
import dev.whydns.render.JsonRenderer;
import dev.whydns.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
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
      "0:no change in behaviour",
      "1:some change",
      "2:bad usage, nothing readable, or a crash"
    })
final class DiffCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON
  }

  private final Terminal terminal;

  @Mixin private InputOptions input = new InputOptions();

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  private Format format = Format.TEXT;

  @Option(
      names = "--with",
      paramLabel = "PATH",
      description = "An input that is the same on both sides.")
  private List<String> common = new ArrayList<>();

  @Parameters(index = "0", paramLabel = "BEFORE", description = "The earlier input, as for check.")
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
    Diff diff = WhyDns.diff(read(before), read(after));
    switch (format) {
      case TEXT -> terminal.out().print(terminal.renderer().render(diff));
      case JSON -> terminal.out().print(JsonRenderer.create().render(diff));
    }
    return diff.isEmpty() ? Main.CLEAN : Main.FOUND;
  }

  private Snapshot read(String path) {
    return input.read(Stream.concat(Stream.of(path), common.stream()).toList(), terminal);
  }
}
