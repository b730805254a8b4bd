package dev.whydns.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckCommandTest {
  private static final String BROKEN = "../scenarios/stub-copied-into-coredns/broken.txt";
  private static final String FIXED = "../scenarios/stub-copied-into-coredns/fixed.txt";
  private static final String OVERRIDDEN =
      "nameserver 192.0.2.1\nsearch corp.example\nsearch home.example\n";

  @TempDir Path folder;

  private String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  @Test
  void loopIsShownWithItsChainOfLines() {
    Run run = Run.of("check", BROKEN);

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out())
        .startsWith("error[coredns-forward-loop]")
        .containsSubsequence(
            "nameserver 127.0.0.53",
            "resolvConf: /etc/resolv.conf",
            "dnsPolicy: Default",
            ". /etc/resolv.conf",
            "fix: set resolvConf");
  }

  @Test
  void fixedMachineIsClean() {
    Run run = Run.of("check", "--fail-on", "info", FIXED);

    assertThat(run.status()).isZero();
    assertThat(run.out()).startsWith("No problems found");
  }

  @ParameterizedTest
  @CsvSource({
    "resolv.conf, nameserver 192.0.2.1|nameserver 192.0.2.2|, true",
    "nsswitch.conf, hosts: files dns|, true",
    "rules.v4, *filter|:INPUT ACCEPT [0:0]|COMMIT|, true",
    "pod.yaml, apiVersion: v1|kind: Pod|metadata: {name: web}|, false",
    "session.txt, $ cat /etc/resolv.conf|nameserver 192.0.2.1|, false"
  })
  void utf16IsNamedWhereTheRealProgramCouldNotReadIt(String name, String lines, boolean named)
      throws IOException {
    Path file = Files.writeString(folder.resolve(name), lines.replace("|", "\r\n"), UTF_16);

    JsonNode report = Run.of("check", "--format", "json", file.toString()).json();

    assertThat(report.get("diagnoses")).isEmpty();
    assertThat(report.get("inputs").findValuesAsText("status")).containsExactly("read");
    assertThat(report.get("problems").findValuesAsText("message"))
        .hasSize(named ? 1 : 0)
        .allMatch(message -> message.startsWith(file + " is UTF-16"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\ufffd\ufffd", "\u00ff\u00fe"})
  void utf16ThatATerminalShowsIsAnError(String mark) {
    Run run =
        Run.piping(
            "$ cat /etc/resolv.conf\n" + mark + "# ours\nnameserver 192.0.2.1\n", "check", "-");

    assertThat(run.status()).isNotZero();
    assertThat(run.out()).contains("error: this file starts with the mark of UTF-16", ":2:1");
  }

  @Test
  void jsonHasTheFieldsThatProgramsRelyOn() {
    JsonNode report = Run.of("check", "--format", "json", BROKEN).json();

    assertThat(report.fieldNames())
        .toIterable()
        .contains("schema", "diagnoses", "problems", "unchecked");
    JsonNode loop = report.at("/diagnoses/0");
    assertThat(loop.get("id").asText()).isEqualTo("coredns-forward-loop");
    assertThat(loop.get("severity").asText()).isEqualTo("error");
    assertThat(loop.get("causedBy").isNull()).isTrue();
    assertThat(loop.at("/evidence/0/line").intValue()).isEqualTo(4);
    assertThat(loop.at("/evidence/0/column").intValue()).isEqualTo(12);
    assertThat(loop.at("/evidence/0/text").asText()).isEqualTo("nameserver 127.0.0.53");
    assertThat(loop.at("/fixes/0/verified").isBoolean()).isTrue();
  }

  @Test
  void warningFailsOnlyWhenAsked() {
    assertThat(Run.piping(OVERRIDDEN, "check", "-").status()).isZero();
    assertThat(Run.piping(OVERRIDDEN, "check", "--fail-on", "warning", "-").status()).isEqualTo(1);
    assertThat(
            Run.piping(OVERRIDDEN, "check", "--severity", "resolv-search-overridden=error", "-")
                .status())
        .isEqualTo(1);
    assertThat(
            Run.piping(
                    OVERRIDDEN,
                    "check",
                    "--fail-on",
                    "info",
                    "--skip",
                    "resolv-search-overridden",
                    "-")
                .status())
        .isZero();
  }

  @Test
  void writtenBaselineAcceptsWhatIsThere() throws IOException {
    Run written = Run.of("check", "--format", "baseline", BROKEN);

    assertThat(written.status()).isZero();
    assertThat(Run.of("check", "--baseline", file("baseline", written.out()), BROKEN).status())
        .isZero();
  }

  @ParameterizedTest
  @CsvSource({"'', is empty", "ELF___, is binary", "lunch at noon, is not a file or a transcript"})
  void unreadableFileGetsOneSentence(String text, String reason) throws IOException {
    Run run = Run.of("check", file("notes", text.replace('_', '\0')));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).hasLineCount(1).contains("notes " + reason);
  }

  @Test
  void missingFileGetsOneSentence() {
    assertThat(Run.of("check", "gone.txt"))
        .isEqualTo(new Run(2, "", "whydns: gone.txt does not exist\n"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "check",
        "chek x",
        "check --format xml x",
        "check --skip nothing -",
        "check --as nothing -",
        "check --baseline gone -"
      })
  void badUsageIsRefused(String line) {
    Run run = Run.piping(OVERRIDDEN, line.split(" ", -1));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).startsWith("whydns: ").doesNotContain("crashed");
  }

  @Test
  void helpAndVersionGoToStandardOutput() {
    assertThat(Run.of("--help").out()).contains("check", "explain");
    assertThat(Run.of("check", "--help").out()).contains("--fail-on", "resolv.conf");
    assertThat(Run.of("--version").out()).startsWith("whydns ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "json"})
  void escapeSequencesInTheInputStayText(String format) throws IOException {
    Run run =
        Run.of("check", "--format", format, file("resolv.conf", "nameserver \033[2J\u009b31m\n"));

    assertThat(run.out()).contains("[2J").doesNotContain("\033", "\u009b");
  }

  @Test
  void colourIsForTerminalsThatWantIt() {
    assertThat(Run.of("check", BROKEN).out()).doesNotContain("\033");
    System.setProperty("whydns.terminal", "true");
    try {
      assertThat(Run.of("check", BROKEN).out()).contains("\033[");
      assertThat(Run.piping("", Map.of("NO_COLOR", "1"), "check", BROKEN).out())
          .doesNotContain("\033");
    } finally {
      System.clearProperty("whydns.terminal");
    }
  }

  @Test
  void reportThatCannotBeWrittenIsNoSuccess() throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    ByteArrayOutputStream err = new ByteArrayOutputStream();

    int status =
        Main.run(
            new String[] {"check", "--format", "sarif", "--as", "resolv.conf", "-"},
            new ByteArrayInputStream("nameserver 10.0.0.2\n".getBytes(UTF_8)),
            new PrintStream(closed, true, UTF_8),
            new PrintStream(err, true, UTF_8),
            Map.of());

    assertThat(status).isEqualTo(Main.REFUSED);
    assertThat(err.toString(UTF_8)).contains("could not be written");
  }

  @Test
  void missingClassIsACrashAndNoFinding() {
    InputStream unlinked =
        new InputStream() {
          @Override
          public int read() {
            throw new NoClassDefFoundError("Gone");
          }

          @Override
          public int read(byte[] bytes, int offset, int length) {
            return read();
          }
        };
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    PrintStream both = new PrintStream(said, true, UTF_8);

    assertThat(Main.run(new String[] {"check", "-"}, unlinked, both, both, Map.of()))
        .isEqualTo(Main.REFUSED);
    assertThat(said.toString(UTF_8)).contains("crashed", "NoClassDefFoundError");
  }

  @Test
  void commandsUnderAFindingFitThePlatform() {
    String paste =
        """
        $ oc -n shop get networkpolicy closed -o yaml
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {name: closed, namespace: shop}
        spec: {podSelector: {}, policyTypes: [Egress]}
        $ oc -n shop exec web -- cat /etc/resolv.conf
        search shop.svc.cluster.local svc.cluster.local cluster.local
        nameserver 172.30.0.10
        """;

    assertThat(Run.piping(paste, "check", "-").out())
        .contains("(see: oc ")
        .doesNotContain("kubectl");
  }
}
