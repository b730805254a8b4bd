package dev.whydns.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Report;
import dev.whydns.source.Source;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each rule that concludes from a failed lookup fires on a text, and not after one small edit. */
class LookupRulesTest {
  private record Case(String id, String text, String from, String to) {
    @Override
    public String toString() {
      return id + ", but not with '" + to + "' for '" + from + "'";
    }
  }

  private static final String COMPOSE =
      """
      $ cat compose.yaml
      services:
        cache:
          image: redis:7
      $ docker compose logs api
      api-1  | Error: getaddrinfo ENOTFOUND kv
      """;

  private static final String EXITED =
      """
      php exited with code 0
      nginx: [emerg] host not found in upstream "php:9000" in /etc/nginx/nginx.conf:9
      """;

  private static final String SERVICES =
      """
      $ kubectl logs web
      dial tcp: lookup orders.shop.svc.cluster.local on 10.96.0.10:53: no such host
      $ kubectl -n shop get svc
      NAME      TYPE        CLUSTER-IP   EXTERNAL-IP   PORT(S)   AGE
      billing   ClusterIP   10.96.4.7    <none>        80/TCP    9d
      """;

  private static final String OTHER_DOMAIN =
      """
      $ kubectl exec web -- cat /etc/resolv.conf
      search default.svc.k8s.example svc.k8s.example k8s.example
      nameserver 10.96.0.10
      $ kubectl logs web
      dial tcp: lookup db.shop.svc.cluster.local on 10.96.0.10:53: no such host
      """;

  private static final String ACCESS_LIST =
      """
      $ ping www.example.org
      ping: www.example.org: Temporary failure in name resolution
      $ journalctl -u named
      named[612]: client @0x7f ::1#40112 (www.example.org): query (cache) 'www.example.org/A/IN' denied
      """;

  private static final String SEARCH_FAILS =
      """
      $ cat /etc/resolv.conf
      search gateway.example
      nameserver 10.0.0.2
      options ndots:5
      $ host www.example.org
      Host www.example.org.gateway.example not found: 2(SERVFAIL)
      """;

  private static final String PLACEHOLDERS =
      "$ cat /etc/resolv.conf\nnameserver fec0:0:0:ffff::1\n";
  private static final String SUFFIXED = "lookup a.example.org.lan on 10.0.0.2:53: no such host";
  private static final String AT_PUBLIC = "lookup db.shop.svc on 8.8.8.8:53: no such host";
  private static final String NODE =
      "Get https://w1:10250/stats: dial tcp: lookup w1 on 10.96.0.10:53: no such host";
  private static final String NGINX =
      "recv() failed (111: Connection refused) while resolving, resolver: 127.0.0.11:53";
  private static final String EMPTY_UNDER_SUFFIX =
      "Server: 10.0.0.2\nAddress: 10.0.0.2#53\n\n*** Can't find a.example.org.lan: No answer\n";
  private static final String MISDIRECTED = "lookup-misdirected";

