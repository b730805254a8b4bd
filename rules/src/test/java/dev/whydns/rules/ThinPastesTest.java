package dev.whydns.rules;

import static dev.whydns.testing.HostChecks.dig;
import static dev.whydns.testing.HostChecks.findings;
import static dev.whydns.testing.HostChecks.nsswitch;
import static dev.whydns.testing.HostChecks.only;
import static dev.whydns.testing.HostChecks.pingFails;
import static dev.whydns.testing.HostChecks.pingWorks;
import static dev.whydns.testing.HostChecks.report;
import static dev.whydns.testing.HostChecks.resolvConf;
import static dev.whydns.testing.HostChecks.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.rules.resolved.ValidationFails;
import dev.whydns.testing.Checks;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a symptom points to when most of the configuration is not shown. */
class ThinPastesTest {
  private static final String DIG_TIMES_OUT =
      "$ dig example.com\n;; connection timed out; no servers could be reached\n";
  private static final String DIG_WORKS_PING_FAILS =
      dig("example.com", "192.0.2.80") + pingFails("example.com");

  private static List<String> alarms(String transcript) {
    return Checks.alarms(report(transcript));
  }

  @Test
  void nameserverIsSilentWhileAnotherAnswers() {
    String silent = resolvConf("nameserver 172.22.16.1") + DIG_TIMES_OUT;
    String control = dig("@192.0.2.53 example.com", "192.0.2.80");
    assertThat(findings(silent + control))
        .containsExactly("resolv-nameserver-fails error confirmed '172.22.16.1'");
    assertThat(findings(silent)).isEmpty();
    assertThat(findings(silent + control + pingWorks("example.org", "example.org", "192.0.2.81")))
        .isEmpty();
  }

  @Test
  void nameThatOnlyRootResolvesPointsToTheModeOfResolvConf() {
    String asRoot =
        pingFails("example.com")
            + pingWorks("example.com", "example.com", "192.0.2.80").replace("$ ", "$ sudo ");
    assertThat(alarms(asRoot)).containsExactly("resolv-unreadable");
    assertThat(
            alarms(
                asRoot
                    + "$ ls -l /etc/resolv.conf\n"
                    + "-rw-r--r-- 1 root root 20 Jan 1 10:00 /etc/resolv.conf\n"))
        .isEmpty();
  }

  @Test
  void stoppedDnsServerPointsToAnEmptyLoopback() {
    String stopped = resolvConf("nameserver 127.0.0.1") + service("dnsmasq", "failed");
    assertThat(findings(stopped + pingFails("example.com")))
        .containsExactly("resolv-local-server-absent error likely '127.0.0.1'");
    assertThat(findings(stopped)).isEmpty();
  }

  @Test
  void refusalThatNamesTheLastServerSpeaksForTheFirstToo() {
    assertThat(
            findings(
                resolvConf("nameserver 127.0.0.1", "nameserver ::1")
                    + "$ nslookup example.com\nnslookup: write to '::1': Connection refused\n"))
        .containsExactlyInAnyOrder(
            "resolv-local-server-absent error likely '127.0.0.1'",
            "resolv-local-server-absent error likely '::1'");
  }

  @Test
  void digWorksAndPingFailsPointsToTheHostsLine() {
    assertThat(alarms(DIG_WORKS_PING_FAILS)).containsExactly("nss-dns-never-asked");
    assertThat(
            alarms(
                DIG_WORKS_PING_FAILS + resolvConf("nameserver 10.0.0.2", "nameserver 127.0.0.53")))
        .containsExactly("nss-resolve-shadows-dns");
    assertThat(alarms(DIG_WORKS_PING_FAILS + nsswitch("files dns"))).isEmpty();
    assertThat(alarms(DIG_WORKS_PING_FAILS + pingWorks("example.org", "example.org", "192.0.2.81")))
        .isEmpty();
  }

  @Test
  void longLocalNameFailsBehindAnMdnsSource() {
    String gate = nsswitch("files mdns4_minimal [NOTFOUND=return] dns");
    assertThat(alarms(gate + pingFails("db.corp.local"))).containsExactly("nss-mdns-shadows-dns");
    assertThat(alarms(gate + pingFails("printer.local"))).isEmpty();
  }

