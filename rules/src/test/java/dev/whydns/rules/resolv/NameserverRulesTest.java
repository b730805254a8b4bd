package dev.whydns.rules.resolv;

import static dev.whydns.testing.HostChecks.dig;
import static dev.whydns.testing.HostChecks.digStatus;
import static dev.whydns.testing.HostChecks.findings;
import static dev.whydns.testing.HostChecks.nsswitch;
import static dev.whydns.testing.HostChecks.only;
import static dev.whydns.testing.HostChecks.pingFails;
import static dev.whydns.testing.HostChecks.report;
import static dev.whydns.testing.HostChecks.resolvConf;
import static dev.whydns.testing.HostChecks.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.diagnosis.Finding;
import dev.whydns.net.IpAddress;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameserverRulesTest {
  private static final String NO_SOCKETS =
"""
$ ss -lnup
State  Recv-Q Send-Q Local Address:Port Peer Address:Port Process
UNCONN 0      0      0.0.0.0:68 0.0.0.0:* users:((\"dhclient\",pid=5,fd=6))
""";
  private static final String UNBOUND =
      NO_SOCKETS + "UNCONN 0      0      127.0.0.1:53 0.0.0.0:* users:((\"unbound\",pid=7,fd=3))\n";
  private static final String STUB_LINK =
"""
$ ls -l /etc/resolv.conf
lrwxrwxrwx 1 root root 39 Jan  1 10:00 /etc/resolv.conf -> ../run/systemd/resolve/stub-resolv.conf
""";
  private static final String MISSING =
      "$ cat /etc/resolv.conf\ncat: /etc/resolv.conf: No such file or directory\n";

  @Test
  void serverForEveryNameIsFoundBehindAPublicOneWhoseReplyIsUnknown() {
    String dnsmasq = "$ cat /etc/dnsmasq.conf\naddress=/#/10.0.0.7\n";

    assertThat(findings(resolvConf("nameserver 8.8.8.8", "nameserver 127.0.0.1") + dnsmasq))
        .singleElement()
        .asString()
        .startsWith("resolv-mixed-nameservers warning likely");
  }

  @Test
  void fileWithoutAServerFails() {
    assertThat(findings(resolvConf("search a.test")))
        .containsExactly("resolv-no-nameserver error certain 'search a.test'");
    assertThat(only(NoNameserver.class, MISSING).fileMissing()).isTrue();
  }

  @Test
  void noServerIsNeededWithALocalOneOrWithNssResolve() {
    assertThat(findings(resolvConf("search a.test") + UNBOUND)).isEmpty();
    assertThat(
            findings(resolvConf("search a.test") + nsswitch("resolve [!UNAVAIL=return] files dns")))
        .isEmpty();
    assertThat(findings("$ grep search /etc/resolv.conf\nsearch a.test\n")).isEmpty();
    assertThat(findings(resolvConf("nameserver 10.x.x.x"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "nameserver dns.corp.test|not an IP address",
        "nameserver 10.0.0.1:5353|port",
        "nameserver 10.0.0.1,10.0.0.2|comma",
        "nameserver 10.0.0.1 10.0.0.2|only the first",
        "Nameserver 10.0.0.1|did you mean",
        "' nameserver 10.0.0.1'|indented"
      })
  void invalidServerNamesItsCause(String line, String cause) {
    assertThat(only(InvalidNameserver.class, resolvConf("nameserver 10.0.0.9", line)).message())
        .contains(cause);
  }

  @Test
  void windowsLineEndingsAreTheCauseOfHavingNoServer() {
    List<Finding> found = report("nameserver 10.0.0.1\r\n").findings();
    assertThat(found.get(0).diagnosis().message()).contains("carriage return");
    assertThat(found.get(1).causedBy()).contains(found.get(0));
  }

  @Test
  void oddButValidServersPass() {
    assertThat(findings(resolvConf("nameserver fe80::1%eth0", "nameserver 10.1 # short form")))
        .isEmpty();
  }

  @Test
  void fourthServerIsDroppedUnlessItRepeatsOne() {
    String three = resolvConf("nameserver 10.0.0.1", "nameserver 10.0.0.2", "nameserver 10.0.0.3");
    assertThat(only(TooManyNameservers.class, three + "nameserver 10.0.0.4\n").dropped())
        .containsExactly(IpAddress.of("10.0.0.4"));
    assertThat(findings(three + "nameserver 10.0.0.1\n")).isEmpty();
  }

  @Test
  void linkDanglesWhenItsTargetIsAbsentOrItsOwnerStopped() {
    assertThat(findings(STUB_LINK + MISSING))
        .singleElement()
        .asString()
        .startsWith("resolv-dangling-link error certain");
    assertThat(
            only(DanglingLink.class, STUB_LINK + service("systemd-resolved", "inactive")).target())
        .hasToString("/run/systemd/resolve/stub-resolv.conf");
    assertThat(findings(STUB_LINK + service("systemd-resolved", "active"))).isEmpty();
  }

  @Test
  void fileThatOnlyRootCanReadFailsForUsers() {
    String listing =
        "$ ls -l /etc/resolv.conf\n-rw------- 1 root root 20 Jan  1 10:00 /etc/resolv.conf\n";
    assertThat(findings(listing + pingFails("a.test")))
        .singleElement()
        .asString()
        .startsWith("resolv-unreadable error confirmed");
    assertThat(findings(listing.replace("-rw-------", "-r--r--r--"))).isEmpty();
  }

  @Test
  void localServerMustListen() {
    String local = resolvConf("nameserver 127.0.0.1");
    assertThat(findings(local + NO_SOCKETS))
        .containsExactly("resolv-local-server-absent error certain '127.0.0.1'");
    assertThat(findings(local + "nameserver 192.0.2.1\n" + NO_SOCKETS))
        .containsExactly("resolv-local-server-absent warning certain '127.0.0.1'");
    assertThat(findings(local + UNBOUND)).isEmpty();
    assertThat(findings(local)).isEmpty();
  }

  @Test
  void failurePointsToAnAbsentLocalServer() {
    assertThat(
            findings(
                resolvConf("nameserver 127.0.1.1")
                    + "$ ping a.test\nping: a.test: Temporary failure in name resolution\n"))
        .containsExactly("resolv-local-server-absent error likely '127.0.1.1'");
  }

  @Test
  void stubOfAStoppedResolvedIsAbsent() {
    assertThat(
            only(
                    LocalServerAbsent.class,
                    resolvConf("nameserver 127.0.0.53") + service("systemd-resolved", "inactive"))
                .server())
        .hasToString("127.0.0.53");
  }

  @ParameterizedTest
  @CsvSource({"10.0.0.1,10.0.0.2", "10.0.0.2,10.0.0.1"})
  void serversThatDisagreeAreMixedInAnyOrder(String first, String second) {
    assertThat(
            findings(
                resolvConf("nameserver " + first, "nameserver " + second)
                    + dig("@10.0.0.1 db.shop.example", "10.9.9.9")
                    + digStatus("10.0.0.2", "db.shop.example", "NXDOMAIN")))
        .singleElement()
        .asString()
        .startsWith("resolv-mixed-nameservers warning")
        .endsWith("'10.0.0.2'");
  }

  @Test
  void publicAndPrivateServersAreSuspectOnlyWithPrivateNames() {
    String both = resolvConf("nameserver 8.8.8.8", "nameserver 10.0.0.1");
    assertThat(findings(both + pingFails("vault.service.consul")))
        .containsExactly("resolv-mixed-nameservers error likely '8.8.8.8'");
    assertThat(findings(both + dig("example.com", "192.0.2.8"))).isEmpty();
    assertThat(
            findings(
                resolvConf("nameserver 10.0.0.1", "nameserver 10.0.0.2", "search corp.internal")))
        .isEmpty();
  }

  @Test
  void rotateMattersOnlyWhereServersDiffer() {
    String rotating =
        resolvConf("nameserver 10.0.0.1", "nameserver 10.0.0.2", "options rotate")
            + dig("@10.0.0.1 db.shop.example", "10.9.9.9");
    assertThat(
            findings(
                rotating
                    + digStatus("10.0.0.2", "db.shop.example", "NXDOMAIN")
                    + pingFails("db.shop.example")))
        .first()
        .isEqualTo("resolv-rotate-split-view error confirmed 'rotate'");
    assertThat(findings(rotating + dig("@10.0.0.2 db.shop.example", "10.9.9.9"))).isEmpty();
  }

  @Test
  void kubeletDropsServersOfItsOwnFile() {
    assertThat(
            findings(
                """
                $ cat /var/lib/kubelet/config.yaml
                kind: KubeletConfiguration
                resolvConf: /etc/kubernetes/resolv.conf
                $ cat /etc/kubernetes/resolv.conf
                nameserver 10.0.0.1
                nameserver 10.0.0.2
                nameserver 10.0.0.3
                nameserver 10.0.0.4
                """))
        .containsExactly("resolv-too-many-nameservers warning certain '10.0.0.4'");
  }

  @Test
  void refusalOnLoopbackTellsOfAFileThatIsNotShown() {
    String refused =
"""
$ dig a.test
;; communications error to %s#53: connection refused
;; no servers could be reached
""";
    assertThat(findings(refused.formatted("::1")))
        .singleElement()
        .asString()
        .startsWith("resolv-no-nameserver error likely");
    assertThat(findings(refused.formatted("127.0.0.53")))
        .singleElement()
        .asString()
        .startsWith("resolv-local-server-absent error likely");
    assertThat(findings(STUB_LINK + refused.formatted("127.0.0.1")))
        .singleElement()
        .asString()
        .startsWith("resolv-dangling-link error likely");
    assertThat(findings(refused.formatted("10.0.0.1"))).isEmpty();
  }
}
