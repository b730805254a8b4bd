package dev.whydns.embedding;

import static dev.whydns.assertions.WhyDnsAssertions.assertThat;

import dev.whydns.diagnosis.Rule;
import org.junit.jupiter.api.Test;

class HighNdotsTest {
  private static final Rule RULE = new HighNdots();
  private static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers:
        - {name: web, image: nginx}
      """;

  private static String withNdots(int ndots) {
    return POD + "  dnsConfig: {options: [{name: ndots, value: \"" + ndots + "\"}]}\n";
  }

  @Test
  void kubeletsDefaultOfFiveCounts() {
    assertThat(RULE).on("pod.yaml", POD).hasOnly("high-ndots");
  }

  @Test
  void podsOwnSettingIsBlamed() {
    assertThat(RULE).on("pod.yaml", withNdots(3)).hasOnly("high-ndots").onLineWith("dnsConfig");
  }

  @Test
  void twoIsLowEnough() {
    assertThat(RULE).on("pod.yaml", withNdots(2)).hasNo("high-ndots");
  }

  @Test
  void machineIsNoPod() {
    assertThat(RULE)
        .on("resolv.conf", "nameserver 10.0.0.2\noptions ndots:5\n")
        .hasNo("high-ndots");
  }
}
