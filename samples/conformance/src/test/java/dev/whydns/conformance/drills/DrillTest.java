package dev.whydns.conformance.drills;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.NextCommand;
import dev.whydns.diagnosis.Report;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DrillTest {
  private static final int MOST_ROUNDS = 3;
  private static final Pattern ON_THE_HOST =
      Pattern.compile("#.*\\b(?:host|node|cluster)\\b[^#]*$");

  /** What the first finding must be: its id, and one of some texts on the line that it blames. */
  private record Cause(String id, List<String> blamed) {
    boolean leads(Report report) {
      return report.findings().stream()
          .limit(1)
          .anyMatch(
              first ->
                  first.id().toString().equals(id)
                      && blamed.stream().anyMatch(citedBy(first).get(0)::contains));
    }
  }

  static List<Drill> broken() throws IOException {
    return Drill.in("broken", 3);
  }

  static List<Drill> healthy() throws IOException {
    return Drill.in("healthy", 1);
  }

  @ParameterizedTest(name = "{0}", allowZeroInvocations = true)
  @MethodSource("broken")
  void causeIsFoundFromTheErrorAndByDoctorUntilItIsMended(Drill drill) throws IOException {
    try (Machine machine = new Machine(drill)) {
      machine.step("build");
      assertThat(machine.run("look_up").status()).as("the status of the real lookup").isNotZero();
      Cause cause =
          new Cause(machine.stated("cause"), machine.stated("blames[*]").lines().toList());
      Path asked = drill.keep("asked", askUntilFound(drill, machine, cause));

      assertAll(() -> assertLeads(cause, asked), () -> examineAndMend(drill, machine, cause));
    }
  }

  @ParameterizedTest(name = "{0}", allowZeroInvocations = true)
  @MethodSource("healthy")
  void healthyMachineGetsNoWarning(Drill drill) throws IOException {
    try (Machine machine = new Machine(drill)) {
      machine.step("build; wait_for look_up");

      assertClean(machine, drill.transcript("healthy"));
    }
  }

  /** Starts from the error line, and runs only the commands that each report asks for. */
  private static String askUntilFound(Drill drill, Machine machine, Cause cause)
      throws IOException {
    StringBuilder transcript = new StringBuilder(machine.run("complain").out());
    Report report = check(transcript.toString());
    int rounds = 0;
    for (; rounds < MOST_ROUNDS && !cause.leads(report); rounds++) {
      // Whoever sees the error starts at that prompt.
      for (boolean onTheHost : List.of(false, true)) {
        for (NextCommand next : report.nextCommands()) {
          if (ON_THE_HOST.matcher(next.toString()).find() == onTheHost) {
            transcript.append(machine.type(next.need().command(), !onTheHost));
          }
        }
      }
      report = check(transcript.toString());
    }
    System.out.println(
        drill + (cause.leads(report) ? ": found in round " + rounds : ": not found"));
    return transcript.toString();
  }

  private static void examineAndMend(Drill drill, Machine machine, Cause cause) throws IOException {
    Path broken = drill.transcript("broken");
    String printedFirst = machine.doctor(broken);
    Finding first = assertLeads(cause, broken);
    assertThat(printedFirst).as("%s: what doctor printed first", broken).isEqualTo(cause.id());
    String alsoCited = machine.step("printf %s \"$cites\"");
    assertThat(citedBy(first)).as("%s", broken).anyMatch(line -> line.contains(alsoCited));

    for (Fix fix : first.diagnosis().fixes().stream().limit(1).toList()) {
      machine.write("/srv/advice", Advice.script(fix, machine));
    }
    machine.step("mend; wait_for look_up");
    assertClean(machine, drill.transcript("mended"));
  }

  private static Report check(String transcript) {
    Report report = WhyDns.check(Source.of("transcript", transcript));
    assertThat(report.crashes()).isEmpty();
    return report;
  }

  private static Finding assertLeads(Cause cause, Path kept) throws IOException {
    Report report = check(Files.readString(kept));
    assertThat(cause.leads(report))
        .withFailMessage("%s: expected %s first, but got %s", kept, cause, summary(report))
        .isTrue();
    return report.findings().get(0);
  }

  private static void assertClean(Machine machine, Path kept) throws IOException {
    machine.doctor(kept);
    Report report = check(Files.readString(kept));
    assertThat(report.failsAt(Severity.WARNING))
        .withFailMessage("%s: expected no warning, but got %s", kept, summary(report))
        .isFalse();
  }

  private static String summary(Report report) {
    return "%s, problems %s and %d unexplained failures"
        .formatted(
            report.findings().stream()
                .map(it -> new Cause(it.id().toString(), citedBy(it).subList(0, 1)))
                .toList(),
            report.problems(),
            report.unexplained().size());
  }

  private static List<String> citedBy(Finding finding) {
    return finding.diagnosis().evidence().stream().map(it -> it.span().wholeLine().text()).toList();
  }
}
