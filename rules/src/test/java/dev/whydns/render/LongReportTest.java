package dev.whydns.render;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.testing.Checks;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The text form shows twenty of a kind, and counts the rest. */
class LongReportTest {
  private static String textOf(int count, IntFunction<String> part) {
    return TextRenderer.plain()
        .render(Checks.check(IntStream.range(0, count).mapToObj(part).collect(joining())));
  }

  @Test
  void findings() {
    IntFunction<String> machine =
        at ->
            "root@node%d:~# cat /etc/resolv.conf\nnameserver 10.0.0.1\noptions unknown%d\n"
                .formatted(at, at);

    assertThat(textOf(20, machine)).contains("'unknown19'").doesNotContain("... and");
    assertThat(textOf(23, machine))
        .contains("... and 3 more resolv-option-ignored findings")
        .doesNotContain("'unknown20'");
  }

  @Test
  void problems() {
    assertThat(
            textOf(
                22,
                at ->
                    "root@node%d:~# cat /etc/resolv.conf\nnameserver 10.0.0.1\nsearch a # b\n"
                        .formatted(at)))
        .contains("... and 2 more problems");
  }

  @Test
  void unexplainedFailures() {
    assertThat(
            textOf(
                21,
                at ->
                    "$ ping a%d.example\nping: a%d.example: Name or service not known\n"
                        .formatted(at, at)))
        .contains("... and 16 more unexplained failures");
  }
}
