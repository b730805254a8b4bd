package dev.whydns.rules.coredns;

import static dev.whydns.testing.Checks.alarms;
import static dev.whydns.testing.Checks.check;
import static dev.whydns.testing.Checks.only;
import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.diagnosis.Certainty;
import dev.whydns.diagnosis.Report;
import dev.whydns.source.Severity;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogRulesTest {
  private static final String LOGS = "$ kubectl -n kube-system logs coredns-64897985d-4kzbl\n";
  private static final String WAITING = "[INFO] plugin/ready: Still waiting on: \"kubernetes\"\n";
  private static final String LIST_TIMES_OUT =
      "[INFO] plugin/kubernetes: failed to list *v1.Service: Get"
          + " \"https://10.96.0.1:443/api/v1/services\": dial tcp 10.96.0.1:443: i/o timeout\n";
  private static final String PROBE_TIMES_OUT =
      "[ERROR] plugin/errors: 2 45.77. HINFO: read udp 10.244.0.2:35191->192.0.2.53:53: i/o"
          + " timeout\n";
  private static final String ANSWERED =
      "[INFO] 10.244.0.5:4000 - 1 \"A IN example.com. udp 29 false 512\" NOERROR qr,rd,ra 56"
          + " 0.01s\n";

  private static String pods(String ready) {
    return "$ kubectl -n kube-system get pods\n"
        + "NAME                      READY   STATUS    RESTARTS   AGE\n"
        + "coredns-64897985d-4kzbl   "
        + ready
        + "     Running   0          20m\n";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Listen: listen tcp :53: bind: permission denied                                           | PORT_DENIED
          Listen: listen tcp 10.0.0.5:53: bind: cannot assign requested address                     | FOREIGN_ADDRESS
          loading Caddyfile via flag: open /etc/coredns/Corefile: no such file or directory         | NO_COREFILE
          plugin/file: Failed to open zone "corp." in "db.corp": open db.corp: permission denied    | UNREADABLE_FILE
          /etc/coredns/Corefile:18 - Error during parsing: Unexpected '}' because no matching brace | SYNTAX
          """)
  void theLogNamesWhatStopsTheProcess(String line, String expected) {
    Report report = check(LOGS + line + "\n");

    assertThat(alarms(report)).containsExactly("coredns-cannot-start");
    assertThat(report.diagnoses(CannotStart.class))
        .extracting(CannotStart::subject)
        .containsExactly(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[WARNING] plugin/file: Failed to open \"db.corp\": open db.corp: no such file or"
            + " directory",
        "[WARNING] No files matching import glob pattern: custom/*.server",
        "loading Caddyfile via flag: open /etc/caddy/Caddyfile: no such file or directory",
        "/etc/coredns/Corefile:3 - Error during parsing: Unknown directive 'proxy'"
      })
  void otherLinesAreNoSuchObstacle(String line) {
    assertThat(check(LOGS + line + "\n").diagnoses(CannotStart.class)).isEmpty();
  }

  @Test
  void aSyntaxErrorIsNotBlamedOnACorefileThatParses() {
    Report report =
        check(
            LOGS
                + "Corefile:3 - Syntax error: Unexpected token\n"
                + "$ cat Corefile\n"
                + ". {\n"
                + " forward . 192.0.2.53\n"
                + "}\n");

    assertThat(report.diagnoses(CannotStart.class)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          5 a.test. A: concurrent queries exceeded maximum 1000             | coredns-forward-failure
          2 a.test. A: dns: overflow unpacking uint16                       | coredns-forward-failure
          2 a.test. A: EOF                                                  | coredns-upstream-unreachable
          2 a.test. A: tls: first record does not look like a TLS handshake | coredns-upstream-unreachable
          25 errors like '.* i/o timeout$' occurred in last 5m0s            | coredns-upstream-unreachable
          """)
  void anErrorOfForwardIsDiagnosed(String error, String expected) {
    assertThat(alarms(check("[ERROR] plugin/errors: " + error + "\n"))).containsExactly(expected);
  }

  @Test
  void anErrorOfAnUnknownKindIsLeftUnexplained() {
    Report report = check("[ERROR] plugin/errors: 2 a.test. A: dns: bad rdata\n");

    assertThat(report.findings()).isEmpty();
    assertThat(report.unexplained()).hasSize(1);
  }

  @Test
  void waitingForTheApiIsAnErrorWhileThePodIsNotReady() {
    assertThat(only(ApiUnreachable.class, check(pods("0/1") + LOGS + WAITING)).severity())
        .isEqualTo(Severity.ERROR);
    assertThat(alarms(check(pods("1/1") + LOGS + WAITING.repeat(5)))).isEmpty();
  }

  @Test
  void aLogAloneMustShowALongWait() {
    assertThat(alarms(check(WAITING.repeat(2)))).isEmpty();
    assertThat(only(ApiUnreachable.class, check(WAITING.repeat(3))).certainty())
        .isEqualTo(Certainty.LIKELY);
  }

  @Test
  void aPodThatExitsOnALoopIsNotWaitingForTheApi() {
    String loop = "[FATAL] plugin/loop: Loop (127.0.0.1:55953 -> :53) detected for zone \".\"\n";

    assertThat(check(pods("0/1") + LOGS + WAITING + loop).diagnoses(ApiUnreachable.class))
        .isEmpty();
  }

  @Test
  void failedListsAreOverOnceAPodThatWaitedIsReady() {
    assertThat(alarms(check(pods("1/1") + LOGS + WAITING + LIST_TIMES_OUT))).isEmpty();
    assertThat(alarms(check(pods("1/1") + LOGS + LIST_TIMES_OUT)))
        .containsExactly("coredns-api-unreachable");
  }

  @Test
  void aLostProbeIsHarmlessOnceTheUpstreamAnswers() {
    assertThat(alarms(check(PROBE_TIMES_OUT))).containsExactly("coredns-upstream-unreachable");
    assertThat(alarms(check(PROBE_TIMES_OUT + ANSWERED))).isEmpty();
    assertThat(alarms(check(PROBE_TIMES_OUT.replace("HINFO", "A") + ANSWERED)))
        .containsExactly("coredns-upstream-unreachable");
  }
}
