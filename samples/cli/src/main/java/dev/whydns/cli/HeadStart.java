package dev.whydns.cli;

import com.google.common.collect.Iterables;
import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Rule;
import dev.whydns.parsers.assembly.NodeBuilder;
import dev.whydns.parsers.assembly.SnapshotBuilder;
import dev.whydns.source.Source;
import java.util.List;

/**
 * Checks a tiny machine or cluster on a spare core while the input is read. The JVM links code as
 * it first runs, and so has done that for the rules and the simulation by the time they are needed.
 */
final class HeadStart {
  private static final List<String> MANIFESTS = List.of(".yaml", ".yml", ".json");
  private static final String FIREWALL =
      "*filter\n:OUTPUT ACCEPT [0:0]\n-A OUTPUT -p udp --dport 53 -j DROP\nCOMMIT\n";
  private static final String CLUSTER =
      """
      {"apiVersion": "v1", "kind": "List", "items": [
        {"kind": "Service", "metadata": {"name": "kube-dns", "namespace": "kube-system"},
          "spec": {"clusterIP": "10.96.0.10", "ports": [{"port": 53, "protocol": "UDP"}]}},
        {"kind": "ConfigMap", "metadata": {"name": "coredns", "namespace": "kube-system"},
          "data": {"Corefile": ". {\\n kubernetes cluster.local\\n forward . 192.0.2.1\\n}"}},
        {"kind": "Pod", "metadata": {"name": "app", "labels": {"app": "app"}},
          "spec": {"containers": [{"name": "app", "env": [{"name": "A", "value": "a"}]}]}},
        {"kind": "NetworkPolicy", "metadata": {"name": "deny"},
          "spec": {"podSelector": {"matchLabels": {"app": "app"}}, "policyTypes": ["Egress"],
            "egress": [{"ports": [{"port": 80}]}]}}]}
      """;

  private HeadStart() {}

  /** Starts on the sample that is more like the last of the command's arguments. */
  static void begin(String input) {
    if (Runtime.getRuntime().availableProcessors() > 1) {
      Thread thread = new Thread(() -> checkLike(input), "head start");
      thread.setDaemon(true);
      // Whatever goes wrong here, such as a full heap, the real check meets too and reports.
      thread.setUncaughtExceptionHandler((source, failure) -> {});
      thread.start();
    }
  }

  static Report checkLike(String input) {
    // The rules come first, since the other thread begins with the readers.
    List<Rule> rules = WhyDns.rules();
    SnapshotBuilder sample =
        Iterables.any(MANIFESTS, input::endsWith)
            ? WhyDns.snapshot().add(Source.of("sample.json", CLUSTER), "manifest")
            : WhyDns.snapshot().node("sample", HeadStart::describe);
    return WhyDns.check(sample.build(), rules);
  }

  private static void describe(NodeBuilder node) {
    node.file("/etc/resolv.conf", Source.of("resolv.conf", "nameserver 192.0.2.1\n"));
    node.file("/etc/iptables/rules.v4", Source.of("rules.v4", FIREWALL));
  }
}
