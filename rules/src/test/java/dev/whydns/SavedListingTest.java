package dev.whydns;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SavedListingTest {
  private static final String POLICY =
      """
      - apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {name: %s, namespace: %s, %s: 5c0e7d41}
        spec: {podSelector: {}, policyTypes: [%s]}
      """;

  @ParameterizedTest
  @CsvSource({"other, uid, false", "shop, uid, true", "other, generateName, true"})
  void livePoliciesOfSeveralNamespacesAreAllThatThereAre(
      String namespace, String key, boolean mereRemark) {
    String list =
        "apiVersion: v1\nitems:\n"
            + POLICY.formatted("no-egress", "shop", key, "Egress")
            + POLICY.formatted("no-ingress", namespace, key, "Ingress")
            + "kind: List\nmetadata:\n  resourceVersion: \"\"\n";

    assertThat(WhyDns.check(Source.of("policies.yaml", list)).findings())
        .extracting(finding -> finding.severity() == Severity.INFO)
        .containsExactly(mereRemark);
  }
}
