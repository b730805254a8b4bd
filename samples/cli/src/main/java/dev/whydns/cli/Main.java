package dev.whydns.cli;

import static java.util.stream.Collectors.joining;

import dev.whydns.text.Prose;
import dev.whydns.trace.Client;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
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
    if (arguments.length > 1 && List.of("check", "explain", "fix", "diff").contains(arguments[0])) {
      HeadStart.begin(arguments[arguments.length - 1]);
    }
    System.exit(run(arguments, System.in, System.out, System.err, System.getenv()));
  }

  static int run(
      String[] arguments,
      InputStream in,
      PrintStream out,
      PrintStream err,
      Map<String, String> environment) {
    Terminal terminal = Terminal.of(in, out, err, environment);
    try {
      int status = execute(arguments, terminal, in, out);
      if (terminal.out().checkError()) {
        terminal.complain("the output could not be written in full");
        return REFUSED;
      }
      return status;
    } catch (RuntimeException | VirtualMachineError | LinkageError failure) {
      return fail(failure, terminal);
    } finally {
      terminal.flush();
    }
  }

  /** To set picocli up takes longer than a small check, so only what the arguments need is. */
  private static int execute(
      String[] arguments, Terminal terminal, InputStream in, PrintStream out) {
    List<String> words = List.of(arguments);
    String verb = words.isEmpty() ? "" : words.get(0);
    if (verb.equals("check")
        && words.size() > 1
        && words.stream().noneMatch(word -> word.startsWith("-"))) {
      return new CheckCommand(terminal).of(words.subList(1, words.size())).call();
    }
    Map<String, Object> commands = new LinkedHashMap<>();
    commands.put("doctor", new DoctorCommand(terminal));
    commands.put("check", new CheckCommand(terminal));
    commands.put("explain", new ExplainCommand(terminal));
    commands.put("fix", new FixCommand(terminal));
    commands.put("collect", new CollectCommand(terminal));
    commands.put("diff", new DiffCommand(terminal));
    commands.put("rules", new RulesCommand(terminal));
    commands.put("lsp", new LspCommand(in, out));
    if (commands.containsKey(verb)) {
      commands.keySet().retainAll(List.of(verb));
    }
    CommandLine parser = parserOf(commands.values(), terminal);
    if (words.isEmpty()) {
      parser.usage(terminal.err());
      return REFUSED;
    }
    return parser.execute(arguments);
  }

  private static CommandLine parserOf(Collection<Object> commands, Terminal terminal) {
    CommandLine command = new CommandLine(new Main());
    commands.forEach(command::addSubcommand);
    command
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
    return command;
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
