package dev.whydns.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.template.Placeholders;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
  @Test
  void controlAndInvisibleCharactersAreSpeltOut() {
    assertThat(Printable.of("\u001b[2J\u00a0\u202e\r\u00e9"))
        .isEqualTo("<U+001B>[2J<U+00A0><U+202E>\\r\u00e9");
  }

  @Test
  void shellWordStaysOneWord() {
    assertThat(Printable.shellWord("a.example")).isEqualTo("a.example");
    assertThat(Printable.shellWord("$(x) 'y")).isEqualTo("'$(x) '\\''y'");
  }

  @ParameterizedTest
  @CsvSource({
    "{{ item }}, true",
    "__PILLAR__DNS__SERVER__, true",
    "10.0.x.x, true",
    "<dns-ip>, true",
    "${DNS}, true",
    "10.0.0.1, false",
    "x.example, false",
    "dns.xyz, false"
  })
  void placeholdersAreToldFromValues(String word, boolean placeholder) {
    assertThat(Placeholders.isIn(word)).isEqualTo(placeholder);
  }

  @Test
  void typoGetsTheNearestWordOnly() {
    assertThat(Prose.nearest("rewirte", List.of("reload", "rewrite"))).contains("rewrite");
    assertThat(Prose.nearest("mdns", List.of("reload", "dns64"))).isEmpty();
  }
}
