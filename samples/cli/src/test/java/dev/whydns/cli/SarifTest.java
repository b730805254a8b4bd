package dev.whydns.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SarifTest {
  private static final JsonSchema SCHEMA =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
          .getSchema(
              SarifTest.class.getResourceAsStream("/schema/sarif-schema-2.1.0.json"),
              SchemaValidatorsConfig.builder().formatAssertionsEnabled(true).build());

  static List<Path> scenarios() throws IOException {
    try (Stream<Path> folders = Files.list(Path.of("../scenarios"))) {
      return folders
          .map(folder -> folder.resolve("broken.txt"))
          .filter(Files::exists)
          .sorted()
          .toList();
    }
  }

  private static JsonNode sarif(Object path) {
    return Run.of("check", "--format", "sarif", path.toString()).json();
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void everyReportFitsTheSchema(Path scenario) {
    JsonNode log = sarif(scenario);

    assertThat(log.at("/runs/0/results")).isNotEmpty();
    assertThat(SCHEMA.validate(log)).isEmpty();
    assertGitHubTakes(log);
  }

  private static void assertGitHubTakes(JsonNode log) {
    assertThat(log.path("$schema").asText()).contains("sarif-2.1.0");
    JsonNode rules = log.at("/runs/0/tool/driver/rules");
    for (JsonNode rule : rules) {
      assertThat(rule.at("/shortDescription/text").asText()).hasSizeBetween(10, 1024);
      assertThat(rule.at("/fullDescription/text").asText()).hasSizeBetween(10, 1024);
      assertThat(rule.at("/help/text").asText()).isNotEmpty();
    }
    for (JsonNode result : log.at("/runs/0/results")) {
      assertThat(rules.findValuesAsText("id")).contains(result.get("ruleId").asText());
      assertThat(result.at("/locations/0/physicalLocation/region")).hasSize(4);
      assertThat(result.at("/partialFingerprints/primaryLocationLineHash").asText())
          .matches("[0-9a-f]+:[1-9][0-9]*");
    }
  }

  @Test
  void resultHasItsChainAndItsFix() {
    JsonNode log = sarif("../scenarios/stub-copied-into-coredns/broken.txt");
    ObjectNode result = (ObjectNode) log.at("/runs/0/results/0");

    assertThat(result.at("/locations/0/physicalLocation/region"))
        .hasToString("{\"startLine\":4,\"startColumn\":12,\"endLine\":4,\"endColumn\":22}");
    assertThat(result.get("relatedLocations").findValuesAsText("startLine"))
        .contains("18", "73", "32");
    assertThat(result.at("/fixes/0/artifactChanges/0/replacements/0/insertedContent/text").asText())
        .isEqualTo("/run/systemd/resolve/resolv.conf");

    result.put("level", "info");
    assertThat(SCHEMA.validate(log)).as("a level that SARIF lacks").isNotEmpty();
  }

  @Test
  void pathBecomesAUri(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            Files.createDirectory(folder.resolve("a b#")).resolve("resolv.conf"),
            "nameserver dns\nbogus\n");

    JsonNode log = sarif(file);

    assertThat(log.findValuesAsText("uri")).containsOnly(file.toUri().toString());
    assertGitHubTakes(log);
    assertThat(SCHEMA.validate(log)).isEmpty();
  }
}
