package dev.whydns.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Cidr;
import dev.whydns.net.DomainName;
import dev.whydns.source.Source;
import java.util.List;
import org.junit.jupiter.api.Test;

class UnapprovedResolverTest {
  private static final Rule RULE =
      new UnapprovedResolver(DomainName.of("corp.example"), Cidr.parse("10.0.0.0/8").orElseThrow());

  private static final String STUB =
      "$ cat /etc/resolv.conf\nnameserver 127.0.0.53\n$ resolvectl status\nGlobal\n";
  private static final String DNSMASQ =
      "$ cat /etc/resolv.conf\nnameserver 127.0.0.1\n$ cat /etc/dnsmasq.conf\nno-resolv\n";

  private static Report check(String name, String text) {
    Report report = WhyDns.check(WhyDns.read(Source.of(name, text)), List.of(RULE));
    assertThat(report.crashes()).isEmpty();
    return report;
  }

  private static List<String> blamed(String name, String text) {
    return check(name, text).findings().stream()
        .map(finding -> finding.diagnosis().evidence().get(0).span().text())
        .toList();
  }

  @Test
  void approvedNameserversAreLeftAlone() {
    Report report = check("resolv.conf", "nameserver 10.0.0.2\nnameserver 10.0.0.3\n");

    assertThat(report.findings()).isEmpty();
    assertThat(report.rulesRun()).containsExactly(RULE.id());
  }

  @Test
  void laterNameserversCountUpToTheThird() {
    String file =
        "nameserver 10.0.0.2\nnameserver 192.0.2.2\nnameserver 192.0.2.3\nnameserver 192.0.2.4\n";

    assertThat(blamed("resolv.conf", file)).containsExactly("192.0.2.2", "192.0.2.3");
  }

  @Test
  void rotationCounts() {
    assertThat(blamed("resolv.conf", "nameserver 10.0.0.2\nnameserver 192.0.2.1\noptions rotate\n"))
        .containsExactly("192.0.2.1");
  }

  @Test
  void secondNameserverCountsThoughTheFirstIsSeenToAnswer() {
    String paste =
        """
        $ cat /etc/resolv.conf
        nameserver 10.0.0.2
        nameserver 192.0.2.1
        $ dig +short @10.0.0.2 db.corp.example
        10.1.0.1
        $ dig +short @192.0.2.9 db.corp.example
        10.1.0.1
        """;

    assertThat(blamed("paste.txt", paste)).containsExactly("192.0.2.1");
  }

  @Test
  void linksThatAreAskedInParallelCount() {
    String links =
        """
        Link 2 (eth0)
            Current Scopes: DNS
               DNS Servers: 192.0.2.1
                DNS Domain: ~%s
        Link 3 (tun0)
            Current Scopes: DNS
               DNS Servers: 10.8.0.1
                DNS Domain: ~corp.example
        """;

    assertThat(blamed("paste.txt", STUB + links.formatted("corp.example")))
        .containsExactly("192.0.2.1");
    assertThat(blamed("paste.txt", STUB + links.formatted("."))).isEmpty();
  }

  @Test
  void forwarderMayUseAnyServerForOtherZones() {
    assertThat(blamed("paste.txt", DNSMASQ + "server=192.0.2.1\nserver=/corp.example/10.0.0.2\n"))
        .isEmpty();
  }

  @Test
  void subzoneWithAServerOfItsOwnCounts() {
    String servers = "server=10.0.0.2\nserver=/eu.corp.example/192.0.2.1\n";

    assertThat(blamed("paste.txt", DNSMASQ + servers))
        .singleElement()
        .asString()
        .contains("192.0.2.1");
  }

  @Test
  void secondUpstreamOfCoreDnsCounts() {
    assertThat(
            blamed(
                "Corefile",
                ". {\n  forward . 10.0.0.2 192.0.2.1 {\n    policy sequential\n  }\n}\n"))
        .containsExactly("192.0.2.1");
  }

  @Test
  void unknownLocalServerLeavesTheRuleUnchecked() {
    Report report = check("resolv.conf", "nameserver 127.0.0.1\n");

    assertThat(report.findings()).isEmpty();
    assertThat(report.unchecked()).isNotEmpty();
  }
}
