package dev.whydns.rules.coredns;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Report;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.source.Source;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("deprecation") // It runs one family of rules alone.
class CoreDnsRulesTest {
  private static final String STOCK =
      ".:53 {;errors;kubernetes cluster.local in-addr.arpa ip6.arpa {;pods insecure;fallthrough"
          + " in-addr.arpa ip6.arpa;};forward . /etc/resolv.conf;cache 30;loop;}";
  private static final String TIMEOUT =
      "[ERROR] plugin/errors: 2 www.example.com. A: read udp 10.244.0.2:35191->10.50.0.53:53: i/o"
          + " timeout\n";

  /** A semicolon stands for a line break. */
  private static Source corefile(String text) {
    return Source.of("Corefile", text.replace(";", "\n"));
  }

  private static String configMap(String name, String key, String text) {
    return "$ kubectl -n kube-system get cm "
        + name
        + " -o yaml\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: "
        + name
        + "\n  namespace: kube-system\ndata:\n  "
        + key
        + ": |\n"
        + text.replace(";", "\n").indent(4);
  }

  private static Source paste(String... parts) {
    return Source.of("paste.txt", String.join("", parts));
  }

  private static String failedLookup(String name, String code) {
    return "$ kubectl exec web -- nslookup "
        + name
        + "\nServer: 10.96.0.10\nAddress: 10.96.0.10#53\n\n** server can't find "
        + name
        + ": "
        + code
        + "\n";
  }

  private static Report check(Source... sources) {
    Report report = WhyDns.check(WhyDns.read(sources), CoreDnsRules.all());
    assertThat(report.crashes()).isEmpty();
    return report;
  }

