package dev.whydns.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.diagnosis.Report;
import org.junit.jupiter.api.Test;

class HeadStartTest {
  @Test
  void theSampleIsFollowedAsFarAsItsFirewall() {
    Report report = HeadStart.checkLike("session.txt");

    assertThat(report.problems()).isEmpty();
    assertThat(report.findings())
        .extracting(finding -> finding.id().toString())
        .containsExactly("dns-packet-dropped");
  }

  @Test
  void theSampleForManifestsIsFollowedAsFarAsItsPolicy() {
    Report report = HeadStart.checkLike("cluster.yaml");

    assertThat(report.problems()).isEmpty();
    assertThat(report.findings())
        .extracting(finding -> finding.id().toString())
        .containsExactly("network-policy-blocks-dns");
  }
}
