package dev.whydns.parsers.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.source.Limit;
import dev.whydns.source.Limits;
import dev.whydns.source.Parsed;
import dev.whydns.source.Source;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SnakeYAML is the oracle: values, spans and problems must be the ones that it gives. */
class QuickReaderTest {
  private static final String YAML =
      """
      # a list
      apiVersion: v1
      items:
      - kind: Pod
        metadata:
          annotations:
            applied: |
              {"a": 1}
            script: |-
              a

                b # c

            escaped: "a\\n\\"b"

            note: a long text
              that is folded
          labels: {}
          name: web-0
          example.org/url: http://a:80/#b
          uid: 5c0e
          "quoted key": 'it''s'
        spec:
          args:
            - --dns=10.0.0.1:53
            - - "nested"
            - [a, b]
            - |
              x
            -
          none:
          image: example/app:1.2 # pinned
      - 'last'
      """;
  private static final String JSON =
      """
      {
        "items": [{"kind": "Pod", "port": -5.3e+1, "none": null}, [], {}],
        "data": {"Corefile": ". {\\n  \\"x\\"\\n}", "name": "caf\u00e9"}
      }
      """;
  // No "? ": the empty value that it leaves out may stand a few blanks earlier.
  private static final List<String> INSERTIONS =
      List.of(
          " ",
          "  ",
          "\n",
          "\r\n",
          "\r",
          ":",
          ": ",
          "- ",
          "-",
          "#",
          " #",
          "\"",
          "'",
          "\\",
          "{",
          "}",
          "[",
          "]",
          ",",
          "|",
          ">-",
          "&a ",
          "*a",
          "!!str ",
          "<<: ",
          "\u00a0",
          "\u201c",
          "\ud83d\ude00",
          "\u0085",
          "\u0001",
          "%",
          "---\n",
          "{{ x }}");

  @ParameterizedTest
  @ValueSource(strings = {YAML, JSON})
  void readsWhatProgramsPrintWithoutGivingUp(String text) {
    Source source = Source.of("a", text);
    Tree tree = new Tree(source.whole());
    QuickReader.Fallback slow =
        (part, column, levelsLeft) -> {
          var indented = source.span(part.start() - column, part.end());
          String padded = " ".repeat(column) + part.text();
          tree.push(
              new TreeBuilder(indented, padded, tree, Limits.standard(), List.of())
                  .build(0)
                  .get(0));
          return true;
        };

    assertThat(new QuickReader(source.whole(), new Window(source), tree, 100, slow).read())
        .isTrue();
    assertThat(tree.pop().get("items").items().get(0).get("kind").text()).isEqualTo("Pod");
  }

  @ParameterizedTest
  @ValueSource(strings = {YAML, JSON})
  void agreesWithSnakeYamlOnDamagedTexts(String intact) {
    Random random = new Random(1);
    for (int round = 0; round < Integer.getInteger("whydns.rounds", 2000); round++) {
      StringBuilder text =
          new StringBuilder(round % 8 == 0 ? intact.replace("\n", "\r\n") : intact);
      for (int edits = random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(text.length());
        String added =
            random.nextInt(4) == 0 ? "" : INSERTIONS.get(random.nextInt(INSERTIONS.size()));
        text.replace(at, at + random.nextInt(4), added);
      }
      assertAgreement(text.toString(), Limits.standard());
    }
  }

  @Test
  void agreesWhereverALongTextIsCutIntoWindows() {
    String items = YAML.substring(YAML.indexOf("- kind")) + "- name: \u4e0a\n  port: 53\n";
    for (int shift = 0; shift < items.length(); shift += 13) {
      String padding = " ".repeat(shift);
      assertAgreement("#" + padding + "\n" + items.repeat(45), Limits.standard());
      assertAgreement("[" + padding + (JSON + ",").repeat(140) + "1]", Limits.standard());
    }
  }

  @Test
  void keepsToTheLimitOnNesting() {
    for (int levels = 1; levels < 8; levels++) {
      assertAgreement(YAML, Limits.standard().with(Limit.NESTING, levels));
      assertAgreement(JSON, Limits.standard().with(Limit.NESTING, levels));
    }
  }

  private static void assertAgreement(String text, Limits limits) {
    Source source = Source.of("a", text);
    assertThat(describe(YamlParser.parse(source, limits, true)))
        .as(text)
        .isEqualTo(describe(YamlParser.parse(source, limits, false)));
  }

  private static String describe(Parsed<List<YamlNode>> parsed) {
    StringBuilder all = new StringBuilder(parsed.problems().toString());
    parsed.value().forEach(root -> describe(root, all));
    return all.toString();
  }

  private static void describe(YamlNode node, StringBuilder all) {
    all.append(node.isMapping() ? " map " : node.isSequence() ? " list " : " ")
        .append(node.span().start() + "-" + node.span().end())
        .append(node.word().map(word -> "=" + word.text() + "@" + word.span().start()).orElse(""))
        .append('(');
    node.children().forEach(child -> describe(child, all));
    all.append(')');
  }
}
