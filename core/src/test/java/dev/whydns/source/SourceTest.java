package dev.whydns.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.text.LineTable;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceTest {
  @Test
  void spanKnowsItsLineAndColumnInCodePoints() {
    Source source = Source.of("f", "one\n\uD83D\uDE00 two\n");

    assertThat(source.span(7, 10).text()).isEqualTo("two");
    assertThat(source.span(7, 10)).hasToString("f:2:3");
  }

  @Test
  void linesKeepCarriageReturnsAndNeedNoFinalNewline() {
    assertThat(Source.of("f", "a\r\n\nb").lines())
        .extracting(Span::text)
        .containsExactly("a\r", "", "b");
    assertThat(Source.of("f", "a\n").lines()).hasSize(1);
    assertThat(Source.of("f", "").lines()).isEmpty();
  }

  @Property(tries = 30)
  void linesAndTheirCharactersAreFoundInALongTextAndInItsParts(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder();
    while (text.length() < 50_000) {
      int roll = random.nextInt(100);
      text.appendCodePoint(
          roll < 5 ? '\n' : roll < 97 ? random.nextInt(256) : random.nextInt(0x20000));
    }
    Source whole = Source.of("f", text.toString());
    LineTable.Opening small = (all, at) -> all.charAt(at) < 'a';
    assertThat(whole.lineTable().linesOpening(small).isEmpty()).isFalse();
    int start = whole.lines().get(3).start() + random.nextInt(2);
    int end = whole.lines().get(whole.lines().size() - 3).start() + random.nextInt(2);

    for (Source source :
        List.of(
            whole,
            whole.nested("short").copy(start, start + 900).build(),
            whole.nested("middle").copy(start, end).build(),
            whole.nested("tail").copy(start, text.length()).build())) {
      List<String> lines = List.of(source.text().replaceFirst("\n\\z", "").split("\n", -1));
      assertThat(source.lines()).extracting(Span::text).isEqualTo(lines);
      BitSet unindented = new BitSet();
      BitSet opening = new BitSet();
      for (int at = 0; at < lines.size(); at++) {
        unindented.set(at, !lines.get(at).isEmpty() && lines.get(at).charAt(0) > ' ');
        opening.set(at, lines.get(at).isEmpty() || lines.get(at).charAt(0) < 'a');
      }
      assertThat(source.lineTable().linesOpening(small)).isEqualTo(opening);
      assertThat(source.lineTable().unindented()).isEqualTo(unindented);
      for (char c = 0; c < 0x82; c++) {
        BitSet expected = new BitSet();
        for (int at = 0; at < lines.size(); at++) {
          String line = lines.get(at);
          expected.set(
              at, c == 0x7f ? line.chars().anyMatch(any -> any >= 0x7f) : line.indexOf(c) >= 0);
        }
        if (c != '\n') {
          assertThat(source.lineTable().linesWith(String.valueOf(c))).isEqualTo(expected);
        }
      }
    }
  }

  @Test
  void spanInTwiceNestedSourceLandsInTheTextThatWasGiven() {
    Source paste = Source.of("paste", "$ cat f\r\nkey: \"a\\nforward\"\r\n");
    Source file = paste.nested("f").copy(9, 26).copy(27, 28).build();
    Source value = file.nested("key").copy(6, 7).replace(7, 9, "\n").copy(9, 16).build();

    Span forward = value.lines().get(1);

    assertThat(forward.original().text()).isEqualTo("forward");
    assertThat(forward).hasToString("paste:2:10");
    assertThat(value.span(1, 2).original().text()).isEqualTo("\\n");
  }

  @Property(seed = "53", tries = 300)
  void everyCopiedCharacterMapsBackToItself(@ForAll String text, @ForAll long seed) {
    Source parent = Source.of("parent", text);
    NestedSourceBuilder builder = parent.nested("child");
    Random random = new Random(seed);
    for (int at = 0; at < text.length(); at++) {
      switch (random.nextInt(4)) {
        case 0 -> builder.replace(at, at + 1, "");
        case 1 -> builder.replace(at, at, "\0\0");
        default -> builder.copy(at, at + 1);
      }
    }
    Source child = builder.build();

    for (int at = 0; at < child.text().length(); at++) {
      Span one = child.span(at, at + 1);
      assertThat(one.original().text()).isIn(one.text(), one.text().equals("\0") ? "" : one.text());
    }
    assertThat(child.whole().original().source()).isSameAs(parent);
  }

  @Test
  void pathsAreNormalised() {
    assertThat(FilePath.RESOLV_CONF.folder().resolve("../var/run//x/./y")).hasToString("/run/x/y");
    assertThat(FilePath.of("../../etc/hosts")).isEqualTo(FilePath.HOSTS);
  }

  @ParameterizedTest
  @CsvSource({
    "v1.11.1-eksbuild.4, 1.11.1",
    "2.36-9+deb12u1, 2.36.0",
    "252, 252.0.0",
    "17.03.2-ce, 17.3.2"
  })
  void versionPassesOverVendorSuffix(String text, String version) {
    assertThat(Version.of(text)).hasToString(version);
  }
}
