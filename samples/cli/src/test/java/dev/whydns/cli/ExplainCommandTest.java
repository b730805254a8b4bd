package dev.whydns.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainCommandTest {
  private static final String HOST =
      """
      $ cat /etc/resolv.conf
      nameserver 192.0.2.1
      search corp.example
      $ cat /etc/hosts
      10.0.0.9 cache
      """;

  @Test
  void declaredZoneAnswers(@TempDir Path folder) throws IOException {
    Path zone =
        Files.writeString(folder.resolve("corp.zone"), "db.corp.example. 60 IN A 10.0.0.5\n");

    JsonNode trace =
        Run.piping(
                HOST,
                "explain",
                "db",
                "--client",
                "glibc",
                "--type",
                "a",
                "--zone",
                "192.0.2.1=" + zone,
                "--format",
                "json",
                "-")
            .json();

    assertThat(trace.get("outcome").asText()).isEqualTo("answered");
    assertThat(trace.get("addresses")).hasToString("[\"10.0.0.5\"]");
    assertThat(trace.get("queries"))
        .hasToString(
            "[{\"server\":\"192.0.2.1\",\"port\":53,\"name\":\"db.corp.example.\",\"type\":\"A\"}]");
  }

  @Test
  void serverThatIsDownFailsTheLookup() {
    JsonNode trace =
        Run.piping(HOST, "explain", "db", "--down", "192.0.2.1", "--format", "json", "-").json();

    assertThat(trace.get("outcome").asText()).isEqualTo("failed");
  }

  @Test
  void withNoClientTheDifferencesAreShown() {
    assertThat(Run.piping(HOST, "explain", "cache", "-").out())
        .containsSubsequence(
            "The clients differ:", "glibc", "answered with 10.0.0.9", "dig", "asks 192.0.2.1");
  }

  @Test
  void helpNamesEveryClient() {
    assertThat(Run.of("explain", "--help").out()).contains("glibc", "c-ares", "nginx");
  }

  @Test
  void chartIsFenced() {
    assertThat(Run.piping(HOST, "explain", "cache", "--format", "mermaid", "-").out())
        .startsWith("```mermaid\n")
        .contains("flowchart TD")
        .endsWith("```\n");
  }

  @Test
  void unknownPlaceIsRefusedWithTheKnownOnes() {
    Run run = Run.piping(HOST, "explain", "db", "--from", "web", "-");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("'web'", "the input has");
  }
}
