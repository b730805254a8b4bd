package dev.whydns.rules.resolv;

import static dev.whydns.testing.HostChecks.dig;
import static dev.whydns.testing.HostChecks.digStatus;
import static dev.whydns.testing.HostChecks.findings;
import static dev.whydns.testing.HostChecks.glibc;
import static dev.whydns.testing.HostChecks.musl;
import static dev.whydns.testing.HostChecks.only;
import static dev.whydns.testing.HostChecks.pingFails;
import static dev.whydns.testing.HostChecks.pingWorks;
import static dev.whydns.testing.HostChecks.resolvConf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.net.DomainName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SearchRulesTest {
  private static String conf(String... lines) {
    return resolvConf(lines) + "nameserver 10.0.0.1\n";
  }

  @Test
  void laterLineDiscardsEarlierDomains() {
    assertThat(findings(conf("search a.test b.test", "domain b.test")))
        .containsExactly("resolv-search-overridden warning certain 'a.test'");
    assertThat(findings(conf("domain a.test", "search b.test A.test."))).isEmpty();
  }

  @Test
  void searchLimitIsThatOfTheLibrary() {
    String seven = conf("search a.test b.test c.test d.test e.test f.test g.test");
    assertThat(only(SearchTooLong.class, seven + glibc("2.17")).lostDomains())
        .containsExactly(DomainName.of("g.test"));
    assertThat(findings(seven + glibc("2.26"))).isEmpty();
    assertThat(findings(seven)).isEmpty();
    assertThat(findings(seven + pingFails("db") + dig("db.g.test", "10.9.9.9")))
        .containsExactly("resolv-search-too-long error likely 'g.test'");
  }

  @Test
  void muslSkipsALongSearchLineWhole() {
    assertThat(
            only(
                    SearchTooLong.class,
                    conf("search a.test" + (" " + "b".repeat(60) + ".test").repeat(4)) + musl())
                .lostDomains())
        .contains(DomainName.of("a.test"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "options ndots:20|as ndots:15",
        "options ndot:2|not a known",
        "options attempts 3|not a known",
        "options timeout:1,rotate|commas",
        "ndots:5|not a keyword"
      })
  void ignoredOptionNamesItsCause(String line, String cause) {
    assertThat(only(OptionIgnored.class, conf(line)).message()).contains(cause);
  }

  @Test
  void optionsDependOnTheLibrary() {
    assertThat(findings(conf("options edns0 trust-ad single-request # tuned by ops"))).isEmpty();
    assertThat(findings(conf("options edns0 trust-ad single-request") + musl()))
        .containsExactly("resolv-option-ignored warning certain 'single-request'");
  }

  @Test
  void emptyAnswerEndsTheSearchForMuslOnly() {
    String shown =
        conf("search cdn.example", "options ndots:5")
            + digStatus("10.0.0.1", "github.com.cdn.example", "NOERROR");
    assertThat(only(SearchStopsEarly.class, shown + musl()).intended()).hasToString("github.com");
    assertThat(findings(shown + glibc("2.36"))).isEmpty();
    assertThat(findings(shown.replace("NOERROR", "NXDOMAIN") + musl())).isEmpty();
    assertThat(findings(shown + pingFails("github.com")))
        .containsExactly("resolv-search-stops-early error likely 'cdn.example'");
  }

  @Test
  void refusalEndsTheSearchListForGlibc() {
    assertThat(
            only(
                    SearchStopsEarly.class,
                    conf("search old.test new.test")
                        + digStatus("10.0.0.1", "db.old.test", "REFUSED")
                        + digStatus("10.0.0.1", "db", "NXDOMAIN")
                        + dig("db.new.test", "10.9.9.9")
                        + pingFails("db"))
                .stoppedAt())
        .hasToString("db.old.test");
  }

  @Test
  void failureOfAKnownNamePointsToTheSearchListOnMusl() {
    assertThat(
            findings(
                conf("search shop.svc.cluster.local cdn.example", "options ndots:5")
                    + musl()
                    + dig("github.com", "192.0.2.8")
                    + pingFails("github.com")))
        .containsExactly("resolv-search-stops-early error likely 'cdn.example'");
  }

  @Test
  void muslDoesNotSearchForANameWithEnoughDots() {
    String shown =
        conf("search corp.test") + dig("db.prod.corp.test", "10.9.9.9") + pingFails("db.prod");
    assertThat(findings(shown + musl()))
        .containsExactly("resolv-ndots-disables-search error confirmed 'corp.test'");
    assertThat(findings(shown + glibc("2.36"))).isEmpty();
    assertThat(findings(conf("search corp.test") + musl() + pingFails("nowhere.com"))).isEmpty();
  }

  @Test
  void ndotsZeroTurnsTheSearchOffForMusl() {
    assertThat(
            only(NdotsDisablesSearch.class, conf("search corp.test", "options ndots:0") + musl())
                .ndots())
        .isZero();
    assertThat(findings(conf("search corp.test", "options ndots:0"))).isEmpty();
    assertThat(findings(conf("options ndots:0") + musl())).isEmpty();
  }

  @Test
  void wildcardCapturesAnOutsideName() {
    String wildcard =
        conf("search apps.test", "options ndots:5") + dig("'*.apps.test'", "10.1.1.1");
    assertThat(
            only(SearchCapturesName.class, wildcard + dig("github.com", "192.0.2.8")).capturedAs())
        .hasToString("github.com.apps.test");
    assertThat(findings(wildcard)).isEmpty();
    assertThat(findings(wildcard + pingWorks("shop", "shop.apps.test", "10.1.1.1"))).isEmpty();
    assertThat(findings(wildcard.replace("ndots:5", "ndots:1") + dig("github.com", "192.0.2.8")))
        .isEmpty();
  }

  @Test
  void outsideNameAnsweredUnderASearchDomainPointsToAWildcard() {
    assertThat(
            findings(
                conf("search apps.test", "options ndots:5")
                    + pingWorks("github.com", "github.com.apps.test", "10.1.1.1")))
        .containsExactly("resolv-search-captures-name error likely 'apps.test'");
  }

  @Test
  void sameNameUnderTwoDomainsIsNoWildcard() {
    assertThat(
            findings(
                conf("search a.test b.test")
                    + pingWorks("db", "db.a.test", "10.1.1.1")
                    + dig("db.b.test", "10.2.2.2")))
        .isEmpty();
  }

  @Test
  void kubeletCountsTheClusterDomainsTowardsItsLimit() {
    String node = conf("search a.test b.test c.test d.test") + "$ kubelet --version\n";
    assertThat(only(SearchTooLong.class, node + "Kubernetes v1.24.3\n").lostDomains())
        .containsExactly(DomainName.of("d.test"));
    assertThat(findings(node + "Kubernetes v1.28.0\n")).isEmpty();
  }

  @Test
  void sharedAddressShowsTheWildcard() {
    assertThat(
            findings(
                conf("search apps.test", "options ndots:5")
                    + pingWorks("github.com", "apps.test", "10.1.1.1")
                    + dig("github.com", "192.0.2.8")
                    + dig("qwerty.apps.test", "10.1.1.1")))
        .containsExactly("resolv-search-captures-name error confirmed 'apps.test'");
  }

  @Test
  void printedNameShowsTheSearchDomainOfAFileThatIsNotShown() {
    assertThat(
            only(
                    SearchCapturesName.class,
                    pingWorks("github.com", "github.com.apps.test", "10.1.1.1"))
                .intended())
        .hasToString("github.com");
    assertThat(findings(pingWorks("db", "db.apps.test", "10.1.1.1"))).isEmpty();
  }
}
