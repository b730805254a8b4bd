package dev.whydns.conformance.netfilter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.conformance.Sample;
import dev.whydns.conformance.Sandbox;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MixedConformanceTest {
  private static String tally;

  @BeforeAll
  static void sendGeneratedQueries() {
    int trials = Sample.size("nftables", 400);
    tally =
        Sandbox.runJava(Duration.ofSeconds(300L + 2L * trials), MixedComparison.class, "" + trials)
            .orThrow();
    System.out.println(tally.lines().filter(line -> line.matches("[\\w ]+: \\d+")).toList());
    assertThat(tally).contains("trials: " + trials + "\n");
  }

  @Test
  void deliveryAddressesAndCountersAgree() {
    assertThat(tally).doesNotContain(Comparison.DISAGREEMENT);
  }

  @ParameterizedTest
  @EnumSource
  void brokenTracerIsCaught(MixedComparison.Misreading wrong) {
    assertThat(tally.lines()).anyMatch(line -> line.startsWith("caught " + wrong));
  }
}