  private static String summary(Report report) {
    return report.findings().stream()
        .map(
            finding ->
                finding.severity()
                    + " "
                    + finding.id()
                    + " @ "
                    + finding.diagnosis().evidence().get(0).span().wholeLine().text().strip())
        .collect(joining("; "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
              . {;forward . 127.0.0.1;}                                              | error coredns-forward-loop @ forward . 127.0.0.1
              . {;forward . 127.0.0.53;}                                             | error coredns-forward-loop @ forward . 127.0.0.53
          . {;bind 10.0.0.5;forward . 8.8.8.8 10.0.0.5;}                         | error coredns-forward-loop @ forward . 8.8.8.8 10.0.0.5
              . {;forward . 127.0.0.1:54;};.:54 {;forward . 127.0.0.1;}              | error coredns-forward-loop @ forward . 127.0.0.1:54
              . {;forward . 8.8.8.8;};corp {;forward . ::1;}                         | error coredns-forward-loop @ forward . ::1
              . {;whoami;};.:53 {;whoami;}                                           | error coredns-duplicate-zone @ .:53 {
              a.test {;whoami;};A.test. {;bind ::1;whoami;}                          | error coredns-duplicate-zone @ A.test. {
              10.0.0.0/23 {;whoami;};1.0.10.in-addr.arpa {;whoami;}                  | error coredns-duplicate-zone @ 1.0.10.in-addr.arpa {
              . {;bind ::1;bind 127.0.0.1 ::1;whoami;}                               | error coredns-duplicate-zone @ bind 127.0.0.1 ::1
          . {;forward . 8.8.8.8;forward corp 10.0.0.2;}                          | warning coredns-forward-shadowed @ forward corp 10.0.0.2
          . {;cache;cache 30;}                                                   | error coredns-duplicate-zone @ cache 30
              . {;forward . 8.8.8.8;hosts {;10.0.0.1 a.test;};}                      | error coredns-missing-fallthrough @ hosts {
              . {;hosts {;10.0.0.1 a.test;fallthrough test;};forward . 8.8.8.8;}     | error coredns-missing-fallthrough @ hosts {
              . {;kubernetes;forward . 8.8.8.8;}                                     | error coredns-missing-fallthrough @ kubernetes
              . {;template IN A test {;match ^x;};hosts h test {;10.0.0.1 a.test;};} | error coredns-missing-fallthrough @ template IN A test {
              . {;file db.corp;forward . 8.8.8.8;}                                   | warning coredns-missing-fallthrough @ file db.corp
              . {;template ANY AAAA {;rcode NXDOMAIN;};forward . 8.8.8.8;}           | warning coredns-nxdomain-for-other-type @ template ANY AAAA {
              . {;forward .;}                                                        | error coredns-no-upstream @ forward .
              . {;kubernetes cluster.local;}                                         | warning coredns-no-upstream @ . {
              cluster.local {;kubernetes;}                                           | warning coredns-no-upstream @ cluster.local {
              . {;rewrite name suffix .old .new;forward . 8.8.8.8;}                  | warning coredns-rewrite-answer-mismatch @ rewrite name suffix .old .new
              . {;rewrite name regex ^(a+)-[0-9]{2}[.]x {1}.y;forward . 8.8.8.8;}    | warning coredns-rewrite-answer-mismatch @ rewrite name regex ^(a+)-[0-9]{2}[.]x {1}.y
              . {;rewrite stop {;name regex (.*)[.]x {1}.y;answer name (.*)[.]z {1}.x;};forward . 8.8.8.8;} | warning coredns-rewrite-answer-mismatch @ rewrite stop {
          """)
  void firesOnACorefileAlone(String text, String expected) {
    assertThat(summary(check(corefile(text)))).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        STOCK,
        ". {;forward . 127.0.0.1:5353;}",
        ". {;forward . 127.0.0.11;}",
        ". {;forward corp 10.0.0.2;forward . 8.8.8.8;}",
        ". {;forward . 8.8.8.8 {;except corp;};forward corp 10.0.0.2;}",
        ". {;forward . 8.8.8.8 {;next NXDOMAIN;};forward corp 10.0.0.2;}",
        ". {;forward . 8.8.8.8;};corp {;forward . 10.0.0.2;}",
        ". {;kubernetes cluster.local;...;}",
        ". {;hosts {;10.0.0.1 a.test;...;};forward . 8.8.8.8;}",
        "***REDACTED***:53 {;forward . ****;};***REDACTED***:53 {;forward . <ip>;}",
        ". {;bind 10.0.0.5;forward . 127.0.0.53;}",
        ".:1053 {;forward . 127.0.0.53;}",
        ". {;bind 10.0.0.5;forward . 127.0.0.1;}",
        ". {;forward corp 127.0.0.1;};corp {;whoami;}",
        ". {;whoami;};.:54 {;whoami;};tls://. {;whoami;}",
        ". {;bind ::1;whoami;};. {;bind 127.0.0.1;whoami;}",
        ". {;view a {;expr true;};whoami;};. {;whoami;}",
        "{% if a %};. {;whoami;};{% else %};. {;log;};{% endif %}",
        ". {;hosts {;10.0.0.1 a.test;fallthrough;};forward . 8.8.8.8;}",
        ". {;hosts {;10.0.0.1 a.test;};}",
        ". {;hosts h test {;10.0.0.1 a.test;};forward . 8.8.8.8;}",
        "corp {;file db.corp;forward . 8.8.8.8;}",
        ". {;kubernetes cluster.local in-addr.arpa;forward . 8.8.8.8;}",
        ". {;template ANY AAAA {;rcode NOERROR;};forward . 8.8.8.8;}",
        ". {;template ANY ANY ads.test {;rcode NXDOMAIN;};forward . 8.8.8.8;}",
        ". {;rewrite name a.old a.new;forward . 8.8.8.8;}",
        ". {;rewrite name suffix .old .new answer auto;forward . 8.8.8.8;}",
        ". {;rewrite stop {;name regex (.*)[.]x {1}.y;answer name (.*)[.]y {1}.x;};forward ."
            + " 8.8.8.8;}",
        ". {;kubernetes cluster.local;import more/*.conf;}"
      })
  void isQuietOnANearMiss(String text) {
    assertThat(summary(check(corefile(text)))).isEmpty();
  }

  @Test
  void theStubInThePodIsALoopAndTheFixNamesTheRealServers() {
    Report report =
        check(
            paste(
                "$ cat /etc/resolv.conf\nnameserver 127.0.0.53\n",
                "$ cat /run/systemd/resolve/resolv.conf\nnameserver 10.20.0.2\n",
                configMap("coredns", "Corefile", STOCK)));
    assertThat(summary(report)).isEqualTo("warning coredns-forward-loop @ nameserver 127.0.0.53");
    ForwardLoop loop = report.diagnoses(ForwardLoop.class).get(0);
    assertThat(loop.cycle()).containsExactly(Endpoint.dns(IpAddress.of("127.0.0.53")));
    assertThat(loop.message()).endsWith("will exit at start-up");
    assertThat(loop.fixes().get(0).title())
        .contains("/run/systemd/resolve/resolv.conf, which lists 10.20.0.2");
  }

  @Test
  void aLooseClusterCorefileRunsInAPodOfTheNode() {
    assertThat(summary(check(corefile(STOCK), Source.of("resolv.conf", "nameserver 127.0.0.53\n"))))
        .isEqualTo("warning coredns-forward-loop @ nameserver 127.0.0.53");
  }

  @Test
  void anAssumedLoopYieldsToALookupThatWorks() {
    assertThat(
            summary(
                check(
                    paste(
                        "$ cat /etc/resolv.conf\nnameserver 127.0.0.53\n",
                        configMap("coredns", "Corefile", STOCK),
"""
$ kubectl exec web -- nslookup example.com
Server: 10.96.0.10
Address: 10.96.0.10#53

Name: example.com
Address: 192.0.2.1
"""))))
        .isEmpty();
  }

  @Test
  void theLoopPluginsLogPointsAtTheNodesLoopbackServer() {
    assertThat(
            summary(
                check(
                    paste(
                        "[FATAL] plugin/loop: Loop (127.0.0.1:55953 -> :53) detected for zone"
                            + " \".\", see the manual. Query: \"HINFO 45.36.\"\n",
                        "$ cat /etc/resolv.conf\nnameserver 127.0.1.1\n"))))
        .isEqualTo("error coredns-forward-loop @ nameserver 127.0.1.1");
  }

  @Test
  void anEarlyLoopPluginThatForwardsOutsideCountedItsOwnRetries() {
    String log = "[FATAL] plugin/loop: Seen \"HINFO IN 45.36.\" more than twice, loop detected\n";
    assertThat(
            summary(
                check(
                    paste(
                        log,
                        configMap(
                            "coredns", "Corefile", STOCK.replace("/etc/resolv.conf", "8.8.8.8"))))))
        .startsWith("error coredns-upstream-unreachable")
        .doesNotContain("forward-loop");
  }

  @Test
  void aCustomServerMayNotRedefineTheRootZone() {
    String custom = configMap("coredns-custom", "a.server", ". {;whoami;}");
    assertThat(
            summary(
                check(
                    paste(
                        configMap("coredns", "Corefile", STOCK + ";import custom/*.server"),
                        custom))))
        .isEqualTo("error coredns-duplicate-zone @ . {");
    assertThat(summary(check(paste(custom)))).isEqualTo("warning coredns-duplicate-zone @ . {");
    assertThat(summary(check(paste(configMap("coredns-custom", "a.server", "corp {;whoami;}")))))
        .isEmpty();
  }

  @Test
  void aNarrowClaimIsAFaultOnceANameInItIsSeenToFail() {
    String corefile =
        configMap(
            "coredns",
            "Corefile",
            STOCK.replace("errors", "hosts h corp.test {;10.0.0.1 a.corp.test;}"));
    assertThat(summary(check(paste(corefile, failedLookup("b.corp.test", "SERVFAIL")))))
        .isEqualTo("error coredns-missing-fallthrough @ hosts h corp.test {");
    assertThat(
            summary(check(paste(corefile, failedLookup("b.prod.svc.cluster.local", "NXDOMAIN")))))
        .isEmpty();
  }

  @Test
  void noUpstreamIsAnErrorOnceAnOutsideNameFails() {
    assertThat(
            summary(
                check(
                    paste(
                        configMap("coredns", "Corefile", ". {;kubernetes cluster.local;}"),
                        failedLookup("example.com", "SERVFAIL")))))
        .isEqualTo("error coredns-no-upstream @ . {");
  }

  @Test
  void aForwardToAFileWithoutServersIsFatal() {
    Report report =
        check(
            corefile(". {;forward . /etc/resolv.conf;}"),
            Source.of("resolv.conf", "search corp.example\n"));
    assertThat(report.diagnoses(NoUpstream.class)).singleElement().matches(NoUpstream::isFatal);
  }

  @Test
  void theQueryLogShowsOneTypeDenied() {
    String answered =
        "[INFO] 10.1.0.5:1 - 1 \"A IN a.test. udp 24 false 512\" NOERROR qr,rd,ra 46 0.1s\n";
    String denied =
        "[INFO] 10.1.0.5:1 - 2 \"AAAA IN a.test. udp 24 false 512\" NXDOMAIN qr,rd,ra 99 0.1s\n";
    assertThat(check(paste(answered, denied)).diagnoses(NxdomainForOtherType.class))
        .singleElement()
        .extracting(NxdomainForOtherType::deniedType)
        .isEqualTo(RecordType.AAAA);
    assertThat(summary(check(paste(answered.replace("NOERROR", "NXDOMAIN"), denied)))).isEmpty();
  }

  @Test
  void loggedTimeoutsNameTheUpstreamUntilAReloadMakesThemStale() {
    assertThat(check(paste(TIMEOUT)).diagnoses(UpstreamUnreachable.class))
        .singleElement()
        .extracting(UpstreamUnreachable::upstreams)
        .hasToString("[10.50.0.53]");
    assertThat(summary(check(paste(TIMEOUT, "[INFO] Reloading complete\n")))).isEmpty();
  }

  @Test
  void onlyCoreDnssOwnApiFailuresCount() {
    String line =
        "E0305 09:14:07.3 1 reflector.go:205] %s: Failed to list *v1.Service: Get"
            + " \"https://10.96.0.1:443/api/v1/services?timeout=5m\": dial tcp 10.96.0.1:443:"
            + " connect: no route to host\n";
    assertThat(
            check(
                    paste(
                        line.replace(
                            "%s", "pkg/mod/k8s.io/client-go@v0.17.2/tools/cache/reflector.go:105")))
                .diagnoses(ApiUnreachable.class))
        .singleElement()
        .extracting(Diagnosis::message)
        .asString()
        .contains("10.96.0.1:443", "has no route");
    assertThat(
            summary(check(paste(line.replace("%s", "k8s.io/client-go/informers/factory.go:134")))))
        .isEmpty();
  }

  @Test
  void theCacheBypassesAStubZoneUnlessItHasItToo() {
    String cluster = configMap("coredns", "Corefile", STOCK + ";corp.test {;forward . 10.1.1.1;}");
    String cache =
        "cluster.local {;bind 169.254.20.10;forward . 10.96.0.10;};. {;bind 169.254.20.10;forward ."
            + " /etc/resolv.conf;}";
    assertThat(summary(check(paste(cluster, configMap("node-local-dns", "Corefile", cache)))))
        .isEqualTo("warning nodelocal-bypasses-coredns @ forward . /etc/resolv.conf");
    assertThat(
            summary(
                check(
                    paste(
                        cluster,
                        configMap(
                            "node-local-dns",
                            "Corefile",
                            cache.replace("/etc/resolv.conf", "10.96.0.10"))))))
        .isEmpty();
    assertThat(
            summary(
                check(
                    paste(
                        cluster,
                        configMap(
                            "node-local-dns",
                            "Corefile",
                            cache + ";corp.test {;bind 169.254.20.10;forward . 10.1.1.1;}")))))
        .isEmpty();
    assertThat(
            summary(
                check(
                    paste(
                        configMap("coredns", "Corefile", STOCK),
                        configMap("node-local-dns", "Corefile", cache)))))
        .isEmpty();
  }

  @Test
  void aCorefileThatWasCutOutOfItsConfigMapIsRead() {
    assertThat(
            summary(
                check(
                    paste(
"""
The file:
```
  Corefile: |
    .:53 {
      errors
      forward . 127.0.0.1
    }
```
"""
                            + "  Corefile: |\n"
                            + "    .:53 {\n"
                            + "      errors\n"
                            + "      forward . 127.0.0.1\n"
                            + "    }\n"
                            + "```\n"))))
        .isEqualTo("error coredns-forward-loop @ forward . 127.0.0.1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"192.0.2.53:53", "192.0.2.53#53"})
  void nslookupShowsOneTypeDeniedByAnyServer(String server) {
    String answered =
        "$ nslookup nas.test\nServer: 192.0.2.53\nAddress: "
            + server
            + "\n\nName: nas.test\nAddress: 192.0.2.11\n";
    Report report =
        check(
            paste(
                answered,
"""
** server can't find nas.test: NXDOMAIN
$ ping nas.test
ping: bad address 'nas.test'
"""));

    assertThat(summary(report))
        .isEqualTo(
            "error coredns-nxdomain-for-other-type @ ** server can't find nas.test: NXDOMAIN");
    assertThat(report.unexplained()).isEmpty();
    assertThat(summary(check(paste(answered)))).isEmpty();
  }

  @Test
  void busyBoxsDenialOfAnotherSearchNameIsNoSplit() {
    assertThat(
            summary(
                check(
                    paste(
                        """
                        $ nslookup web
                        Server: 10.96.0.10
                        Address: 10.96.0.10:53

                        Name: web.default.svc.cluster.local
                        Address: 10.96.0.7

                        ** server can't find web.svc.cluster.local: NXDOMAIN
                        """))))
        .isEmpty();
  }
}
