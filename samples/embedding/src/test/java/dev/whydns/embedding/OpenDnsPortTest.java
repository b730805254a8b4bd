package dev.whydns.embedding;

import static dev.whydns.assertions.WhyDnsAssertions.assertThat;

import dev.whydns.diagnosis.Rule;
import org.junit.jupiter.api.Test;

class OpenDnsPortTest {
  private static final Rule RULE = new OpenDnsPort();

  private static String iptables(String policy, String rules) {
    return "*filter\n:INPUT "
        + policy
        + " [0:0]\n:FORWARD DROP [0:0]\n:OUTPUT ACCEPT [0:0]\n"
        + rules
        + "COMMIT\n";
  }

  @Test
  void ruleWithoutASourceIsBlamed() {
    assertThat(RULE)
        .on("rules.v4", iptables("DROP", "-A INPUT -p udp --dport 53 -j ACCEPT\n"))
        .hasOnly("open-dns-port")
        .atLine(5);
  }

  @Test
  void tcpWithinARangeOfPortsCounts() {
    assertThat(RULE)
        .on("rules.v4", iptables("DROP", "-A INPUT -p tcp --dport 1:1023 -j ACCEPT\n"))
        .hasOnly("open-dns-port")
        .atLine(5);
  }

  @Test
  void policyThatAcceptsIsBlamed() {
    assertThat(RULE)
        .on("rules.v4", iptables("ACCEPT", "-A INPUT -p tcp --dport 53 -j DROP\n"))
        .hasOnly("open-dns-port")
        .atLine(2);
  }

  @Test
  void portThatIsOpenToOneNetworkIsLeftAlone() {
    assertThat(RULE)
        .on("rules.v4", iptables("DROP", "-A INPUT -s 10.0.0.0/8 -p udp --dport 53 -j ACCEPT\n"))
        .hasNo("open-dns-port");
  }

  @Test
  void ruleBehindADropIsLeftAlone() {
    String rules = "-A INPUT ! -s 10.0.0.0/8 -j DROP\n-A INPUT -p udp --dport 53 -j ACCEPT\n";

    assertThat(RULE).on("rules.v4", iptables("DROP", rules)).hasNo("open-dns-port");
  }

  @Test
  void nftablesIsReadToo() {
    String ruleset =
        """
        table inet filter {
          chain input {
            type filter hook input priority 0; policy drop;
            udp dport 53 accept
          }
        }
        """;

    assertThat(RULE).on("nftables.conf", ruleset).hasOnly("open-dns-port").atLine(4);
  }
}
