package dev.whydns.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Report;
import dev.whydns.source.Source;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Runs every benchmark with its peers, and prints the figures. */
public final class Benchmarks {
  private static final Path WORK = Path.of("samples/benchmarks/target");
  private static final String WHYDNS = "samples/whydns";

  private Benchmarks() {}

  public static void main(String[] arguments)
      throws IOException, InterruptedException, RunnerException {
    Map<String, Double> millis = new LinkedHashMap<>(wholeProcesses());
    for (RunResult result :
        new Runner(
                new OptionsBuilder()
                    .forks(1)
                    .timeUnit(TimeUnit.MILLISECONDS)
                    .shouldFailOnError(true)
                    .build())
            .run()) {
      millis.put(nameOf(result.getParams()), result.getPrimaryResult().getScore());
    }
    millis.forEach((name, time) -> System.out.printf(Locale.ROOT, "%-45s %12.4f ms%n", name, time));
    for (int services : List.of(Workloads.SERVICES, 10 * Workloads.SERVICES)) {
      System.out.printf(
          Locale.ROOT,
          "%-45s %12.1f MB%n",
          "heap held by a report, " + services + " services",
          megabytesHeld(services));
    }
  }

  private static Map<String, Double> wholeProcesses() throws IOException, InterruptedException {
    Path rules =
        Files.writeString(
            WORK.resolve("rules.v4"),
            KubeProxyRules.of(Workloads.SERVICES, Workloads.ENDPOINTS_EACH));
    Path node =
        Files.writeString(WORK.resolve("node.txt"), Workloads.largeNode(Workloads.SERVICES));
    ProcessBuilder large = new ProcessBuilder(WHYDNS, "check", node.toString());
    large.environment().put("JDK_JAVA_OPTIONS", "-Xmx256m");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

    Map<String, Double> millis = new LinkedHashMap<>();
    // A namespace of its own keeps this machine's rules out of reach, and out of the figure.
    millis.put(
        "process: iptables-restore --test",
        ChildProcesses.millis(
            0,
            new ProcessBuilder(
                "unshare",
                "--map-root-user",
                "--net",
                "iptables-restore",
                "--test",
                rules.toString())));
    millis.put("process: whydns check, large node", ChildProcesses.millis(0, large));
    millis.put(
        "process: one line from Java",
        ChildProcesses.millis(
            0,
            new ProcessBuilder(
                java, "-cp", WORK.resolve("quick/classes").toString(), Hello.class.getName())));
    millis.put(
        "process: whydns check, typical node",
        ChildProcesses.millis(
            1, new ProcessBuilder(WHYDNS, "check", Workloads.TYPICAL_NODE.toString())));
    return millis;
  }

  private static String nameOf(BenchmarkParams benchmark) {
    return benchmark.getBenchmark().substring(Benchmarks.class.getPackageName().length() + 1)
        + benchmark.getParamsKeys().stream()
            .map(key -> " " + benchmark.getParam(key))
            .collect(joining());
  }

  /** Counts the text too, which a report keeps for its spans. */
  private static double megabytesHeld(int services) {
    long before = heapInUse();
    Report report = WhyDns.check(Source.of("node.txt", Workloads.largeNode(services)));
    try {
      return (heapInUse() - before) / 1e6;
    } finally {
      Reference.reachabilityFence(report);
    }
  }

  private static long heapInUse() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
