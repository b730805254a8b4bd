package dev.whydns.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.whydns.parsers.assembly.SnapshotBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the command to what the release took and wrote. The records are never regenerated. */
class ReleaseTest {
  private static final Path RECORDS = Path.of("src/test/resources/released");

  static List<String> commandLines() throws IOException {
    return recorded("command-lines.txt");
  }

  @ParameterizedTest
  @MethodSource("commandLines")
  void commandLineIsStillTaken(String line) {
    Run run = run(line);

    assertThat(run.status()).as(run.err()).isNotEqualTo(Main.REFUSED);
  }

  @Test
  void kindsOfInputRemain() throws IOException {
    assertThat(SnapshotBuilder.kinds()).containsAll(recorded("kinds.txt"));
  }

  @Test
  void diagnosisIdsRemain() throws IOException {
    assertThat(run("rules").out().lines().map(line -> line.split(" ", 2)[0]))
        .containsAll(recorded("ids.txt"));
  }

  @Test
  void jsonFieldsKeepTheirNamesAndTypes() throws IOException {
    Set<String> fields = new TreeSet<>();
    for (String line :
        List.of(
            "check @/collected.txt",
            "check @/after/resolv.conf",
            "check @/app.log",
            "explain --zone 192.0.2.53=@/corp.zone db @/before/resolv.conf",
            "explain db @/collected.txt",
            "explain db @/before/resolv.conf",
            "diff --zone 192.0.2.53=@/corp.zone @/before/resolv.conf @/after/resolv.conf")) {
      addFields(run(line + " --format json").json(), line.split(" ", 2)[0], fields);
    }

    assertThat(fields).containsAll(recorded("json-fields.txt"));
  }

  @Test
  void baselineStillAcceptsWhatItAccepted() {
    String check = "check --fail-on warning @/collected.txt @/after/resolv.conf";

    Run accepted = run(check + " --baseline @/whydns.baseline");

    assertThat(run(check).status()).isEqualTo(Main.FOUND);
    assertThat(accepted.status()).as(accepted.out()).isEqualTo(Main.CLEAN);
  }

  @Test
  void collectedTranscriptStillShowsItsFaults() {
    JsonNode diagnoses = run("check --format json @/collected.txt").json().get("diagnoses");

    assertThat(diagnoses)
        .allMatch(diagnosis -> diagnosis.get("place").asText().equals("web-1"))
        .map(diagnosis -> diagnosis.get("id").asText())
        .contains(
            "resolv-invalid-nameserver",
            "resolv-no-nameserver",
            "resolv-search-overridden",
            "hosts-malformed-line");
  }

  /** Adds the path of each field, both alone and with its type. */
  private static void addFields(JsonNode node, String path, Set<String> fields) {
    fields.add(path);
    fields.add(path + " " + node.getNodeType().name().toLowerCase(Locale.ROOT));
    if (node.isArray()) {
      node.forEach(item -> addFields(item, path + "[]", fields));
    } else {
      node.forEachEntry((name, value) -> addFields(value, path + "." + name, fields));
    }
  }

  private static Run run(String line) {
    return Run.of(line.replace("@", RECORDS.toString()).split(" ", -1));
  }

  private static List<String> recorded(String name) throws IOException {
    return Files.readAllLines(RECORDS.resolve(name)).stream()
        .filter(line -> !line.startsWith("#"))
        .toList();
  }
}
