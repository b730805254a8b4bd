package dev.whydns.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.whydns.WhyDns;
import dev.whydns.assertions.WhyDnsAssertions;
import dev.whydns.diagnosis.Baseline;
import dev.whydns.diagnosis.Inquiry;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Suspect;
import dev.whydns.render.TextRenderer;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A failure that nothing explains is an error, and comes with its suspects. */
class SuspectsTest {
  private static final String DENIED =
      "dial tcp: lookup db.prod.svc.cluster.local on 10.43.0.10:53: no such host\n";

  @ParameterizedTest
  @CsvSource(
      delimiter = '§',
      textBlock =
          """
          lookup db.prod.svc.cluster.local on 10.43.0.10:53: no such host § no-such-service § kubectl get svc -A
          lookup db-0.db.prod.svc on 10.96.0.10:53: no such host § no-ready-pod § kubectl get endpoints -n prod
          lookup db on 172.30.0.10:53: i/o timeout § dns-pods-down § oc -n openshift-dns get pods -o wide
          lookup example.org on 10.96.0.10:53: server misbehaving § dns-upstream-fails § kubectl -n kube-system logs -l k8s-app=kube-dns --tail=50
          lookup db on 127.0.0.11:53: server misbehaving § container-down § docker ps -a
          lookup db on 10.89.0.1:53: no such host § other-network § podman network inspect $(podman network ls -q)
          lookup example.org on [::1]:53: i/o timeout § no-nameserver § cat /etc/resolv.conf
          lookup example.org on 127.0.0.53:53: server misbehaving § resolved-upstream § resolvectl status
          lookup example.org on 8.8.4.4:53: i/o timeout § udp-lost § dig @8.8.4.4 example.org +tcp
          lookup old.example.org on 10.0.0.2:53: no such host § no-such-name § dig @1.1.1.1 old.example.org
          lookup db.prod.cluster.local on 10.96.0.10:53: no such host § name-incomplete § kubectl get svc -A
          With a custom cluster domain: lookup db.prod.svc.cluster.local: no such host § other-cluster-domain § cat /etc/resolv.conf
          Our pods have a NetworkPolicy. lookup db on 10.96.0.10:53: i/o timeout § policy-blocks-dns § kubectl get networkpolicy -A -o yaml
          In a pod on Alpine: getaddrinfo ENOTFOUND github.com § search-domain-interferes § cat /etc/resolv.conf
          curl: (5) Could not resolve proxy: gate.corp § proxy-stale § printenv http_proxy https_proxy HTTPS_PROXY
          redis://default:a#b@kv:6379 gives getaddrinfo ENOTFOUND default § user-taken-for-host § tcpdump -ni any -c 20 port 53
          In the pod: *3 api could not be resolved (3: Host not found) § nginx-no-search-list § nginx -T
          nginx: [emerg] host not found in resolver "by" in /etc/nginx/nginx.conf § nginx-resolver-misnamed § nginx -T
          WSL 2, with Docker Desktop. WSL says, as WSL 1 did not: Temporary failure in name resolution § wsl-relay § cat /etc/resolv.conf
          lookup example.org on 10.0.0.2:53: cannot unmarshal DNS message § reply-unreadable § dig +noedns +ignore example.org
          Since the upgrade CoreDNS crashes, and says something of a loop. § node-resolver-loops § cat /etc/resolv.conf
          mount.nfs: Failed to resolve server nfs.prod.svc.cluster.local: Name or service not known § outside-the-cluster § cat /etc/resolv.conf
          """)
  void firstSuspectFitsTheEndingAndThePlatform(String line, String id, String command) {
    Suspect first = check(line).inquiries().get(0).suspects().get(0);

    assertThat(first.id()).hasToString(id);
    assertThat(first.command()).hasToString(command);
  }

  @Test
  void answerRulesOutTheWayThere() {
    Inquiry inquiry = check(DENIED).inquiries().get(0);

    assertThat(inquiry.proves()).contains("10.43.0.10 was reached");
    assertThat(inquiry.ruledOut()).singleElement().asString().contains("policies");
    assertThat(inquiry.clues()).singleElement().matches(clue -> clue.note().contains("k3s"));
    assertThat(suspects(DENIED)).doesNotContain("policy-blocks-dns", "dns-pods-down");
  }

  @Test
  void timeoutSaysNothingAboutTheName() {
    assertThat(suspects(DENIED.replace("no such host", "i/o timeout")))
        .contains("policy-blocks-dns")
        .doesNotContain("no-such-service", "other-cluster-domain");
  }

