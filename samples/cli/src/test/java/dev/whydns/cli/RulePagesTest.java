package dev.whydns.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.WhyDns;
import dev.whydns.assertions.WhyDnsAssertions;
import dev.whydns.diagnosis.Inquiry;
import dev.whydns.diagnosis.Report;
import dev.whydns.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each rule has a page, and the page's examples do what it says. */
class RulePagesTest {
  private static final Pattern LAYOUT =
      Pattern.compile(
          "# (?<id>\\S+)\n\n"
              + ".{10,100}\n\n"
              + "(?s:.+?)\n"
              + "## Broken\n\n"
              + "```console\n"
              + "(?<broken>(?s:.+?))```\n\n"
              + "## Fixed\n\n"
              + "```console\n"
              + "(?<fixed>(?s:.+?))```\n");

  static List<String> pages() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("../../docs/rules"))) {
      return files.map(file -> file.getFileName().toString().replace(".md", "")).sorted().toList();
    }
  }

  @Test
  void eachRuleHasAPageAndEachPageARule() throws IOException {
    assertThat(pages()).containsExactlyInAnyOrderElementsOf(RulePage.ids());
  }

  @ParameterizedTest
  @MethodSource("pages")
  void brokenExampleIsDiagnosedAndFixedOneIsNot(String id) {
    Matcher page = LAYOUT.matcher(Run.of("rules", id).out());
    assertThat(page.matches()).as("the page of %s has the usual layout", id).isTrue();
    assertThat(page.group("id")).isEqualTo(id);

    Report broken = WhyDns.check(Source.of("broken.txt", page.group("broken")));
    if (id.equals(Inquiry.ID.text())) {
      assertThat(broken.inquiries()).isNotEmpty();
    } else {
      WhyDnsAssertions.assertThat(broken).hasDiagnosis(id);
    }
    Report fixed = WhyDns.check(Source.of("fixed.txt", page.group("fixed")));
    WhyDnsAssertions.assertThat(fixed).hasNoErrors();
    assertThat(fixed.findings()).noneMatch(finding -> finding.id().text().equals(id));
  }

  @Test
  void listHasEachRuleWithItsSummary() {
    assertThat(Run.of("rules").out().lines())
        .hasSameSizeAs(RulePage.ids())
        .anyMatch(
            line -> line.matches("unused-suppression +A suppression comment silences nothing\\."));
  }

  @Test
  void misspeltIdGetsASuggestion() {
    Run run = Run.of("rules", "coredns-forward-lop");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("did you mean 'coredns-forward-loop'");
  }
}
