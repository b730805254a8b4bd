package dev.whydns.conformance.forwarder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.conformance.Sample;
import dev.whydns.conformance.Sandbox;
import java.time.Duration;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ForwarderConformanceTest {
  private static final Duration LIMIT = Duration.ofHours(1);

  @ParameterizedTest
  @EnumSource(Dialect.class)
  void repliesAreThePredictedOnes(Dialect dialect) {
    int trials = Sample.size("forwarders", 3 * ReplyComparison.QUERIES_PER_START);

    String tally = compare(dialect, trials, "");

    System.out.println(tally);
    assertThat(figure(tally, "disagreed")).as(tally).isZero();
    assertThat(figure(tally, "agreed")).as(tally).isGreaterThanOrEqualTo(trials * 9 / 10);
  }

  @Test
  void modelThatMissesTheZonesOwnServersIsCaught() {
    String tally =
        compare(Dialect.DNSMASQ, 3 * ReplyComparison.QUERIES_PER_START, "(?m)^server=/.*");

    assertThat(figure(tally, "disagreed")).isPositive();
  }

  private static String compare(Dialect dialect, int trials, String hidden) {
    return Sandbox.runJava(LIMIT, ReplyComparison.class, dialect.name(), "" + trials, hidden)
        .orThrow();
  }

  private static int figure(String tally, String name) {
    return Pattern.compile("(?m)^" + name + " (\\d+)$")
        .matcher(tally)
        .results()
        .mapToInt(it -> Integer.parseInt(it.group(1)))
        .sum();
  }
}
