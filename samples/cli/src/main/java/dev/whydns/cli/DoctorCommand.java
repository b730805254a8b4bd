package dev.whydns.cli;

import dev.whydns.Checker;
import dev.whydns.diagnosis.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "doctor",
    description = {
      "Finds the cause on a machine or in a container, with read-only commands.",
      "  whydns doctor db.prod --via 'kubectl exec -i web --'"
    },
    exitCodeListHeading = "Exit status:%n",
    exitCodeList = {
      "0:nothing at or above --fail-on",
      "1:something found",
      "2:bad usage, no way in, or a crash"
    })
final class DoctorCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin private PolicyOptions policy = new PolicyOptions();

  @Mixin private ReportOptions output = new ReportOptions();

  @Option(
      names = "--via",
      paramLabel = "COMMAND",
      description =
          "Reach the machine by putting this before sh, such as 'ssh node', 'docker exec -i app'"
              + " or 'sudo'.")
  private String via = "";

  @Option(
      names = "--host-via",
      paramLabel = "COMMAND",
      description =
          "Also collect on the machine that runs the container or pod, through such a command as"
              + " 'sudo' or 'ssh node'.")
  private @Nullable String hostVia;

  @Option(
      names = "--save",
      paramLabel = "FILE",
      description = "Write the transcript to this file, for a ticket or for check.")
  private @Nullable Path saved;

  @Parameters(
      paramLabel = "NAME",
      description = "Names to look up. Without any, no lookup is made.")
  private List<String> names = new ArrayList<>();

  DoctorCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Checker checker = policy.checker();
    String title = saved == null ? "transcript" : saved.toString();
    WayIn wayIn = new WayIn(via);
    Optional<WayIn> toHost =
        Optional.ofNullable(hostVia)
            .map(WayIn::new)
            .or(
                () ->
                    wayIn.leadsToOwnContainer(terminal)
                        ? Optional.of(WayIn.HERE)
                        : Optional.empty());
    Examination examination = new Examination(wayIn, toHost, names, terminal);
    Report report = examination.run(checker, title);
    int status = output.print(report, terminal);
    terminal.flush();
    examination.gaps(report).forEach(terminal::complain);
    if (saved != null) {
      save(saved, examination.transcript());
    }
    return status;
  }

  private static void save(Path file, String transcript) {
    try {
      Files.writeString(file, transcript);
    } catch (IOException failure) {
      throw new Refusal("the transcript cannot be written to " + file);
    }
  }
}
