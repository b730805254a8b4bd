package dev.whydns.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the command line makes of a failure that no finding explains. */
class UnexplainedFailureTest {
  private static final String DENIED =
      "dial tcp: lookup db.prod.svc.cluster.local on 10.43.0.10:53: no such host\n";

  @TempDir Path folder;

  @Test
  void exitsOneAndIsNeverCalledClean() {
    Run run = Run.piping(DENIED, "check", "-");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).startsWith("error[unexplained-failure]").doesNotContain("No problems");
  }

  @Test
  void jsonHasSuspectsApartFromDiagnoses() {
    JsonNode report = Run.piping(DENIED, "check", "--format", "json", "-").json();
    JsonNode first = report.at("/unexplained/0/suspects/0");

    assertThat(report.get("diagnoses")).isEmpty();
    assertThat(first.get("message").asText()).contains("no Service db in namespace prod");
    assertThat(first.get("command").asText()).isEqualTo("kubectl get svc -A");
    assertThat(report.get("nextCommands")).map(JsonNode::asText).contains("kubectl get svc -A");
  }

  @Test
  void jsonSaysHowMuchOfEachInputWasRead() throws IOException {
    String whole = file("app.log", DENIED);
    String part = file("session.txt", "$ cat /etc/hostname\nbox\n$ frobnicate --all\n7 done\n");

    JsonNode inputs = Run.of("check", "--format", "json", whole, part).json().get("inputs");

    assertThat(inputs)
        .map(input -> input.get("source").asText() + " " + input.get("status").asText())
        .containsExactlyInAnyOrder(whole + " read", part + " partial");
  }

  @Test
  void sarifHasItAsAnErrorOnItsLine() {
    JsonNode log = Run.piping("started\n" + DENIED, "check", "--format", "sarif", "-").json();
    JsonNode result = log.at("/runs/0/results/0");

    assertThat(result.get("ruleId").asText()).isEqualTo("unexplained-failure");
    assertThat(result.get("level").asText()).isEqualTo("error");
    assertThat(result.at("/locations/0/physicalLocation/region/startLine").intValue()).isEqualTo(2);
  }

  @Test
  void canBeSkipped() {
    assertThat(Run.piping(DENIED, "check", "--skip", "unexplained-failure", "-").status()).isZero();
  }

  @Test
  void baselineAcceptsThisFailureAndNoOther() throws IOException {
    String known = file("baseline", Run.piping(DENIED, "check", "--format", "baseline", "-").out());

    assertThat(Run.piping("started\n" + DENIED, "check", "--baseline", known, "-").status())
        .isZero();
    assertThat(Run.piping(DENIED.replace("db.", "mq."), "check", "--baseline", known, "-").status())
        .isEqualTo(1);
  }

  @Test
  void proseThatAFolderWalkFindsRaisesNone() throws IOException {
    file("resolv.conf", "nameserver 192.0.2.1\n");
    file("README.md", "# When DNS fails\n\nYou will see " + DENIED);

    assertThat(Run.of("check", folder.toString()).status()).isZero();
  }

  private String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }
}
