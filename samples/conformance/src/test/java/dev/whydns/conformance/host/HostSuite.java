package dev.whydns.conformance.host;

import static java.util.stream.Collectors.joining;

import dev.whydns.conformance.Sample;
import dev.whydns.conformance.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Runs inside a sandbox: generates scenarios, runs the real client on each, and compares. */
final class HostSuite {
  /** Most of a scenario's time is spent waiting for timeouts. */
  private static final int AT_ONCE = 12;

  private static final int JVMS_AT_ONCE = 4;
  private static final int MOST_REPEATS = 3;

  private final Subject subject;
  private final List<String> probe;
  private final Versions versions;
  private final Map<Scenario, RealRun> runs = new LinkedHashMap<>();

  private HostSuite(Subject subject, List<String> probe, Versions versions) {
    this.subject = subject;
    this.probe = probe;
    this.versions = versions;
  }

  /**
   * Returns a report with a {@link Tally} for the model as it is, and one for each of these flaws.
   */
  static String run(Subject subject, int lookups, Set<Flaw> flaws, Path scratch)
      throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                subject.name(),
                String.valueOf(lookups),
                flaws.stream().map(Flaw::name).collect(joining(","))));
    arguments.addAll(subject.probe(scratch));
    return Sandbox.runJava(Duration.ofHours(1), HostSuite.class, arguments.toArray(String[]::new))
        .orThrow();
  }

  public static void main(String[] arguments)
      throws IOException, InterruptedException, ExecutionException {
    RealRun.prepareSandbox();
    HostSuite suite =
        new HostSuite(
            Subject.valueOf(arguments[0]),
            List.of(arguments).subList(3, arguments.length),
            Versions.installed(Subject.valueOf(arguments[0])));
    suite.runAll(Generator.scenarios(suite.subject, Sample.seed(), Integer.parseInt(arguments[1])));
    int repeats = suite.repeatDisturbedRuns();
    System.out.printf(
        "%s, seed %d: %d machines, %d repeats, %s%n",
        suite.subject, Sample.seed(), suite.runs.size(), repeats, suite.versions);
    suite.report();
    Stream.of(arguments[2].split(","))
        .filter(name -> !name.isEmpty())
        .map(Flaw::valueOf)
        .forEach(flaw -> System.out.println(Tally.line(flaw, suite.trials(flaw))));
  }

  private void runAll(List<Scenario> scenarios) throws InterruptedException, ExecutionException {
    List<Callable<RealRun>> jobs = new ArrayList<>();
    scenarios.forEach(scenario -> jobs.add(() -> RealRun.of(scenario, probe)));
    ExecutorService pool = Executors.newFixedThreadPool(subject.isJvm() ? JVMS_AT_ONCE : AT_ONCE);
    List<Future<RealRun>> done = pool.invokeAll(jobs);
    pool.shutdown();
    for (int i = 0; i < scenarios.size(); i++) {
      runs.put(scenarios.get(i), done.get(i).get());
    }
  }

  /**
   * On a busy machine a client's timer can fire before a server has replied. A run that disagrees
   * is repeated, alone, only if it was slow enough for that.
   */
  private int repeatDisturbedRuns() throws IOException, InterruptedException {
    int repeats = 0;
    for (Map.Entry<Scenario, RealRun> run : runs.entrySet()) {
      for (int left = MOST_REPEATS;
          left > 0
              && run.getValue().mayHaveTimedOut()
              && trials(run.getKey(), Flaw.NONE).stream().anyMatch(Trial::disagrees);
          left--) {
        run.setValue(RealRun.of(run.getKey(), probe));
        repeats++;
      }
    }
    return repeats;
  }

  private void report() {
    List<Trial> trials = trials(Flaw.NONE);
    System.out.println(Tally.line(Flaw.NONE, trials));
    Set<Integer> shown = new HashSet<>();
    for (Trial trial : trials) {
      if (trial.disagrees() && shown.add(trial.scenario().id())) {
        System.out.printf("%n%s%n", trial);
      }
    }
  }

  private List<Trial> trials(Flaw flaw) {
    return runs.keySet().stream().flatMap(scenario -> trials(scenario, flaw).stream()).toList();
  }

  private List<Trial> trials(Scenario scenario, Flaw flaw) {
    return Trial.of(subject, scenario, runs.get(scenario), new Prediction(subject, flaw, versions));
  }
}
