package dev.whydns.cli;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Report;
import dev.whydns.machine.PastedSession;
import dev.whydns.net.IpAddress;
import dev.whydns.text.Printable;
import dev.whydns.text.Prose;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "fix",
    description =
        "Prints the verified fixes as a unified diff, and on standard error what is left to do.",
    exitCodeListHeading = "Exit status:%n",
    exitCodeList = {
      "0:nothing is left to write, and no error remains",
      "1:there is a diff to apply, or an error remains",
      "2:bad usage, nothing readable, a file that cannot be written, or a crash"
    })
final class FixCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin private InputOptions input = new InputOptions();
  @Mixin private PolicyOptions policy = new PolicyOptions();

  @Option(names = "--write", description = "Change the files as the diff shows.")
  private boolean write;

  @Option(
      names = "--value",
      paramLabel = "ID=ADDRESS",
      description = "The address that the fix for this diagnosis asks for.")
  private Map<String, String> values = new LinkedHashMap<>();

  @Parameters(paramLabel = "PATH", arity = "1..*", description = "The input, as for check.")
  private List<String> paths = new ArrayList<>();

  FixCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    values.forEach(
        (id, address) ->
            Refusal.unlessRejected(
                () -> List.of(WhyDns.checker().only(id), IpAddress.of(address))));
    InputOptions.Loaded loaded = input.load(paths, terminal);
    Report report = policy.checker(input.project(paths)).check(loaded.snapshot());
    if (!report.crashes().isEmpty()) {
      throw new Refusal(
          "the rule " + report.crashes().get(0).id() + " crashed, so no fix can be verified");
    }
    Repair repair = Repair.of(report, values);
    repair
        .texts()
        .forEach(
            (source, text) ->
                terminal
                    .out()
                    .print(
                        UnifiedDiff.of(
                            loaded
                                .loader()
                                .fileOf(source)
                                .map(Path::toString)
                                .orElse(source.name()),
                            source.text(),
                            text)));
    terminal.out().flush();
    repair.notes().forEach(note -> terminal.err().println(Printable.of(note)));
    if (write) {
      FileRewriter.rewrite(changesOnDisk(repair, loaded));
    }
    terminal.err().println(summary(repair));
    return repair.after().hasErrors() || (!write && !repair.texts().isEmpty())
        ? Main.FOUND
        : Main.CLEAN;
  }

  private static List<FileRewriter.Change> changesOnDisk(
      Repair repair, InputOptions.Loaded loaded) {
    List<FileRewriter.Change> changes = new ArrayList<>();
    repair
        .texts()
        .forEach(
            (source, text) -> {
              Path file =
                  loaded
                      .loader()
                      .fileOf(source)
                      .orElseThrow(
                          () ->
                              new Refusal(
                                  "nothing was written: " + source + " is not a file on disk"));
              if (loaded
                  .snapshot()
                  .shared(PastedSession.class)
                  .contains(new PastedSession(source))) {
                throw new Refusal(
                    "nothing was written: "
                        + source
                        + " is a transcript; make the change in the files that it shows");
              }
              changes.add(new FileRewriter.Change(file, source.text(), text));
            });
    return changes;
  }

  private String summary(Repair repair) {
    String files = Prose.count(repair.texts().size(), "file", "files");
    if (repair.texts().isEmpty()) {
      return repair.notes().isEmpty()
          ? "Nothing to fix."
          : "No fix can be applied as a change of text.";
    }
    return write
        ? "Changed " + files + "."
        : "Nothing was written; --write would change " + files + ".";
  }
}
