package dev.whydns.conformance.drills;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.NextCommand;
import dev.whydns.diagnosis.Report;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DrillTest {
  private static final int MOST_ROUNDS = 3;
  private static final Pattern ON_THE_HOST =
      Pattern.compile("#.*\\b(?:host|node|cluster)\\b[^#]*$");

  /** What the first finding must be: its id, and a text on the line that it blames. */
  private record Cause(String id, String blamed) {
    static Cause of(Machine machine) throws IOException {
      return new Cause(machine.stated("cause"), machine.stated("blames"));
    }

    boolean leads(Report report) {
      return report.findings().stream()
          .limit(1)
          .anyMatch(first -> first.id().toString().equals(id) && blamedBy(first).contains(blamed));
    }
  }

  static List<Drill> broken() throws IOException {
    return Drill.in("broken", 5);
  }

  static List<Drill> healthy() throws IOException {
    return Drill.in("healthy", 2);
  }

  @ParameterizedTest(name = "{0}", allowZeroInvocations = true)
  @MethodSource("broken")
  void collectShowsTheCauseUntilItIsMended(Drill drill) throws IOException {
    try (Machine machine = new Machine(drill)) {
      breakDown(machine);
      Cause cause = Cause.of(machine);
      String broken = machine.collect();
      Path kept = drill.keep("broken", broken);
      machine.step("mend; wait_for look_up");
      String mended = machine.collect();
      Path keptMended = drill.keep("mended", mended);

      assertLeads(cause, check(broken), kept);
      assertClean(check(mended), keptMended);
    }
  }

  @ParameterizedTest(name = "{0}", allowZeroInvocations = true)
  @MethodSource("broken")
  void commandsAskedForLeadFromTheErrorToTheCause(Drill drill) throws IOException {
    try (Machine machine = new Machine(drill)) {
      breakDown(machine);
      Cause cause = Cause.of(machine);
      StringBuilder transcript = new StringBuilder(machine.run("complain").out());
      Report report = check(transcript.toString());
      int rounds = 0;
      for (; rounds < MOST_ROUNDS && !cause.leads(report); rounds++) {
        for (NextCommand next : report.nextCommands()) {
          boolean onTheHost = ON_THE_HOST.matcher(next.toString()).find();
          transcript.append(machine.type(next.need().command(), !onTheHost));
        }
        report = check(transcript.toString());
      }

      assertLeads(cause, report, drill.keep("asked", transcript.toString()));
      System.out.println(drill + ": found in round " + rounds);
    }
  }

  @ParameterizedTest(name = "{0}", allowZeroInvocations = true)
  @MethodSource("healthy")
  void healthyMachineGetsNoWarning(Drill drill) throws IOException {
    try (Machine machine = new Machine(drill)) {
      machine.step("build; wait_for look_up");
      String transcript = machine.collect();

      assertClean(check(transcript), drill.keep("healthy", transcript));
    }
  }

  private static void breakDown(Machine machine) throws IOException {
    machine.step("build");
    assertThat(machine.run("look_up").status()).as("the status of the real lookup").isNotZero();
  }

  private static Report check(String transcript) {
    Report report = WhyDns.check(Source.of("transcript", transcript));
    assertThat(report.crashes()).isEmpty();
    return report;
  }

  private static void assertLeads(Cause cause, Report report, Path kept) {
    assertThat(cause.leads(report))
        .withFailMessage("%s: expected %s first, but got %s", kept, cause, summary(report))
        .isTrue();
  }

  private static void assertClean(Report report, Path kept) {
    assertThat(report.failsAt(Severity.WARNING))
        .withFailMessage("%s: expected no warning, but got %s", kept, summary(report))
        .isFalse();
  }

  private static String summary(Report report) {
    return "%s, problems %s and %d unexplained failures"
        .formatted(
            report.findings().stream()
                .map(it -> new Cause(it.id().toString(), blamedBy(it)))
                .toList(),
            report.problems(),
            report.unexplained().size());
  }

  private static String blamedBy(Finding finding) {
    return finding.diagnosis().evidence().get(0).span().wholeLine().text();
  }
}
