package dev.whydns.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffCommandTest {
  @TempDir Path folder;

  @Test
  void upgradeOfNsswitchNamesTheLineAndTheNameThatItBreaks() throws IOException {
    String upgraded =
        Files.readString(Path.of("../scenarios/resolve-module-skips-local-coredns/broken.txt"));
    String earlier =
        Files.readString(Path.of("../scenarios/resolve-module-skips-local-coredns/fixed.txt"));

    Run run = diff("node.txt", earlier, upgraded);

    assertThat(run.status()).isEqualTo(Main.FOUND);
    assertThat(run.json().get("came"))
        .extracting(finding -> finding.get("id").asText())
        .containsExactly("nss-resolve-shadows-dns");
    JsonNode worst = run.json().at("/changes/0");
    assertThat(worst.get("effect").asText()).isEqualTo("breaks");
    assertThat(worst.get("name").asText()).startsWith("api-int.dev.corp.example");
    assertThat(worst.at("/after/line/text").asText()).contains("resolve [!UNAVAIL=return]");
  }

  @Test
  void failOnBreaksLetsAnotherWayPass(@TempDir Path top) throws IOException {
    String before =
        Files.writeString(top.resolve("a.resolv.conf"), "nameserver 10.0.0.2\n").toString();
    Path after = Files.writeString(top.resolve("b.resolv.conf"), "nameserver 10.0.0.3\n");

    assertThat(Run.of("diff", before, after.toString()).status()).isEqualTo(Main.FOUND);
    assertThat(Run.of("diff", "--fail-on", "breaks", before, after.toString()).status()).isZero();
    assertThat(Run.of("diff", "--fail-on", "may-break", before, after.toString()).status())
        .isZero();

    Files.writeString(after, "nameserver 10.0.0.3:53\n");
    assertThat(Run.of("diff", "--fail-on", "breaks", before, after.toString()).status())
        .isEqualTo(Main.FOUND);
  }

  @Test
  void reorderingAndReformattingChangeNothing() throws IOException {
    Run run =
        diff(
            "Corefile",
            "corp.example {\n  forward . 10.0.0.3\n}\n. {\n  cache\n  forward . 10.0.0.2\n}\n",
            "# tidied\n"
                + ".:53 {\n"
                + "\tforward . 10.0.0.2:53\n"
                + "\tcache\n"
                + "}\n\n"
                + "corp.example. {\n"
                + "\tforward . 10.0.0.3\n"
                + "}\n");

    assertThat(run.status()).as(run.out()).isZero();
  }

  @Test
  void zoneThatLosesItsBlockIsRerouted() throws IOException {
    String rest = ". {\n  forward . 10.0.0.2\n}\n";

    Run run = diff("Corefile", "corp.example {\n  forward . 10.0.0.3\n}\n" + rest, rest);

    assertThat(run.json().get("changes"))
        .isNotEmpty()
        .allSatisfy(
            change -> {
              assertThat(change.get("effect").asText()).isEqualTo("reroutes");
              assertThat(change.get("name").asText()).contains("corp.example");
              assertThat(change.at("/before/queries").toString()).contains("10.0.0.3");
              assertThat(change.at("/after/queries").toString()).doesNotContain("10.0.0.3");
            });
  }

  @Test
  void changeOfTheSecondServerShowsOnlyIfTheFirstIsSilent() throws IOException {
    Run run =
        diff(
            "resolv.conf",
            "nameserver 10.0.0.2\nnameserver 10.0.0.3\n",
            "nameserver 10.0.0.2\nnameserver 10.0.0.4\n");

    assertThat(run.json().at("/changes/0/condition").asText()).contains("do not reply");
    assertThat(run.json().at("/changes/0/after/line/line").asInt()).isEqualTo(2);
  }

  @Test
  void curedFaultWent() throws IOException {
    Run run = diff("Corefile", ". {\n  forward . 127.0.0.1\n}\n", ". {\n  forward . 10.0.0.2\n}\n");

    assertThat(run.json().get("went").findValuesAsText("id"))
        .containsExactly("coredns-forward-loop");
    assertThat(run.json().get("came")).isEmpty();
  }

  private Run diff(String name, String before, String after) throws IOException {
    return Run.of(
        "diff", "--format", "json", write("before", name, before), write("after", name, after));
  }

  private String write(String side, String name, String text) throws IOException {
    return Files.writeString(Files.createDirectory(folder.resolve(side)).resolve(name), text)
        .toString();
  }
}
