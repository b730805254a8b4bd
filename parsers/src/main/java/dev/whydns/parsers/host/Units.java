package dev.whydns.parsers.host;

import dev.whydns.machine.Activity;
import dev.whydns.machine.RunningProcess;
import dev.whydns.machine.SocketTable;
import dev.whydns.parsers.draft.Arguments;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.snapshot.Program;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code systemctl} and {@code service}. */
final class Units {
  private static final Pattern HEADING =
      Pattern.compile("(?:[●○×*↻] )?([\\w@.-]+)\\.service(?: - |$)");
  private static final Pattern STATE = Pattern.compile("\\s*+Active: (\\w++)");
  private static final Pattern UNKNOWN_UNIT =
      Pattern.compile("Unit ([\\w@.-]+)\\.service could not be found");
  private static final Pattern LISTED =
      Pattern.compile("[●\\s]*+([\\w@.-]+)\\.service ++loaded ++(\\w++) ");
  private static final Pattern PROCESS = Pattern.compile("\\s++(?:[├└]─|[|`]-) *+\\d++ (?=/|\\w)");
  private static final Pattern UNIT_FILE = Pattern.compile("(?m)^# (/(?:etc|usr|lib|run)/\\S++)$");
  private static final Pattern REFUSED =
      Pattern.compile("Access denied|authentication required|not been booted|not found|not loaded");
  private static final Map<String, Boolean> RUNS =
      Map.of(
          "active", true, "reloading", true, "inactive", false, "failed", false, "unknown", false);

  /** Units that are not modelled, but whose restart rewrites files or rules that are. */
  private static final Set<String> BEARING =
      Set.of(
          "docker",
          "containerd",
          "crio",
          "k3s",
          "firewalld",
          "ufw",
          "iptables",
          "nftables",
          "netfilter-persistent",
          "network",
          "networking",
          "resolvconf",
          "nscd");

  private Units() {}

  static boolean readSystemctl(Invocation systemctl, SnapshotDraft snapshot) {
    Arguments arguments =
        systemctl.arguments("-n", "-o", "-p", "-t", "--type", "--state", "--lines");
    List<String> operands = arguments.operands();
    return read(
        arguments.operand(0),
        operands.subList(Math.min(1, operands.size()), operands.size()),
        systemctl,
        snapshot);
  }

  static boolean readService(Invocation service, SnapshotDraft snapshot) {
    Arguments arguments = service.arguments();
    return read(arguments.operand(1), List.of(arguments.operand(0)), service, snapshot);
  }

  private static boolean read(
      String verb, List<String> units, Invocation invocation, SnapshotDraft snapshot) {
    boolean now = invocation.args().contains("--now");
    switch (verb) {
      case "is-active" -> readStates(units, invocation);
      case "status", "list-units", "" -> snapshot.readText(invocation.output(), invocation.place());
      case "cat" -> readUnitFiles(invocation, snapshot);
      case "start", "restart", "reload" -> change(units, true, invocation);
      case "stop", "kill" -> change(units, false, invocation);
      case "enable", "disable", "mask" ->
          change(now ? units : List.of(), verb.equals("enable"), invocation);
      case "is-enabled" -> readMasks(units, invocation);
      default -> {
        return verb.equals("daemon-reload");
      }
    }
    return true;
  }

  private static void readStates(List<String> units, Invocation invocation) {
    List<Word> states = invocation.output().whole().words();
    for (int i = 0; i < units.size() && invocation.isWhole() && i < states.size(); i++) {
      record(units.get(i), states.get(i).text(), states.get(i).span(), invocation.place());
    }
  }

  /** A masked unit cannot start, though one that was seen running goes on. */
  private static void readMasks(List<String> units, Invocation invocation) {
    List<Word> states = invocation.output().whole().words();
    if (units.size() == 1
        && states.size() == 1
        && states.get(0).is("masked")
        && Program.named(units.get(0))
            .filter(program -> Activity.of(invocation.place().view(), program).isUnknown())
            .isPresent()) {
      record(units.get(0), "inactive", states.get(0).span(), invocation.place());
    }
  }