  @Test
  void nameThatMulticastFindsNeedsNoRoute() {
    String denied =
"""
$ nslookup nas.local
Server: 127.0.0.53
Address: 127.0.0.53#53

** server can't find nas.local: SERVFAIL
""";
    assertThat(alarms(denied)).containsExactly("resolved-local-domain-unrouted");
    assertThat(alarms(denied + pingWorks("nas.local", "nas.local", "192.168.1.9"))).isEmpty();
  }

  @Test
  void shortNameFailsWithoutItsSearchDomain() {
    String lookups = pingFails("db") + pingWorks("db.example.com", "db.example.com", "10.0.0.8");
    assertThat(findings(resolvConf("nameserver 10.0.0.2", "search lan") + lookups))
        .containsExactly("resolv-search-domain-missing error confirmed 'lan'");
    assertThat(alarms(resolvConf("nameserver 10.0.0.2", "search example.com") + lookups)).isEmpty();
    assertThat(
            alarms(resolvConf("nameserver 10.0.0.2", "search example.com", "search lan") + lookups))
        .containsExactly("resolv-search-overridden");
  }

  @Test
  void resolvectlTellsWhyItFails() {
    String query = "$ resolvectl query example.com\nexample.com: resolve call failed: ";
    assertThat(alarms(query + "No appropriate name servers or networks for name found\n"))
        .containsExactly("resolved-no-upstream");
    assertThat(
            only(ValidationFails.class, query + "DNSSEC validation failed: no-signature\n")
                .reason())
        .isEqualTo("no-signature");
    assertThat(alarms(query + "'example.com' not found\n")).isEmpty();
  }

  @Test
  void maskedResolvedCannotWriteItsStubFile() {
    String link =
"""
$ readlink /etc/resolv.conf
/run/systemd/resolve/stub-resolv.conf
$ systemctl is-enabled systemd-resolved
""";
    assertThat(alarms(link + "masked\n")).containsExactly("resolv-dangling-link");
    assertThat(alarms(link + "disabled\n")).isEmpty();
  }

  @Test
  void remarkAfterANameserverIsNoLostServer() {
    assertThat(alarms(resolvConf("nameserver 10.0.0.2 (primary)"))).isEmpty();
    assertThat(alarms(resolvConf("nameserver 10.0.0.2 10.0.0.3")))
        .containsExactly("resolv-invalid-nameserver");
  }

  @Test
  void silentFirstServerSlowsEveryLookup() {
    String output =
        resolvConf("nameserver 10.0.0.9", "nameserver 10.0.0.2")
            + """
            $ dig example.com
            ;; communications error to 10.0.0.9#53: timed out
            ;; ANSWER SECTION:
            example.com. 300 IN A 192.0.2.80
            """;
    assertThat(findings(output + ";; SERVER: 10.0.0.2#53\n"))
        .containsExactly("resolv-nameserver-fails warning confirmed '10.0.0.9'");
    assertThat(findings(output + ";; SERVER: 10.0.0.9#53\n")).isEmpty();
  }

  @Test
  void stubDeniesANameThatAPrivateServerHolds() {
    String stub = resolvConf("nameserver 127.0.0.53") + pingFails("app.example.com");
    assertThat(alarms(stub + dig("@10.8.0.1 app.example.com", "10.8.3.3")))
        .containsExactly("resolved-domain-misrouted");
    assertThat(alarms(stub + dig("@10.8.0.1 app.example.com", "192.0.2.80"))).isEmpty();
  }

  @Test
  void myhostnameContradictsDigWithoutResolvConf() {
    assertThat(
            alarms(
                nsswitch("files myhostname dns")
                    + "$ hostname\nid.test\n$ getent hosts id.test\nfe80::1 id.test\n"
                    + dig("id.test", "10.0.0.7")))
        .containsExactly("nss-myhostname-shadows-dns");
  }
}
