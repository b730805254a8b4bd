package dev.whydns.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Report;
import dev.whydns.source.Edit;
import dev.whydns.source.Source;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FixEditsTest {
  private static final String RESOLV_CONF = "$ cat /etc/resolv.conf\nnameserver 10.0.0.2\n";
  private static final String POLICY =
      """
      $ kubectl get networkpolicy -A -o yaml
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: deny, namespace: shop}
      spec:
        podSelector: {}
        policyTypes: [Egress]
      """;

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void shadowedForwardMovesUpWithItsComments(String lineEnd) {
    String manifest =
        """
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: coredns, namespace: kube-system}
        data:
          Corefile: |
            .:53 {
        %s%s    }
        """;
    String wide = "# the rest\nforward . 10.0.0.2\n".indent(8);
    String narrow = "# office\nforward corp.example 10.1.0.2 {\n  prefer_udp\n} # VPN\n".indent(8);

    assertThat(
            fixed(
                "coredns-forward-shadowed",
                manifest.formatted(wide, narrow).replace("\n", lineEnd)))
        .isEqualTo(manifest.formatted(narrow, wide).replace("\n", lineEnd));
  }

  @ParameterizedTest
  @CsvSource({
    "options rotate, options rotate|search corp.example",
    "search lab.example, search lab.example corp.example",
    "domain lab.example, search lab.example corp.example"
  })
  void missingDomainJoinsTheSearchList(String before, String after) {
    String lookups =
        "\n"
            + "$ dig +short db.corp.example\n"
            + "10.0.4.20\n"
            + "$ ping db\n"
            + "ping: db: Name or service not known\n";

    assertThat(fixed("resolv-search-domain-missing", RESOLV_CONF + before + lookups))
        .isEqualTo(RESOLV_CONF + after.replace('|', '\n') + lookups);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "dns-packet-dropped | -A OUTPUT -p udp --dport 53 -j DROP | -A OUTPUT -d 10.0.0.2 -p udp"
            + " --dport 53 -j ACCEPT",
        "dns-tcp-blocked | -A OUTPUT -p tcp -j REJECT | -A OUTPUT -d 10.0.0.2 -p tcp --dport 53 -j"
            + " ACCEPT",
        "dns-packet-dropped | -A INPUT -p udp -j DROP | -A INPUT -s 10.0.0.2 -p udp --sport 53 -m"
            + " conntrack --ctstate ESTABLISHED -j ACCEPT"
      })
  void rulesFileGetsAnAcceptThatAPersonMustChoose(String id, String drop, String accept) {
    String text =
        RESOLV_CONF
            + "$ cat /etc/iptables/rules.v4\n*filter\n:INPUT ACCEPT [0:0]\n:OUTPUT ACCEPT [0:0]\n"
            + drop
            + "\nCOMMIT\n";

    assertThat(fixed(id, text)).isEqualTo(text.replace(drop, accept + "\n" + drop));
    assertThat(finding(check(text), id).diagnosis().fixes()).allMatch(Fix::lowersSecurity);
  }

  @Test
  void dumpOfTheKernelsRulesIsNotEdited() {
    String text = RESOLV_CONF + "$ iptables-save\n*filter\n:OUTPUT DROP [0:0]\nCOMMIT\n";

    assertThat(finding(check(text), "dns-packet-dropped").diagnosis().fixes())
        .isNotEmpty()
        .allMatch(fix -> fix.edits().isEmpty());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "  egress: [] # none\n",
        "  egress:\n",
        "  egress:\n  - ports: [{port: 443}]\n",
        "  egress:\n    - ports:\n        - port: 443\n"
      })
  void policyGetsAnEgressRuleForDns(String egress) {
    String after = fixed("network-policy-blocks-dns", POLICY + egress);

    assertThat(after)
        .containsOnlyOnce("egress:")
        .contains("k8s-app: kube-dns", "{protocol: TCP, port: 53}");
    assertThat(check(after).problems()).isEmpty();
    assertThat(check(after).findings()).isEmpty();
  }

  /** Applies the first fix that has edits, which must be verified. */
  private static String fixed(String id, String text) {
    Report report = check(text);
    Finding finding = finding(report, id);
    Fix fix =
        finding.diagnosis().fixes().stream()
            .filter(each -> !each.edits().isEmpty())
            .findFirst()
            .orElseThrow();
    assertThat(WhyDns.verify(report, finding, fix).objection()).isEmpty();
    return Edit.apply(fix.edits()).values().iterator().next();
  }

  private static Report check(String text) {
    return WhyDns.check(Source.of("input.txt", text));
  }

  private static Finding finding(Report report, String id) {
    return report.findings().stream()
        .filter(finding -> finding.id().text().equals(id))
        .findFirst()
        .orElseThrow();
  }
}
