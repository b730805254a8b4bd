package dev.whydns.cli;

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
  private HeadStart() {}

  static void begin() {
    if (Runtime.getRuntime().availableProcessors() > 1) {
      Thread thread = new Thread(HeadStart::check, "head start");
      thread.setDaemon(true);
      // Whatever goes wrong here, such as a full heap, the real check meets too and reports.
      thread.setUncaughtExceptionHandler((source, failure) -> {});
      thread.start();
    }
  }

  static Report check() {
    // The rules come first, since the other thread begins with the readers.
    List<Rule> rules = WhyDns.rules();
    return WhyDns.check(WhyDns.snapshot().node("sample", HeadStart::describe).build(), rules);
  }

  private static void describe(NodeBuilder node) {
    node.file("/etc/resolv.conf", Source.of("resolv.conf", "nameserver 192.0.2.1\n"));
    node.file(
        "/etc/iptables/rules.v4",
        Source.of(
            "rules.v4",
            "*filter\n:OUTPUT ACCEPT [0:0]\n-A OUTPUT -p udp --dport 53 -j DROP\nCOMMIT\n"));
  }
}
