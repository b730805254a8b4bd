package dev.whydns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.whydns.render.TextRenderer;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Limit;
import dev.whydns.source.Limits;
import dev.whydns.source.Source;
import dev.whydns.trace.Lookup;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Input at a limit is read, and input past it is refused by the limit's name. */
class LimitsTest {
  private static final String POD = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\n";

  static Stream<Arguments> inputsAtTheirLimit() {
    return Stream.of(
        Arguments.of(Limit.SOURCE_SIZE, 20, "resolv.conf", "nameserver 10.0.0.2\n"),
        Arguments.of(
            Limit.LINE_LENGTH, 23, "resolv.conf", "nameserver 10.0.0.2\nsearch lab.corp.example\n"),
        Arguments.of(Limit.NESTING, 4, "pod.yaml", POD + "a: {b: {c: {d: e}}}\n"),
        Arguments.of(Limit.YAML_ALIASES, 6, "pod.yaml", POD + "a: &two [1, 2]\nb: [*two, *two]\n"),
        Arguments.of(Limit.NESTING, 2, "nftables.conf", "table ip t { chain c { accept; }; }\n"),
        Arguments.of(
            Limit.RULESET_SIZE, 8, "nftables.conf", "table ip t { chain c { accept; }; }\n"),
        Arguments.of(
            Limit.IMPORTS,
            2,
            "Corefile",
            "(s) {\n  errors\n}\na.example {\n  import s\n}\nb.example {\n  import s\n}\n"));
  }

  @ParameterizedTest
  @MethodSource("inputsAtTheirLimit")
  void oneMoreThanTheLimitIsRefused(Limit limit, int size, String name, String text) {
    assertThat(read(limit, size, name, text).problems()).isEmpty();
    assertThat(read(limit, size - 1, name, text).problems())
        .first()
        .asString()
        .contains("the " + limit + " limit of " + (size - 1));
  }

  @Test
  void packetWithTooManyWaysIsUndecided() {
    String rules =
        "$ cat /etc/resolv.conf\n"
            + "nameserver 8.8.8.8\n"
            + "$ iptables-save\n"
            + "*filter\n"
            + ":OUTPUT ACCEPT [0:0]\n"
            + "-A OUTPUT -j DROP\n"
            + "COMMIT\n";

    assertThat(WhyDns.check(WhyDns.read(Source.of("node.txt", rules))).hasErrors()).isTrue();
    Snapshot limited = read(Limit.TRACE_BRANCHES, 1, "node.txt", rules);
    assertThat(WhyDns.check(limited).hasErrors()).isFalse();
    assertThat(TextRenderer.plain().render(WhyDns.explain(limited, Lookup.of("example.com"))))
        .contains("the trace-branches limit of 1");
  }

  @Test
  void deepestNestingThatCanBeAllowedFitsTheStack() {
    String deep = POD + "a: " + "[".repeat(999) + "]".repeat(999) + "\n";

    assertThat(WhyDns.check(read(Limit.NESTING, 1_000, "pod.yaml", deep)).problems()).isEmpty();
    assertThatThrownBy(() -> Limits.standard().with(Limit.NESTING, 1_001))
        .hasMessage("the nesting limit must be from 1 to 1000, not 1001");
  }

  private static Snapshot read(Limit limit, int most, String name, String text) {
    return WhyDns.snapshot(Limits.standard().with(limit, most)).add(Source.of(name, text)).build();
  }
}