  static Stream<Case> cases() {
    return Stream.of(
        new Case("name-malformed", "getaddrinfo ENOTFOUND db:5432", ":5432", ""),
        new Case("name-malformed", "ssh: Could not resolve hostname nas:: Try again", "::", ":"),
        new Case("name-near-miss", SERVICES.replace("orders", "biling"), "biling", "billing2"),
        new Case(
            "name-near-miss", "lookup githib.com: no such host", "no such host", "i/o timeout"),
        new Case("name-has-search-suffix", SUFFIXED, ".org.lan", ".lan"),
        new Case("name-has-search-suffix", SUFFIXED, "no such host", "i/o timeout"),
        new Case("name-other-cluster-domain", OTHER_DOMAIN, "svc.cluster.local", "svc"),
        new Case("name-other-cluster-domain", OTHER_DOMAIN, "no such host", "i/o timeout"),
        new Case("container-not-found", COMPOSE, "cache:", "kv:"),
        new Case("container-not-found", COMPOSE, "redis:7", "redis:7\n    container_name: kv"),
        new Case("container-not-found", EXITED, "php exited", "migrate exited"),
        new Case("service-not-found", SERVICES, "billing", "orders "),
        new Case("service-not-found", SERVICES, "-n shop", "-n test"),
        new Case("service-not-found", SERVICES, "no such host", "i/o timeout"),
        new Case("server-states-cause", ACCESS_LIST, "'www.example.org", "'scan.example.net"),
        new Case("resolv-placeholder-nameserver", PLACEHOLDERS, "::1", "::1\nnameserver 10.0.0.2"),
        new Case("resolv-search-stops-early", SEARCH_FAILS, ".gateway.example not", " not"),
        new Case(MISDIRECTED, AT_PUBLIC, "8.8.8.8", "10.96.0.10"),
        new Case(MISDIRECTED, AT_PUBLIC, "no such host", "i/o timeout"),
        new Case(MISDIRECTED, AT_PUBLIC.replace("shop.svc", "corp"), ".corp", ".example.org"),
        new Case(MISDIRECTED, "getaddrinfo ENOTFOUND host.docker.internal", "host.", "db."),
        new Case(MISDIRECTED, "UnknownHostException: web-6b8756994f-zzf49", "-zzf49", ""),
        new Case(
            MISDIRECTED,
            "lookup c3d0d2984699: no such host",
            "lookup",
            "sudo: unable to resolve host"),
        new Case(
            "name-near-miss",
            "lookup locahost on 127.0.0.53:53: server misbehaving",
            "locahost",
            "db"),
        new Case(
            "server-states-cause",
            "Warning DNSConfigForming kubelet Nameserver limits were exceeded",
            "were exceeded",
            "hold"),
        new Case(
            "server-states-cause",
            "failed to bind udp listener on 10.89.0.1:53: IO error: Address already in use",
            "udp",
            "unix"),
        new Case(
            "name-asked-by-node",
            "Failed to pull image \"hub.ci.svc:5000/a\": dial tcp: lookup hub.ci.svc: no such host",
            "pull image",
            "call"),
        new Case(
            "server-states-cause",
            "*1 no resolver defined to resolve api.example.org, client",
            "no resolver defined to",
            "could not"),
        new Case("name-malformed", "lookup port=0: no such host", "=", "-"),
        new Case("name-has-search-suffix", EMPTY_UNDER_SUFFIX, ".org.lan", ".org"),
        new Case(MISDIRECTED, NODE, ":10250", ":8080"),
        new Case(MISDIRECTED, NGINX, "127.0.0.11", "10.0.0.2"));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void firesFirstAndIsQuietAfterTheEdit(Case example) {
    Report report = check(example.text);

    assertThat(ids(report)).startsWith(example.id);
    assertThat(report.inquiries()).isEmpty();
    assertThat(example.text).contains(example.from);
    assertThat(ids(check(example.text.replace(example.from, example.to))))
        .doesNotContain(example.id);
  }

  @Test
  void deniedQueryIsNoSignOfAnUnreadableResolvConf() {
    String session =
        """
        root@box:~# nslookup db.corp.example
        Server: 10.0.0.2
        Address: 10.0.0.2#53

        Name: db.corp.example
        Address: 10.0.0.7
        ana@box:~$ nslookup db.corp.example
        """;

    assertThat(ids(check(session + ";; connection timed out; no servers could be reached\n")))
        .contains("resolv-unreadable");
    assertThat(ids(check(session + "** server can't find db.corp.example: NXDOMAIN\n")))
        .doesNotContain("resolv-unreadable");
  }

  @Test
  void portInUseIsReadInOtherLanguages() {
    String log = "dnsmasq[9]: failed to create listening socket for port 53: ";

    assertThat(ids(check(log + "Adresse déjà utilisée"))).containsExactly("port-53-conflict");
    assertThat(ids(check(log + "Permission non accordée"))).isEmpty();
  }

  private static List<String> ids(Report report) {
    return report.findings().stream().map(finding -> finding.id().text()).toList();
  }

  private static Report check(String text) {
    return WhyDns.check(Source.of("paste.txt", text));
  }
}
