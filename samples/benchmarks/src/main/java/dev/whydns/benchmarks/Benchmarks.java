package dev.whydns.benchmarks;

import com.google.common.math.Quantiles;
import dev.whydns.WhyDns;
import dev.whydns.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Measures each row beside its peer, and prints the table of docs/performance.md. */
public final class Benchmarks {
  /** Paths are relative to the checkout. */
  static final Path WORK = Path.of("samples/benchmarks/target");

  private static final String WHYDNS = "samples/whydns";
  private static final String RELEASE = "4ced716";
  private static final Path TYPICAL_NODE =
      Path.of("samples/scenarios/pod-range-differs-from-flannel/broken.txt");
  private static final String TYPICAL_FAULT = "Found ";
  private static final String HEALTHY = "No problems found";
  private static final int SERVICES = 5_000;
  private static final int PODS = 5_000;

  private interface Row {
    void measure() throws IOException, InterruptedException;
  }

  private Benchmarks() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Map<String, Row> rows = new LinkedHashMap<>();
    rows.put("start", Benchmarks::start);
    rows.put("json", Benchmarks::json);
    rows.put("yaml", Benchmarks::yaml);
    rows.put("log", Benchmarks::log);
    rows.put("iptables", Benchmarks::iptables);
    rows.put("nftables", Benchmarks::nftables);
    rows.put("fleet", Benchmarks::fleet);
    rows.put("editor", Benchmarks::editor);
    rows.put("growth", Benchmarks::growth);
    List<String> chosen = arguments.length == 0 ? List.copyOf(rows.keySet()) : List.of(arguments);
    if (!rows.keySet().containsAll(chosen)) {
      System.err.println("the rows are " + String.join(", ", rows.keySet()));
      System.exit(2);
    }
    TimedProcess.of(WHYDNS, "--version").millis();
    System.out.println(
        "| work | whydns | compared with | ratio | target | met |\n|---|---|---|---|---|---|");
    for (Map.Entry<String, Row> row : rows.entrySet()) {
      if (chosen.contains(row.getKey())) {
        row.getValue().measure();
      }
    }
  }

  private static void start() throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Timed hello =
        TimedProcess.of(
            java, "-cp", WORK.resolve("quick/classes").toString(), Hello.class.getName());
    Timed check = TimedProcess.of(WHYDNS, "check", TYPICAL_NODE.toString()).finding(TYPICAL_FAULT);
    List<Double> times = inTurns(41, check, hello);
    print("`check` on one case", times.get(0), "a one-line Java program", times.get(1), 8);
  }

  private static void json() throws IOException, InterruptedException {
    String dump = write("cluster.json", new ClusterDump(PODS).json());
    Timed check = TimedProcess.of(WHYDNS, "check", dump).withHeap("512m").finding("pol-3");
    Timed jq = TimedProcess.of("jq", "length", dump);
    List<Double> times = inTurns(7, check, jq);
    print("5,000 pods as JSON, in `-Xmx512m`", times.get(0), "`jq length`", times.get(1), 2);
  }

  private static void yaml() throws IOException, InterruptedException {
    againstRelease(
        "5,000 pods as YAML",
        List.of(write("cluster.yaml", new ClusterDump(PODS).yaml())),
        "pol-3",
        8);
  }

  private static void log() throws IOException, InterruptedException {
    againstRelease(
        "100,000 lines of CoreDNS's log",
        List.of(write("log.txt", Workloads.coreDnsLog(100_000))),
        "10.0.0.2",
        8);
  }

  private static void iptables() throws IOException, InterruptedException {
    String rules = KubeProxyRules.iptables(SERVICES);
    Timed restore = isolated("iptables-restore", "--test", write("rules.v4", rules));
    for (String name : List.of("rules.v4", "transcript.txt", "iptables-save")) {
      String file =
          write(
              name, name.endsWith(".txt") ? Workloads.nodeShowing("iptables-save", rules) : rules);
      Timed check = TimedProcess.of(WHYDNS, "check", file).withHeap("256m").finding(HEALTHY);
      List<Double> times = inTurns(7, check, restore);
      print(
          "160,000 iptables rules in `" + name + "`, in `-Xmx256m`",
          times.get(0),
          "`iptables-restore --test`",
          times.get(1),
          0.5);
    }
  }

  private static void nftables() throws IOException, InterruptedException {
    String rules = KubeProxyRules.nftables(SERVICES);
    String transcript = write("nftables.txt", Workloads.nodeShowing("nft list ruleset", rules));
    Timed check = TimedProcess.of(WHYDNS, "check", transcript).finding(HEALTHY);
    Timed nft = isolated("nft", "--check", "--file", write("kube-proxy.nft", rules));
    List<Double> times = inTurns(3, check, nft);
    print("The same services as nftables rules", times.get(0), "`nft --check`", times.get(1), 1);
  }

  private static void fleet() throws IOException, InterruptedException {
    String typical = Files.readString(TYPICAL_NODE);
    List<String> nodes = new ArrayList<>();
    for (int index = 0; index < 5_000; index++) {
      nodes.add(write("fleet/" + index + ".txt", Workloads.fleetNode(typical, index)));
    }
    againstRelease("5,000 nodes in one run", nodes, TYPICAL_FAULT, 5);
  }

  private static void editor() throws IOException, InterruptedException {
    for (int index = 0; index < 2_000; index++) {
      write("workspace/apps/a" + index / 5 + "/d" + index + ".yaml", Workloads.manifest(index));
    }
    write("workspace/resolv.conf", "nameserver 10.0.0.2\n");
    Path workspace = WORK.resolve("workspace").toAbsolutePath();
    double before;
    try (Editor editor = new Editor(release(), workspace)) {
      before = inTurns(5, editor).get(0);
    }
    try (Editor editor = new Editor(WHYDNS, workspace)) {
      print(
          "An edit among 2,000 manifests",
          inTurns(5, editor).get(0),
          "commit " + RELEASE,
          before,
          1.0 / 30);
    }
  }

  private static void growth() throws IOException, InterruptedException {
    tenfold(
        "2,000 Corefile blocks", "Corefile", Workloads.corefile(200), Workloads.corefile(2_000));
    tenfold(
        "5,000 pods",
        "cluster.json",
        new ClusterDump(PODS / 10).json(),
        new ClusterDump(PODS).json());
    tenfold(
        "160,000 iptables rules",
        "node.txt",
        Workloads.nodeShowing("iptables-save", KubeProxyRules.iptables(SERVICES / 10)),
        Workloads.nodeShowing("iptables-save", KubeProxyRules.iptables(SERVICES)));
  }

  /** Runs warm in this JVM, since a process's start would hide the growth. */
  private static void tenfold(String work, String name, String small, String large)
      throws IOException, InterruptedException {
    inTurns(5, inProcess(name, large));
    List<Double> times = inTurns(7, inProcess(name, large), inProcess(name, small));
    print(work + ", warm", times.get(0), "a tenth of them", times.get(1), 12);
  }

  private static Timed inProcess(String name, String text) {
    return () -> {
      System.gc();
      long start = System.nanoTime();
      if (!WhyDns.check(Source.of(name, text)).crashes().isEmpty()) {
        throw new IOException("a rule crashed on " + name);
      }
      return (System.nanoTime() - start) / 1e6;
    };
  }

  private static void againstRelease(
      String work, List<String> files, String finding, int timesAsFast)
      throws IOException, InterruptedException {
    List<Double> times =
        inTurns(3, check(WHYDNS, files).finding(finding), check(release(), files).finding(finding));
    print(work, times.get(0), "commit " + RELEASE, times.get(1), 1.0 / timesAsFast);
  }

  private static TimedProcess check(String whydns, List<String> files) {
    List<String> words = new ArrayList<>(List.of(whydns, "check"));
    words.addAll(files);
    return new TimedProcess(words);
  }

  /** Returns the release's own launcher, once it has built its jar. */
  private static String release() throws IOException, InterruptedException {
    Path folder = WORK.resolve(RELEASE);
    String launcher = folder.resolve(WHYDNS).toString();
    if (!Files.exists(folder)) {
      String archive = folder + ".tar";
      TimedProcess.of("git", "archive", "--prefix=" + RELEASE + "/", "-o", archive, RELEASE)
          .millis();
      TimedProcess.of("tar", "-xf", archive, "-C", WORK.toString()).millis();
    }
    TimedProcess.of(launcher, "--version").millis();
    return launcher;
  }

  /** A namespace of its own keeps this machine's rules out of reach, and out of the figure. */
  private static TimedProcess isolated(String... command) {
    List<String> words = new ArrayList<>(List.of("unshare", "--net"));
    words.addAll(List.of(command));
    return new TimedProcess(words);
  }

  private static String write(String name, String text) throws IOException {
    Path file = WORK.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text).toString();
  }

  /** Returns the median of each. They take turns, so that a slow spell of the machine hits all. */
  private static List<Double> inTurns(int runs, Timed... works)
      throws IOException, InterruptedException {
    double[][] times = new double[works.length][runs];
    for (int run = 0; run < runs; run++) {
      for (int work = 0; work < works.length; work++) {
        times[work][run] = works[work].millis();
      }
    }
    return Stream.of(times).map(Quantiles.median()::compute).toList();
  }

  private static void print(String work, double own, String peer, double other, double target) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %,.0f ms | %s: %,.0f ms | %s | %s | %s |%n",
        work,
        own,
        peer,
        other,
        ratio(own / other),
        ratio(target),
        own / other <= target ? "yes" : "no");
  }

  private static String ratio(double value) {
    DecimalFormat figure =
        new DecimalFormat(
            value < 1 && value >= 0.5 ? "0.##" : "0.#",
            DecimalFormatSymbols.getInstance(Locale.ROOT));
    return value < 0.5 ? "1/" + figure.format(1 / value) : figure.format(value);
  }
}
