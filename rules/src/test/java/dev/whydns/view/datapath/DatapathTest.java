package dev.whydns.view.datapath;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.IpAddress;
import dev.whydns.testing.Checks;
import dev.whydns.view.kernel.Ending;
import dev.whydns.view.kernel.Sender;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DatapathTest {
  private static final Sender STRANGER = Sender.outsider("anyone").at(IpAddress.of("203.0.113.9"));
  private static final String IPTABLES =
      "$ iptables-save\n*filter\n:INPUT DROP [0:0]\n%s\nCOMMIT\n";
  private static final String NFTABLES =
      """
      $ nft list ruleset
      table inet wall {
        chain in {
          type filter hook input priority filter; policy drop;
          %s
        }
      }
      """;

  static Stream<Arguments> firewalls() {
    return Stream.of(
        Arguments.of(
            IPTABLES,
            "-A INPUT -p udp --dport 53 -j ACCEPT",
            "-A INPUT -s 10.0.0.0/8 -p udp --dport 53 -j ACCEPT"),
        Arguments.of(
            NFTABLES, "udp dport { 53, 123 } accept", "ip saddr 10.0.0.0/8 udp dport 53 accept"));
  }

  @ParameterizedTest
  @MethodSource("firewalls")
  void findsTheRuleThatLetsAStrangerInWithNoAddressShown(
      String firewall, String open, String closed) {
    assertThat(acceptingLines(firewall.formatted(open))).containsExactly(open);
    assertThat(acceptingLines(firewall.formatted(closed))).isEmpty();
  }

  private static List<String> acceptingLines(String transcript) {
    Rule rule =
        Rule.of(
            "open-to-all",
            context ->
                Datapath.of(context.view()).kernels().stream()
                    .flatMap(
                        kernel ->
                            kernel.followToItself(STRANGER, 53).surely(Ending.ARRIVES).stream())
                    .map(way -> Diagnosis.error(way.acceptedBy().orElseThrow().text()).build()));
    Report report = WhyDns.check(Checks.snapshot(transcript), List.of(rule));
    assertThat(report.crashes()).isEmpty();
    return report.findings().stream().map(finding -> finding.diagnosis().message()).toList();
  }
}
