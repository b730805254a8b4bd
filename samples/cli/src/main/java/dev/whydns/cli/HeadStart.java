package dev.whydns.cli;

import com.google.common.collect.Iterables;
import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Rule;
import dev.whydns.parsers.assembly.NodeBuilder;
import dev.whydns.source.Source;
import java.util.List;

/**
 * Checks a tiny machine on a spare core while the input is read. The JVM links code as it first
 * runs, and so has done that for the rules and the simulation by the time they are needed.
 */
final class HeadStart {
  private static final List<String> MANIFESTS = List.of(".yaml", ".yml", ".json");

  private HeadStart() {}

  static void begin(List<String> arguments) {
    // A firewall would be a third of the work, and manifests hold none.
    boolean withFirewall = !Iterables.any(MANIFESTS, arguments.get(arguments.size() - 1)::endsWith);
    if (Runtime.getRuntime().availableProcessors() > 1) {
      Thread thread = new Thread(() -> check(withFirewall), "head start");
      thread.setDaemon(true);
      // Whatever goes wrong here, such as a full heap, the real check meets too and reports.
      thread.setUncaughtExceptionHandler((source, failure) -> {});
      thread.start();
    }
  }

  static Report check(boolean withFirewall) {
    // The rules come first, since the other thread begins with the readers.
    List<Rule> rules = WhyDns.rules();
    return WhyDns.check(
        WhyDns.snapshot().node("sample", node -> describe(node, withFirewall)).build(), rules);
  }

  private static void describe(NodeBuilder node, boolean withFirewall) {
    node.file("/etc/resolv.conf", Source.of("resolv.conf", "nameserver 192.0.2.1\n"));
    if (withFirewall) {
      node.file(
          "/etc/iptables/rules.v4",
          Source.of(
              "rules.v4",
              "*filter\n:OUTPUT ACCEPT [0:0]\n-A OUTPUT -p udp --dport 53 -j DROP\nCOMMIT\n"));
    }
  }
}
