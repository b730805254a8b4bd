package dev.whydns.loader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.diagnosis.Report;
import dev.whydns.source.Severity;
import dev.whydns.source.Span;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The CoreDNS chart's values wherever they are kept, and Talos's settings. */
class GitOpsTest {
  private static final String VALUES =
      """
      service: {clusterIP: 10.43.0.10}
      servers:
      - zones: [{zone: ., use_tcp: true}]
        port: 53
        plugins:
        - name: kubernetes
          parameters: cluster.local
          configBlock: |-
            pods verified
        - name: forward
          parameters: . 192.0.2.53
        - name: loop
      """;

  private Tree repository;

  @BeforeEach
  void start(@TempDir Path folder) {
    repository = new Tree(folder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "coredns:\n",
        "apiVersion: helm.toolkit.fluxcd.io/v2\n"
            + "kind: HelmRelease\n"
            + "metadata: {name: dns}\n"
            + "spec:\n"
            + "  values:\n",
        "apiVersion: helm.cattle.io/v1\n"
            + "kind: HelmChartConfig\n"
            + "metadata: {name: rke2-coredns}\n"
            + "spec:\n"
            + "  valuesContent: |\n",
        "apiVersion: argoproj.io/v1alpha1\n"
            + "kind: Application\n"
            + "metadata: {name: dns}\n"
            + "spec:\n"
            + "  source:\n"
            + "    helm:\n"
            + "      values: |\n",
        "apiVersion: argoproj.io/v1alpha1\n"
            + "kind: Application\n"
            + "metadata: {name: dns}\n"
            + "spec:\n"
            + "  sources:\n"
            + "  - helm:\n"
            + "      valuesObject:\n"
      })
  void valuesAreReadWhereverTheyStand(String wrapper) throws IOException {
    String text = wrapper + VALUES.indent(wrapper.isEmpty() ? 0 : 8);

    Report healthy = repository.file("dns.yaml", text).check();
    assertThat(healthy.failsAt(Severity.INFO)).isFalse();
    assertThat(healthy.rulesRun().toString()).contains("coredns-forward-loop");

    Report looping = repository.file("dns.yaml", text.replace("192.0.2.53", "10.43.0.10")).check();
    assertThat(Tree.alarms(looping)).containsExactly("coredns-forward-loop");
    assertThat(blamed(looping).wholeLine().text()).contains("parameters: . 10.43.0.10");

    Report refused = repository.file("dns.yaml", text.replace("verified", "verify")).check();
    assertThat(blamed(refused).wholeLine().text()).contains("pods verify");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "machine:\n  network:\n    nameservers: [%s]\n",
        "apiVersion: v1alpha1\nkind: ResolverConfig\nnameservers:\n- address: %s\n",
        "- op: add\n  path: /machine/network/nameservers\n  value: [%s]\n",
        "clusterName: home\nnodes:\n- nameservers: [%s]\n",
        "clusterName: home\nnodes: []\npatches:\n- |\n  machine: {network: {nameservers: [%s]}}\n"
      })
  void nameserverOfTalosMustBeAnAddress(String config) throws IOException {
    assertThat(
            repository
                .file("talos.yaml", config.formatted("192.0.2.1"))
                .check()
                .failsAt(Severity.INFO))
        .isFalse();
    assertThat(repository.file("talos.yaml", config.formatted("192.0.2.1.1")).messages())
        .containsExactly(
            "Talos cannot use the nameserver '192.0.2.1.1', which is not an IP address");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cluster: {network: {serviceSubnets: [10.43.0.0/16], dnsDomain: cluster.local}} |
          cluster: {network: {serviceSubnets: [10.96.0.0/12]}}                           | cluster-dns-mismatch
          machine: {kubelet: {clusterDNS: [10.96.0.10]}}                                 | cluster-dns-mismatch
          cluster: {network: {dnsDomain: home.test}}                                     | cluster-domain-mismatch
          """)
  void kubeletOfTalosMustAgreeWithTheChart(String config, String alarm) throws IOException {
    repository.file("apps/values.yaml", VALUES).file("talos/patch.yaml", config + "\n");

    assertThat(String.join(" ", Tree.alarms(repository.check())))
        .isEqualTo(alarm == null ? "" : alarm);
  }

  @Test
  void clusterDnsInOnePatchOutranksTheRangeInAnother() throws IOException {
    repository
        .file("apps/values.yaml", VALUES)
        .file("talos/a.yaml", "cluster: {network: {serviceSubnets: [10.32.0.0/12]}}\n")
        .file("talos/b.yaml", "machine: {kubelet: {clusterDNS: [10.43.0.10]}}\n");

    assertThat(Tree.alarms(repository.check())).isEmpty();
  }

  @Test
  void nameserverOfTalosIsWhatCoreDnsForwardsTo() throws IOException {
    repository
        .file("apps/values.yaml", VALUES.replace("192.0.2.53", "/etc/resolv.conf"))
        .file("talos/a.yaml", "machine: {network: {nameservers: [10.43.0.10]}}\n");

    assertThat(Tree.alarms(repository.check())).contains("coredns-forward-loop");
  }

  private static Span blamed(Report report) {
    return report.findings().get(0).diagnosis().evidence().get(0).span().original();
  }
}
