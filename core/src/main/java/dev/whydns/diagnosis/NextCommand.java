package dev.whydns.diagnosis;

import dev.whydns.kubernetes.ShownPlatform;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.text.Prose;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A command that is worth running, and what its output would settle. */
public final class NextCommand {
  private static final int MOST = 4;

  /** A fault that is suspected counts for more than idle rules, and a failure for more still. */
  private static final double OF_A_SUSPICION = 10;

  private static final double OF_A_FAILURE = 100;

  private final Need need;
  private final Set<String> settles = new LinkedHashSet<>();
  private double worth;

  private NextCommand(Need need) {
    this.need = need;
  }

  static List<NextCommand> bestFor(Report report) {
    Map<Need, NextCommand> commands = new HashMap<>();
    for (Finding finding : report.findings()) {
      Diagnosis diagnosis = finding.diagnosis();
      Stream<Need> guesses =
          diagnosis.assumptions().stream().filter(Assumption::isGuess).map(Assumption::settledBy);
      if (finding.certainty() == Certainty.LIKELY) {
        double worth = diagnosis.symptoms().isEmpty() ? OF_A_SUSPICION : 2 * OF_A_FAILURE;
        Stream.concat(diagnosis.needs().stream(), guesses)
            .forEach(need -> credit(report, commands, need, finding.id().toString(), worth));
      }
    }
    for (int at = 0; at < report.unexplained().size(); at++) {
      List<Need> needs = report.unexplained().get(at).needs();
      List<Suspect> suspects =
          report.inquiries().isEmpty() ? List.of() : report.inquiries().get(at).suspects();
      // They come best first.
      for (int rank = 0; rank < needs.size(); rank++) {
        credit(
            report,
            commands,
            needs.get(rank),
            whereToRun(needs.get(rank), suspects),
            OF_A_FAILURE / (rank + 1));
      }
    }
    // Someone who brings a failure wants its cause, and not more lint.
    boolean aboutAFailure =
        !report.unexplained().isEmpty()
            || report.findings().stream().anyMatch(it -> !it.diagnosis().symptoms().isEmpty());
    if (!aboutAFailure) {
      report
          .unchecked()
          .forEach(rule -> credit(report, commands, rule.needs(), rule.id().toString(), 1));
    }
    return commands.values().stream()
        .sorted(
            Comparator.<NextCommand>comparingDouble(command -> -command.worth)
                .thenComparing(command -> command.need.command()))
        .limit(MOST)
        .toList();
  }

  private static String whereToRun(Need need, List<Suspect> suspects) {
    return suspects.stream()
        .filter(suspect -> suspect.command().equals(need))
        .map(Suspect::where)
        .findFirst()
        .orElse("where the lookup fails");
  }

  private static void credit(
      Report report, Map<Need, NextCommand> commands, Need need, String question, double worth) {
    Need fitted = ShownPlatform.fit(report.snapshot(), need);
    NextCommand command = commands.computeIfAbsent(fitted, NextCommand::new);
    command.worth =
        command.settles.add(question) ? command.worth + worth : Math.max(command.worth, worth);
  }

  public Need need() {
    return need;
  }

  @Override
  public String toString() {
    return need + "  # " + Prose.list(settles);
  }
}
