package dev.whydns.parsers.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.whydns.source.Limits;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YamlParserTest {
  private static Parsed<List<YamlNode>> parse(String text) {
    return YamlParser.parse(Source.of("a.yaml", text), Limits.standard());
  }

  private static YamlNode only(String text) {
    Parsed<List<YamlNode>> parsed = parse(text);
    assertThat(parsed.problems()).isEmpty();
    assertThat(parsed.value()).hasSize(1);
    return parsed.value().get(0);
  }

  private static Span original(Source nested, String word) {
    int at = nested.text().indexOf(word);
    return nested.span(at, at + word.length()).original();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "k: |\n  . {\n\n      forward . x\n  }\n\n\nz: 1\n",
        "k: | # note\r\n  . {\r\n\r\n      forward . x\r\n  }\r\n",
        "k: &a !!str |2\n  . {\n\n      forward . x\n  }\n",
        "{\n\t\"k\": \"\\u002e {\\n\\n    forward . x\\n}\\n\"\n}",
        "\ufeffk: \". {\\n\\n  \\\n  \\  forward . x\\n}\\n\"",
        "k: '. {\n\n\n  \n'\nk: >\n  . {\n\n      forward . x\n  }\n"
      })
  void everySpellingOfAScalarMapsBackToItsText(String text) {
    Source nested = only(text).get("k").source("nested").orElseThrow();

    assertThat(nested.text()).isEqualTo(". {\n\n    forward . x\n}\n");
    assertThat(original(nested, "forward . x").text()).isEqualTo("forward . x");
  }

  @Test
  void charactersOutsideTheBasicPlaneDoNotShiftSpans() {
    YamlNode root = only("a: x\ud83d\ude00\nb: 'it''s'\nc: value\n");

    assertThat(root.get("a").text()).isEqualTo("x\ud83d\ude00");
    assertThat(root.get("b").source("b").orElseThrow().text()).isEqualTo("it's");
    assertThat(root.get("c").span().text()).isEqualTo("value");
  }

  @Test
  void badDocumentGetsItsLineAndTheOthersAreRead() {
    Parsed<List<YamlNode>> parsed = parse("a: 1\n---\nb:\n\tc: 2\n---\nd: 3\n");

    assertThat(parsed.value()).hasSize(2);
    assertThat(parsed.problems()).singleElement().asString().contains("a.yaml:4:1", "error", "tab");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a: 1\t\nb: 2\n",
        "a:\t1\nb: 2\n",
        "a: \"1\"\t# one\r\nb: 2\r\n",
        "c:\t\n  d: 3\na: 1\n"
      })
  void tabMaySeparateOrEndALine(String text) {
    assertThat(only(text).get("a").text()).isEqualTo("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"|", "|-", ">+"})
  void emptyBlockMayEndADocument(String header) {
    assertThat(only("a: 1\ndata:\n  b: " + header + "\n   \n---\n").get("a").text()).isEqualTo("1");
  }

  @Test
  void placeholderIsKeptAsAValueButTemplateLogicSkipsTheDocument() {
    Parsed<List<YamlNode>> parsed =
        parse("a: {{ .Values.a }}\n---\nb: 1\n{{- if .Values.c }}\nc: 2\n{{- end }}\n");

    assertThat(parsed.value())
        .singleElement()
        .extracting(root -> root.get("a").text())
        .isEqualTo("{{ .Values.a }}");
    assertThat(parsed.problems())
        .extracting(problem -> problem.span().line(), Problem::severity)
        .containsExactly(tuple(1, Severity.WARNING), tuple(4, Severity.WARNING));
  }

  @Test
  void templateSyntaxInsideABlockIsPlainText() {
    assertThat(only("k: |\n  answer \"{{ .Name }} IN A 10.0.0.1\"\n").get("k").text())
        .contains("{{ .Name }}");
  }

  @Test
  void ownKeysOverrideMergedOnes() {
    YamlNode merged = only("base: &b {x: 1, y: 2}\nuse:\n  y: 3\n  <<: *b\n").get("use");

    assertThat(merged.strings()).isEqualTo(Map.of("x", "1", "y", "3"));
  }

  @Test
  void jsonObjectsMayFollowOneAnother() {
    assertThat(parse("{\n \"a\": 1\n}\n{\"a\": 2}\n{\"a\": 3}").value()).hasSize(3);
  }

  @Test
  void nonBreakingIndentationIsNamed() {
    Parsed<List<YamlNode>> parsed = parse("a:\n\u00a0\u00a0b: 1\n");

    assertThat(parsed.value().get(0).get("a", "b").text()).isEqualTo("1");
    assertThat(parsed.problems()).singleElement().asString().contains("non-breaking");
  }

  @Test
  void depthAndAliasesAreLimited() {
    StringBuilder laughs = new StringBuilder("a0: &a0 [x, x]\n");
    for (int level = 1; level < 40; level++) {
      laughs.append(
          "a" + level + ": &a" + level + " [*a" + (level - 1) + ", *a" + (level - 1) + "]\n");
    }

    assertThat(parse(laughs.toString()).problems()).singleElement().asString().contains("aliases");
    assertThat(parse("[".repeat(100_000)).problems()).singleElement().asString().contains("nested");
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of(
            "a",
            "b: ",
            "\n",
            "\r\n",
            "\r",
            "  ",
            "\t",
            "- ",
            "|",
            ">-",
            "|+\n",
            "\"",
            "'",
            "''",
            "\\",
            "\\n",
            "\\u00e9",
            "\\U0001F600",
            "\\UFFFFFFFF",
            "{",
            "}",
            "[",
            "]",
            ",",
            "&x ",
            "*x",
            "!t ",
            "#",
            "---\n",
            "<<: ",
            "? ",
            "{{ v }}",
            "\u00a0",
            "\ud83d\ude00",
            "\ud83d",
            "\u0085",
            "\u2028",
            "\0",
            "%",
            "k: |\n  ",
            "k: \"")
        .list()
        .ofMaxSize(14)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "1", tries = 3000)
  void noTextThrowsAndEveryScalarKeepsItsValue(@ForAll("texts") String text) {
    parse(text).value().forEach(YamlParserTest::checkScalars);
  }

  private static void checkScalars(YamlNode node) {
    node.children().forEach(YamlParserTest::checkScalars);
    node.source("nested")
        .ifPresent(
            nested -> {
              assertThat(nested.text()).isEqualTo(node.text());
              for (int at = nested.text().indexOf('a');
                  at >= 0;
                  at = nested.text().indexOf('a', at + 1)) {
                assertThat(nested.span(at, at + 1).original().text()).isEqualTo("a");
              }
            });
  }
}
