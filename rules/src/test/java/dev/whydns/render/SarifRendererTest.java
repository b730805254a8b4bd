package dev.whydns.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Report;
import dev.whydns.source.Source;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SarifRendererTest {
  private static List<String> hashes(String text) {
    return Source.of("file", text).lines().stream().map(new LineHashes()::of).toList();
  }

  /** The expected values are those that GitHub's upload action gives. */
  @ParameterizedTest
  @ValueSource(strings = {" a\nb\n  \t\tc\n d", "a\r\nb\r\nc\r\nd"})
  void lineHashIgnoresBlanksAndLineEnds(String text) {
    assertThat(hashes(text))
        .containsExactly(
            "271789c17abda88f:1", "54703d4cd895b18:1", "180aee12dab6264:1", "a23a3dc5e078b07b:1");
  }

  @Test
  void equalLinesAreCounted() {
    assertThat(hashes("Lorem ipsum dolor sit amet.\n".repeat(10)))
        .startsWith("a7f2ff13bc495cf2:1", "a7f2ff13bc495cf2:2");
  }

  @Test
  void ruleWithoutAPageIsStillDescribed() {
    Report report = WhyDns.check(Source.of("./resolv.conf", "search a.test\nsearch b.test\n"));

    assertThat(SarifRenderer.create().render(report))
        .contains(
            "\"resolv search overridden\"", "\"For example: glibc", "\"uri\" : \"resolv.conf\"");
  }
}
