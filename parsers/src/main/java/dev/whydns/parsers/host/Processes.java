package dev.whydns.parsers.host;

import dev.whydns.machine.Activity;
import dev.whydns.machine.RunningProcess;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads {@code ps} and {@code pgrep -a}. */
final class Processes {
  private static final Pattern TIME = Pattern.compile("(?:\\d++-)?\\d++[:h]\\d\\d(?::\\d\\d)?");
  private static final int LAST_TIME_COLUMN = 12;

  /** The daemons of the machine itself. A coredns process may as well be a pod's. */
  private static final List<Program> DAEMONS =
      List.of(
          Program.RESOLVED,
          Program.NETWORKD,
          Program.NETWORK_MANAGER,
          Program.DNSMASQ,
          Program.AVAHI);

  private Processes() {}

  static boolean read(Invocation ps) {
    PlaceDraft place = ps.place();
    Set<Program> seen = new HashSet<>();
    boolean understood =
        ps.args().stream()
            .noneMatch(
                word ->
                    word.matches("-?\\w*[opuU]") && word.startsWith("-") && !word.contains("a"));
    for (Span line : ps.output().lines()) {
      List<Word> command = commandOf(line.words(), ps.runs("pgrep"));
      if (command.isEmpty()) {
        continue;
      }
      RunningProcess process = new RunningProcess(command);
      Program.named(process.name().replace(":", ""))
          .ifPresent(
              program -> {
                if (seen.add(program)) {
                  place.forget(
                      RunningProcess.class, earlier -> earlier.name().equals(process.name()));
                }
                if (program != Program.COREDNS) {
                  place.observe(new Activity(program, true, command.get(0).span()));
                }
              });
      place.observe(process);
    }
    boolean listsAll =
        ps.runs("ps")
            && understood
            && ps.args().stream().anyMatch(word -> word.matches("-\\w*[eA]\\w*|-?\\w*a\\w*x\\w*"));
    // A whole listing is long, and people cut it without saying so.
    if (listsAll && !ps.isWhole() && place.kind() == Place.Kind.NODE) {
      DAEMONS.stream()
          .filter(
              daemon ->
                  !seen.contains(daemon)
                      && ps.filter().wouldShow("root 1 0:00 /usr/sbin/" + daemon))
          .filter(daemon -> !ps.filter().wouldShow("root 1 0:00 /usr/sbin/"))
          .forEach(daemon -> place.observe(new Activity(daemon, false, ps.command())));
    }
    return true;
  }

  /** The command follows the last column that holds a time, in every usual layout. */
  private static List<Word> commandOf(List<Word> words, boolean afterId) {
    int start = afterId && !words.isEmpty() ? 1 : words.size();
    for (int i = 0; !afterId && i < Math.min(words.size(), LAST_TIME_COLUMN); i++) {
      start = TIME.matcher(words.get(i).text()).matches() ? i + 1 : start;
    }
    return words.subList(start, words.size()).stream()
        .dropWhile(word -> word.is("\\_") || word.is("|"))
        .toList();
  }
}