  @Test
  void factClearsASuspectOrMakesItAFinding() {
    String list =
        """
        $ kubectl get svc -A
        NAMESPACE   NAME   TYPE        CLUSTER-IP   EXTERNAL-IP   PORT(S)    AGE
        %s        db     ClusterIP   None         <none>        5432/TCP   9d
        """;

    assertThat(suspects(DENIED + list.formatted("prod")))
        .startsWith("other-cluster-domain")
        .doesNotContain("no-such-service");
    WhyDnsAssertions.assertThat(check(DENIED + list.formatted("test")))
        .hasOnly("service-not-found");
  }

  @Test
  void commandWhoseOutputIsThereIsNotAskedFor() {
    String failure = "$ ping a.example\nping: a.example: Temporary failure in name resolution\n";
    String conf = "$ cat /etc/resolv.conf\nnameserver 10.0.0.2\n";

    assertThat(commands(conf + failure)).contains("nft list ruleset");
    assertThat(commands(conf + "$ nft list ruleset\n" + failure))
        .doesNotContain("nft list ruleset", "cat /etc/resolv.conf");
  }

  @Test
  void whereDigWorksTheServersAreCleared() {
    assertThat(
            suspects(
                """
                $ cat /etc/nsswitch.conf
                hosts: files dns
                $ dig +short db.corp.example
                10.0.0.7
                $ ping db.corp.example
                ping: db.corp.example: Name or service not known
                """))
        .startsWith("nscd-stale")
        .doesNotContain("no-such-name");
  }

  @Test
  void privateNameIsNotSentToAPublicResolver() {
    assertThat(commands("curl: (6) Could not resolve host: pay.corp.internal"))
        .isNotEmpty()
        .noneMatch(command -> command.contains("1.1.1.1"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.example;id",
        "$(id).example",
        "`id`",
        "-rf",
        "a|b.shop.svc",
        "a*.example",
        "a.b&c.svc",
        "a>b"
      })
  void noNameReachesACommandAsShellSyntax(String name) {
    for (String server : List.of("10.96.0.10", "127.0.0.11", "10.0.0.2")) {
      for (String ending : List.of("no such host", "i/o timeout", "server misbehaving")) {
        Report report = check("lookup %s on %s:53: %s".formatted(name, server, ending));

        assertThat(report.hasErrors()).isTrue();
        assertThat(report.inquiries().stream().flatMap(it -> it.suspects().stream()))
            .map(it -> it.command().command().replace("$(docker network ls -q)", ""))
            .allMatch(command -> command.matches("[\\w .,:=@+/-]+") && !command.contains(" -rf"));
      }
    }
  }

  @Test
  void unexplainedFailureFailsTheCheckUnlessItIsAccepted() {
    Snapshot snapshot = WhyDns.read(Source.of("app.log", DENIED));
    Report report = WhyDns.check(snapshot);
    Baseline accepted = Baseline.parse(Baseline.of(report).text());
    String id = Inquiry.ID.text();

    assertThatThrownBy(() -> WhyDnsAssertions.assertThat(report).hasNoErrors())
        .hasMessageContaining(id);
    assertThat(WhyDns.checker().without(id).check(snapshot).hasErrors()).isFalse();
    assertThat(WhyDns.checker().withSeverity(id, Severity.WARNING).check(snapshot).hasErrors())
        .isFalse();
    assertThat(WhyDns.checker().withBaseline(accepted).check(snapshot).hasErrors()).isFalse();
    Snapshot other = WhyDns.read(Source.of("app.log", DENIED.replace("db.", "mq.")));
    assertThat(WhyDns.checker().withBaseline(accepted).check(other).hasErrors()).isTrue();
  }

  @Test
  void missingAaaaRecordIsNoFailure() {
    assertThat(check("$ host -t AAAA a.example\na.example has no AAAA record\n").inquiries())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '§',
      textBlock =
          """
          kubectl -n kube-system get pods § NAME READY STATUS RESTARTS AGE~coredns-5d78c9869d-x2x4z 0/1 CrashLoopBackOff 7 9m § a DNS pod is in CrashLoopBackOff
          systemctl status unbound § ● unbound.service - Unbound~  Active: failed (Result: exit-code) § has failed
          cat /etc/os-release § ID=debian § Nothing was checked
          """)
  void noProblemsIsNotSaidOfWhatIsDownOrUnchecked(String command, String output, String said) {
    Report report = check("$ " + command + "\n" + output.replace('~', '\n') + "\n");

    assertThat(TextRenderer.plain().render(report)).contains(said).doesNotContain("No problems");
  }

  private static List<String> suspects(String text) {
    return check(text).inquiries().get(0).suspects().stream().map(it -> it.id().text()).toList();
  }

  private static List<String> commands(String text) {
    return check(text).nextCommands().stream().map(next -> next.need().command()).toList();
  }

  private static Report check(String text) {
    return WhyDns.check(Source.of("paste.txt", text));
  }
}