  /** Reads the blocks of {@code systemctl status}, and tells whether there was any. */
  static boolean readStatus(Source output, PlaceDraft place) {
    if (!output.text().contains(".service")) {
      return false;
    }
    String unit = "";
    boolean read = false;
    for (Span line : output.lines()) {
      String text = line.text();
      Matcher heading = HEADING.matcher(text);
      Matcher state = STATE.matcher(text);
      Matcher unknown = UNKNOWN_UNIT.matcher(text);
      Matcher listed = LISTED.matcher(text);
      Matcher process = PROCESS.matcher(text);
      if (heading.lookingAt()) {
        unit = heading.group(1);
      } else if (state.lookingAt()) {
        read |=
            record(
                unit,
                text.contains("auto-restart") ? "failed" : state.group(1),
                line.trim(),
                place);
        unit = "";
      } else if (unknown.lookingAt()) {
        read |= record(unknown.group(1), "inactive", line, place);
      } else if (listed.lookingAt()) {
        read |= record(listed.group(1), listed.group(2), line.trim(), place);
      } else if (process.lookingAt()) {
        place.observe(new RunningProcess(line.part(process.end(), line.length()).words()));
      }
    }
    return read;
  }

  /** {@code systemctl status x | grep Active} shows the state without its heading. */
  static void readFilteredStatus(Invocation systemctl) {
    List<String> operands = systemctl.arguments().operands();
    if (!systemctl.isWhole() && operands.size() == 2 && operands.get(0).equals("status")) {
      for (Span line : systemctl.output().lines()) {
        Matcher state = STATE.matcher(line.text());
        if (state.lookingAt()) {
          record(operands.get(1), state.group(1), line.trim(), systemctl.place());
        }
      }
    }
  }

  private static boolean record(String unit, String state, Span span, PlaceDraft place) {
    Optional<Program> program = Program.named(unit);
    Boolean running = RUNS.get(state);
    if (program.isEmpty() || running == null) {
      return false;
    }
    Activity now = new Activity(program.get(), running, span);
    boolean differs =
        place
            .observation(now.subject(), Activity.class)
            .filter(before -> before.running() != now.running())
            .isPresent();
    if (differs && program.get() == Program.OTHER_DNS_SERVER && !running) {
      // One of several servers being stopped says nothing of the one that was seen to run.
      return true;
    }
    if (differs) {
      forgetRunningState(program.get(), place);
    }
    place.observe(now);
    return true;
  }

  private static void change(List<String> units, boolean starts, Invocation invocation) {
    String said = invocation.output().text();
    if (REFUSED.matcher(said).find()) {
      return;
    }
    for (String unit : units) {
      Program.named(unit)
          .ifPresent(
              program -> {
                forgetRunningState(program, invocation.place());
                invocation
                    .place()
                    .observe(
                        new Activity(
                            program, starts && !said.contains("failed"), invocation.command()));
              });
      if (BEARING.contains(unit.replace(".service", ""))) {
        invocation.place().changed();
      }
    }
  }

  /** The sockets of other programs stay, but the table no longer proves that a port is free. */
  private static void forgetRunningState(Program program, PlaceDraft place) {
    place.changed();
    place.forget(
        RunningProcess.class,
        process -> Program.named(process.name()).equals(Optional.of(program)));
    place
        .latest(SocketTable.class)
        .ifPresent(
            table ->
                place.observe(
                    new SocketTable(
                        table.listeners().stream()
                            .filter(
                                socket ->
                                    socket.process().isPresent()
                                        && !socket.program().equals(Optional.of(program)))
                            .toList(),
                        Set.of(),
                        table.span())));
  }

  private static void readUnitFiles(Invocation cat, SnapshotDraft snapshot) {
    Source output = cat.output();
    List<MatchResult> names = UNIT_FILE.matcher(output.text()).results().toList();
    for (int i = 0; i < names.size(); i++) {
      int end = i + 1 < names.size() ? names.get(i + 1).start() : output.text().length();
      Source text =
          output
              .nested(output.name())
              .filteredBy(output::wouldShow)
              .copy(Math.min(names.get(i).end() + 1, end), end)
              .build();
      snapshot.readFile(text, FilePath.of(names.get(i).group(1)), cat.place());
    }
  }
}
