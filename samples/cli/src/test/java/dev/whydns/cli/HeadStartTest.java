package dev.whydns.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.diagnosis.Report;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeadStartTest {
  @ParameterizedTest
  @CsvSource({"session.txt,dns-packet-dropped", "cluster.yaml,network-policy-blocks-dns"})
  void theSampleIsFollowedAsFarAsWhatStopsItsQuery(String input, String cause) {
    Report report = HeadStart.checkLike(input);

    assertThat(report.problems()).isEmpty();
    assertThat(report.findings())
        .extracting(finding -> finding.id().toString())
        .containsExactly(cause);
  }
}
