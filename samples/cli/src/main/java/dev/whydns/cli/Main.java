package dev.whydns.cli;

import static java.util.stream.Collectors.joining;

import dev.whydns.text.Prose;
import dev.whydns.trace.Client;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The whydns command. */
@Command(
    name = "whydns",
    description = {
      "Tells why a name does not resolve.",
      "If lookups fail on this machine, start with: whydns doctor NAME"
    },
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT)
public final class Main {
  static final int CLEAN = 0;
  static final int FOUND = 1;
  static final int REFUSED = 2;

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(run(arguments, System.in, System.out, System.err, System.getenv()));
  }

  static int run(
      String[] arguments,
      InputStream in,
      PrintStream out,
      PrintStream err,
      Map<String, String> environment) {
    Terminal terminal = Terminal.of(in, out, err, environment);
    CommandLine command =
        new CommandLine(new Main())
            .addSubcommand(new DoctorCommand(terminal))
            .addSubcommand(new CheckCommand(terminal))
            .addSubcommand(new ExplainCommand(terminal))
            .addSubcommand(new FixCommand(terminal))
            .addSubcommand(new CollectCommand(terminal))
            .addSubcommand(new DiffCommand(terminal))
            .addSubcommand(new RulesCommand(terminal))
            .addSubcommand(new LspCommand(in, out))
            .registerConverter(Client.class, Main::client)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setOut(terminal.out())
            .setErr(terminal.err())
            .setColorScheme(
                CommandLine.Help.defaultColorScheme(
                    terminal.coloured() ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF))
            .setParameterExceptionHandler((mistake, given) -> misuse(mistake, terminal))
            .setExecutionExceptionHandler((failure, line, parsed) -> fail(failure, terminal));
    String version =
        "whydns "
            + Objects.requireNonNullElse(
                Main.class.getPackage().getImplementationVersion(), "(unpackaged)");
    command.getCommandSpec().version(version);
    command.getSubcommands().values().forEach(sub -> sub.getCommandSpec().version(version));
    try {
      if (arguments.length == 0) {
        command.usage(terminal.err());
        return REFUSED;
      }
      int status = command.execute(arguments);
      if (terminal.out().checkError()) {
        terminal.complain("the output could not be written in full");
        return REFUSED;
      }
      return status;
    } catch (OutOfMemoryError | StackOverflowError exhausted) {
      return fail(exhausted, terminal);
    } finally {
      terminal.flush();
    }
  }

  private static Client client(String id) {
    return Client.named(id)
        .orElseThrow(
            () ->
                new CommandLine.TypeConversionException(
                    Prose.quote(id)
                        + " is not one of "
                        + Client.all().stream().map(Client::id).collect(joining(", "))));
  }

  private static int misuse(ParameterException mistake, Terminal terminal) {
    terminal.complain(String.valueOf(mistake.getMessage()));
    UnmatchedArgumentException.printSuggestions(mistake, terminal.err());
    terminal
        .err()
        .println("See '" + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return REFUSED;
  }

  private static int fail(Throwable failure, Terminal terminal) {
    if (failure instanceof Refusal refusal) {
      refusal.reasons().forEach(terminal::complain);
    } else if (failure instanceof OutOfMemoryError) {
      terminal.complain(
          "the input needs more memory; raise the limit, as in JAVA_TOOL_OPTIONS=-Xmx4g");
    } else {
      String where =
          Stream.of(failure.getStackTrace()).findFirst().map(frame -> " at " + frame).orElse("");
      terminal.complain("crashed, which is a fault in whydns: " + failure + where);
    }
    return REFUSED;
  }
}
