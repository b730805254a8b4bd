package dev.whydns.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each scenario gives the same diagnoses in each form in which sessions are saved and posted. */
@Tag("slow")
class DisguisedPastesTest {
  private static final String TYPED = "(?m)^(\\S[^\\n]{0,60}?[$#] )([a-z]{2})(?=[a-z]*+(?: |$))";

  private static final Map<String, UnaryOperator<String>> DISGUISES =
      Map.of(
          "cat -n", text -> prefixed(text, "%6d\t"),
          "grep -n", text -> prefixed(text, "%d:"),
          "a logger's clock", text -> prefixed(text, "[2026-01-01 10:00:00.123] "),
          "the clock of ts", text -> prefixed(text, "Jan 01 10:00:00 "),
          "80 columns", text -> wrapped(text, 80),
          "a corrected typo", text -> recorded(text, "$1$2x\b\u001b[K"),
          "a recalled command", text -> recorded(text, "$1ls -l /tmp\r$1\u001b[K$2"),
          "an insertion", text -> recorded(text, "$1zz\u001b[2D\u001b[2@$2\u001b[2P"),
          "a post", text -> "# dig fails\n\nThis is what I see:\n\n```\n" + text + "```\n");

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("dev.whydns.cli.ScenariosTest#scenarios")
  void disguiseChangesNoDiagnosis(Path scenario) throws IOException {
    String text = Files.readString(scenario.resolve("broken.txt"));
    List<String> plain = ids(Run.piping(text, "check", "--format", "json", "-"));

    assertSoftly(
        softly ->
            DISGUISES.forEach(
                (name, disguise) ->
                    softly
                        .assertThat(
                            ids(Run.piping(disguise.apply(text), "check", "--format", "json", "-")))
                        .as(name + " of " + scenario.getFileName())
                        .isEqualTo(plain)));
    for (String name : List.of("Corefile.txt", "ifcfg-issue.txt")) {
      Path saved = Files.writeString(folder.resolve(name), "Here is what I ran.\n\n" + text);
      assertThat(ids(Run.of("check", "--format", "json", saved.toString())))
          .as(name)
          .isEqualTo(plain);
    }
  }

  @Test
  void cutOffRulesDoNotOutrankTheFailure() {
    String rules = "```\n*nat\n:PREROUTING ACCEPT [0:0]\n-A PREROUTING -j RETURN\n```\n";
    String failure = "dial tcp: lookup db.example on 10.0.0.2:53: i/o timeout\n";

    assertThat(ids(Run.piping(rules, "check", "--format", "json", "-")))
        .containsExactly("iptables-uncommitted-table");
    assertThat(ids(Run.piping(failure + rules, "check", "--format", "json", "-"))).isEmpty();
  }

  private static String prefixed(String text, String format) {
    List<String> lines = text.lines().toList();
    return IntStream.range(0, lines.size())
        .mapToObj(index -> String.format(format, index + 1) + lines.get(index) + "\n")
        .collect(joining());
  }

  private static String wrapped(String text, int width) {
    return text.replaceAll("(.{" + width + "})(?=.)", "$1\n");
  }

  private static String recorded(String text, String typing) {
    return "Script started on 2026-01-01 10:00:00+00:00 [TERM=\"xterm\"]\n"
        + text.replaceAll(TYPED, typing).replace("\n", "\r\n")
        + "\nScript done on 2026-01-01 10:05:00+00:00 [COMMAND_EXIT_CODE=\"0\"]\n";
  }

  private static List<String> ids(Run run) {
    return run.status() == Main.REFUSED
        ? List.of(run.err())
        : run.json().get("diagnoses").valueStream().map(DisguisedPastesTest::id).toList();
  }

  private static String id(JsonNode diagnosis) {
    return diagnosis.get("id").asText();
  }
}
