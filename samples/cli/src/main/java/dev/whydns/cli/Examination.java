package dev.whydns.cli;

import static java.util.stream.Collectors.toSet;

import dev.whydns.Checker;
import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Certainty;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Suspect;
import dev.whydns.loader.CollectScript;
import dev.whydns.machine.CommandRun;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import dev.whydns.symptom.SeenLookup;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Collects, then checks and asks in turn, until the cause is known or nothing is left to ask. */
final class Examination {
  /** A far side that keeps naming new addresses must not keep this going. */
  private static final int MOST_ROUNDS = 8;

  private static final Pattern ENTERING =
      Pattern.compile("^(?:kubectl -n \\S+ exec \\S+ --|(?:docker|podman) exec \\S+) ");

  /** Run where the lookup failed, these would answer for the wrong machine. */
  private static final Set<String> ELSEWHERE =
      Set.of("on the container's host", "on the pod's node");

  private static final Set<String> MANAGERS = Set.of("kubectl", "docker", "podman");

  private static final ReadOnlyCommands WITHOUT_LOOKUPS = new ReadOnlyCommands(List.of(), Set.of());

  private final WayIn wayIn;
  private final Optional<WayIn> toHost;
  private final List<String> names;
  private final Terminal terminal;
  private final Set<List<String>> tried = new HashSet<>();
  private final Set<List<String>> triedOnHost = new HashSet<>();
  private final StringBuilder printedHere = new StringBuilder();
  private final StringBuilder printedOnHost = new StringBuilder();
  private final StringBuilder printedThere = new StringBuilder();

  /** Starts on one place, and on the machine that runs it if there is a way to that. */
  Examination(WayIn wayIn, Optional<WayIn> toHost, List<String> names, Terminal terminal) {
    this.wayIn = wayIn;
    this.toHost = toHost;
    this.names = names;
    this.terminal = terminal;
  }

  /** Returns the last report, whose evidence cites the transcript by the given title. */
  Report run(Checker checker, String title) {
    collect();
    Report report = check(checker, title);
    ReadOnlyCommands allowed = new ReadOnlyCommands(names, serversAsked(report.snapshot()));
    for (int round = 0; round < MOST_ROUNDS && !showsCause(report); round++) {
      List<List<String>> commands = untried(wanted(report), allowed, tried);
      List<List<String>> forHost =
          toHost.isEmpty()
              ? List.of()
              : untried(plain(ofHost(report)), WITHOUT_LOOKUPS, triedOnHost);
      if (commands.isEmpty() && forHost.isEmpty()) {
        break;
      }
      ask(commands);
      if (!forHost.isEmpty()) {
        forHost.forEach(
            command -> terminal.complain("running on the host " + String.join(" ", command)));
        printedOnHost.append(
            toHost.orElseThrow().run(CollectScript.continuingWith(forHost), terminal));
      }
      report = check(checker, title);
    }
    return report;
  }

  /** What ran here comes first, as the rest may be inside a pod that is never left. */
  String transcript() {
    String entry =
        toHost
            .flatMap(any -> wayIn.entryToContainer())
            .map(command -> "$ " + command + "\n")
            .orElse("");
    return printedHere.toString() + printedOnHost + entry + printedThere;
  }

  /** Says what another run could add. */
  List<String> gaps(Report report) {
    List<String> gaps = new ArrayList<>();
    if (printedThere.indexOf("user@") == 0) {
      gaps.add(
          "root would add the firewall's rules, who owns each socket, the servers' logs and the"
              + " files that only root reads; on a machine, try --via '%s'"
                  .formatted((wayIn.command() + " sudo").strip()));
    }
    if (printedOnHost.indexOf("user@") == 0) {
      gaps.add(
          "root would add the host's firewall; try --host-via '%s'"
              .formatted((toHost.orElseThrow().command() + " sudo").strip()));
    }
    if (names.isEmpty()) {
      gaps.add("no lookup was made; give a NAME that fails to have it tried");
    } else if (report.snapshot().places().stream()
        .allMatch(place -> place.all(SeenLookup.class).isEmpty())) {
      gaps.add("no lookup could be made, as that takes getent, nslookup or dig");
    }
    return gaps;
  }

