package dev.whydns.rules.hosts;

import static dev.whydns.testing.HostChecks.dig;
import static dev.whydns.testing.HostChecks.digStatus;
import static dev.whydns.testing.HostChecks.findings;
import static dev.whydns.testing.HostChecks.hostsFile;
import static dev.whydns.testing.HostChecks.musl;
import static dev.whydns.testing.HostChecks.nsswitch;
import static dev.whydns.testing.HostChecks.only;
import static dev.whydns.testing.HostChecks.pingFails;
import static dev.whydns.testing.HostChecks.pingWorks;
import static dev.whydns.testing.HostChecks.resolvConf;
import static dev.whydns.testing.HostChecks.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.net.IpAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostsRulesTest {
  private static final String MACHINE = "$ hostname\nweb-7\n" + resolvConf("nameserver 192.0.2.1");

  @Test
  void malformedLineExplainsTheFailureOfItsName() {
    assertThat(findings(hostsFile("db.test 10.1.1.1") + pingFails("db.test")))
        .containsExactly("hosts-malformed-line error confirmed 'db.test'");
  }

  @Test
  void indentedLineIsMalformedForMuslOnly() {
    assertThat(only(MalformedHostsLine.class, hostsFile("  10.1.1.1 db") + musl()).message())
        .contains("indented");
    assertThat(findings(hostsFile("  10.1.1.1 db # note"))).isEmpty();
  }

  @Test
  void staleEntryOverridesDns() {
    String entry = MACHINE + hostsFile("10.1.1.1 db.test");
    assertThat(only(HostsOverridesDns.class, entry + dig("db.test", "10.2.2.2")).dnsAddresses())
        .containsExactly(IpAddress.of("10.2.2.2"));
    assertThat(findings(entry + dig("db.test", "10.1.1.1"))).isEmpty();
    assertThat(findings(entry + dig("db.test AAAA", "2001:db8::1"))).isEmpty();
    assertThat(
            findings(
                MACHINE + hostsFile("127.0.1.1 web-7.test web-7") + dig("web-7.test", "10.2.2.2")))
        .isEmpty();
  }

  @Test
  void ownNameIsUnresolvableOnceDnsIsShownToLackIt() {
    String bare = MACHINE + hostsFile("::1 localhost") + nsswitch("files dns");
    assertThat(findings(bare + pingFails("web-7")))
        .containsExactly("hostname-unresolvable error confirmed 'web-7'");
    assertThat(
            only(HostNameUnresolvable.class, bare + digStatus("192.0.2.1", "web-7", "NXDOMAIN"))
                .hostName())
        .hasToString("web-7");
    assertThat(findings(bare)).isEmpty();
    assertThat(
            findings(
                bare.replace("files dns", "files dns myhostname")
                    + digStatus("192.0.2.1", "web-7", "NXDOMAIN")))
        .isEmpty();
  }

  @Test
  void sudoNamesTheMachine() {
    assertThat(
            only(
                    HostNameUnresolvable.class,
                    "$ sudo true\nsudo: unable to resolve host web-7: Name or service not known\n")
                .hostName())
        .hasToString("web-7");
  }

  @Test
  void kubeletDoesNotUseMyhostname() {
    String node =
        MACHINE
            + hostsFile("::1 localhost")
            + nsswitch("files dns myhostname")
            + digStatus("192.0.2.1", "web-7", "NXDOMAIN")
            + service("kubelet", "active");
    assertThat(only(HostNameUnresolvable.class, node).message()).contains("kubelet");
  }

  @Test
  void privateAddressThatDigDoesNotGetPointsToTheHostsFile() {
    assertThat(
            findings(
                MACHINE + pingWorks("db.test", "db.test", "10.1.1.1") + dig("db.test", "10.2.2.2")))
        .singleElement()
        .asString()
        .startsWith("hosts-overrides-dns warning likely");
    assertThat(
            findings(
                MACHINE
                    + pingWorks("cdn.test", "cdn.test", "192.0.2.7")
                    + dig("cdn.test", "192.0.2.8")))
        .isEmpty();
  }

  @Test
  void javasLookupOfTheLocalHostNamesTheMachine() {
    assertThat(
            only(
                    HostNameUnresolvable.class,
                    "java.net.UnknownHostException: web-7: web-7: Name or service not known\n")
                .hostName())
        .hasToString("web-7");
    assertThat(findings("java.net.UnknownHostException: web-7: Name or service not known\n"))
        .isEmpty();
  }

  @Test
  void promptNamesTheMachineForHostname() {
    assertThat(
            only(
                    HostNameUnresolvable.class,
                    "[root@web-7 ~]# hostname -f\nhostname: Name or service not known\n")
                .hostName())
        .hasToString("web-7");
  }

  @Test
  void localhostFailsForWantOfAnEntryOrBecauseTheFileIsPassedOver() {
    String failure = "$ ./app\nlisten tcp: lookup localhost on 192.0.2.1:53: no such host\n";
    assertThat(
            only(HostNameUnresolvable.class, "$ cat /etc/hosts\n10.1.1.1 db\n" + failure)
                .hostName())
        .hasToString("localhost");
    assertThat(findings(failure))
        .singleElement()
        .asString()
        .startsWith("nss-hosts-file-bypassed error likely");
    assertThat(findings(failure + nsswitch("files dns"))).isEmpty();
  }

  @Test
  void digMissesANameThatOnlyTheHostsFileHas() {
    String denied =
        MACHINE + hostsFile("10.1.1.1 db.test") + digStatus("192.0.2.1", "db.test", "NXDOMAIN");
    assertThat(findings(denied))
        .singleElement()
        .asString()
        .startsWith("hosts-unseen-by-dns-tools info");
    assertThat(findings(denied + pingFails("db.test")))
        .noneMatch(finding -> finding.startsWith("hosts-unseen"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"10.... db", "192.168.x.x db", "<public address> db", "10.1.<hidden> db"})
  void redactedAddressIsNoFault(String line) {
    assertThat(findings(hostsFile(line))).isEmpty();
  }
}