  private void collect() {
    String script = Refusal.unlessRejected(() -> CollectScript.lookingUp(names));
    printedThere.append(collect(wayIn, script, "collecting"));
    // The names are those of the container, and its host's servers may be others.
    toHost.ifPresent(
        host ->
            printedOnHost.append(
                collect(host, CollectScript.lookingUp(List.of()), "collecting on the host")));
  }

  private String collect(WayIn way, String script, String progress) {
    terminal.complain(progress + (way.equals(WayIn.HERE) ? "" : " through " + way));
    String printed = way.run(script, terminal);
    if (printed.isBlank()) {
      throw new Refusal(
          way + " printed nothing; it must pass standard input on, as exec does with -i");
    }
    return printed;
  }

  private Report check(Checker checker, String title) {
    Snapshot snapshot = WhyDns.snapshot().add(Source.of(title, transcript())).build();
    if (snapshot.sourcesRead().isEmpty()) {
      throw new Refusal(wayIn + " printed no transcript");
    }
    return checker.check(snapshot);
  }

  /** Returns the commands that are allowed and new, and notes them as tried. */
  private static List<List<String>> untried(
      List<String> wanted, ReadOnlyCommands allowed, Set<List<String>> tried) {
    List<List<String>> commands = new ArrayList<>();
    for (String command : wanted) {
      allowed.select(command).filter(tried::add).ifPresent(commands::add);
    }
    return commands;
  }

  private void ask(List<List<String>> commands) {
    List<List<String>> here = new ArrayList<>();
    List<List<String>> there = new ArrayList<>();
    for (List<String> command : commands) {
      terminal.complain("running " + String.join(" ", command));
      (wayIn.isThrough(command.get(0)) ? here : there).add(command);
    }
    if (!here.isEmpty()) {
      printedHere.append(WayIn.HERE.run(CollectScript.continuingWith(here), terminal));
    }
    if (!there.isEmpty()) {
      printedThere.append(wayIn.run(CollectScript.continuingWith(there), terminal));
    }
  }

  private static boolean showsCause(Report report) {
    return report.unexplained().isEmpty()
        && report.findings().stream()
            .limit(1)
            .anyMatch(
                first ->
                    first.certainty() != Certainty.LIKELY
                        && !first.diagnosis().symptoms().isEmpty());
  }

  /** The report shows only its best commands, and those may all be ones for a person to run. */
  private static List<String> wanted(Report report) {
    List<Need> needs = new ArrayList<>();
    report.nextCommands().forEach(next -> needs.add(next.need()));
    report.unexplained().forEach(failure -> needs.addAll(failure.needs()));
    needs.removeAll(ofHost(report));
    return plain(needs);
  }

  private static List<Need> ofHost(Report report) {
    return report.inquiries().stream()
        .flatMap(failure -> failure.suspects().stream())
        .filter(suspect -> ELSEWHERE.contains(suspect.where()))
        .map(Suspect::command)
        .filter(need -> !MANAGERS.contains(need.command().split(" ", 2)[0]))
        .toList();
  }

  private static List<String> plain(List<Need> needs) {
    return needs.stream()
        .flatMap(need -> List.of(need.command().split("; ", -1)).stream())
        .map(command -> ENTERING.matcher(command).replaceFirst(""))
        .toList();
  }

  /** The collecting script asks the configured servers, and no others. */
  private static Set<IpAddress> serversAsked(Snapshot snapshot) {
    return snapshot.shared(CommandRun.class).stream()
        .map(CommandRun::argv)
        .filter(argv -> argv.size() > 1 && argv.get(0).equals("dig") && argv.get(1).startsWith("@"))
        .flatMap(argv -> IpAddress.parse(argv.get(1).substring(1)).stream())
        .collect(toSet());
  }
}
