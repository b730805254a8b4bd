package dev.whydns.simulation.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.WhyDns;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.render.TextRenderer;
import dev.whydns.simulation.files.EffectiveFiles;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.testing.Checks;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Trace;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PodResolverTest {
  private static final String NODE =
      """
      root@n1:~# cat /etc/resolv.conf
      nameserver 10.20.0.2
      domain ignored.example
      search corp.example
      options timeout:1
      """;
  private static final String KUBELET =
      """
      root@n1:~# cat /var/lib/kubelet/config.yaml
      kind: KubeletConfiguration
      clusterDNS: [10.96.0.10]
      clusterDomain: cluster.local
      """;
  private static final String FROM_CLUSTER =
      """
      search shop.svc.cluster.local svc.cluster.local cluster.local corp.example
      nameserver 10.96.0.10
      options ndots:5
      """;
  private static final String FROM_NODE =
      """
      search corp.example
      nameserver 10.20.0.2
      options timeout:1
      """;

  private static Snapshot withPod(String machine, String spec) {
    return Checks.snapshot(
        machine
            + """
            root@n1:~# cat pod.yaml
            kind: Pod
            metadata: {name: web, namespace: shop}
            spec:
              containers: [{name: web, image: nginx}]
            """
            + spec.indent(2));
  }

  private static String resolvConf(String machine, String spec) {
    Snapshot snapshot = withPod(machine, spec);
    return EffectiveFiles.resolvConf(snapshot, snapshot.place("web").orElseThrow()).toString();
  }

  private static String domains(int count) {
    return IntStream.range(0, count)
        .mapToObj(at -> "d" + at + ".example")
        .collect(Collectors.joining(", ", "dnsConfig: {searches: [", "]}"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "dnsPolicy: ClusterFirst",
        "dnsPolicy: ClusterFirstWithHostNet",
        "dnsPolicy: ClusterFirstWithHostNet\nhostNetwork: true"
      })
  void clusterPoliciesKeepOnlyTheNodesSearchList(String spec) {
    assertThat(resolvConf(NODE + KUBELET, spec)).startsWith(FROM_CLUSTER);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dnsPolicy: Default",
        "hostNetwork: true",
        "dnsPolicy: ClusterFirst\nhostNetwork: true"
      })
  void otherPoliciesCopyTheNodesFile(String spec) {
    assertThat(resolvConf(NODE + KUBELET, spec)).startsWith(FROM_NODE);
  }

  @Test
  void policyNoneHasOnlyItsDnsConfig() {
    assertThat(resolvConf(NODE + KUBELET, "dnsPolicy: None\ndnsConfig: {nameservers: [192.0.2.1]}"))
        .isEqualTo("nameserver 192.0.2.1\n");
  }

  @Test
  void dnsConfigAppendsWithoutRepeatsAndReplacesOptionsByName() {
    assertThat(
            resolvConf(
                NODE + KUBELET,
                """
                dnsConfig:
                  nameservers: [10.96.0.10, 192.0.2.1, 192.0.2.2]
                  searches: [corp.example, extra.example]
                  options: [{name: ndots, value: "2"}, {name: rotate}]
                """))
        .startsWith(
            """
            search shop.svc.cluster.local svc.cluster.local cluster.local corp.example extra.example
            nameserver 10.96.0.10
            nameserver 192.0.2.1
            nameserver 192.0.2.2
            options ndots:2 rotate
            """);
  }

  @Test
  void fourthServerIsCutAndReported() {
    String spec = "dnsConfig: {nameservers: [192.0.2.1, 192.0.2.2, 192.0.2.3]}";

    assertThat(resolvConf(NODE + KUBELET, spec)).contains("192.0.2.2").doesNotContain("192.0.2.3");
    assertThat(Checks.alarms(Checks.check(withPod(NODE + KUBELET, spec))))
        .contains("resolv-too-many-nameservers");
  }

  @ParameterizedTest
  @CsvSource({
    "1.21.0,,6",
    "1.25.9,,6",
    "1.22.0,true,32",
    "1.26.0,,32",
    "1.27.0,false,6",
    "1.28.0,false,32"
  })
  void searchLimitFollowsTheVersionAndTheGate(String version, @Nullable Boolean gate, int kept) {
    String machine =
        NODE
            + KUBELET
            + (gate == null ? "" : "featureGates: {ExpandedDNSConfig: " + gate + "}\n")
            + "root@n1:~# kubelet --version\nKubernetes v"
            + version
            + "\n";

    assertThat(resolvConf(machine, domains(30)).lines().findFirst().orElseThrow().split(" "))
        .hasSize(kept + 1);
    assertThat(Checks.alarms(Checks.check(withPod(machine, domains(30)))))
        .contains("resolv-search-too-long");
  }

  @Test
  void searchListWithinTheLimitIsNotReported() {
    assertThat(Checks.alarms(Checks.check(withPod(NODE + KUBELET, domains(5)))))
        .doesNotContain("resolv-search-too-long");
  }

  @Test
  void dropInsOverrideTheFileInOrderOfTheirNamesAndFlagsOverrideBoth() {
    String machine =
        NODE
            + KUBELET
            + """
            root@n1:~# cat /etc/kubernetes/kubelet.conf.d/20-dns.conf
            kind: KubeletConfiguration
            clusterDNS: [10.96.0.20]
            root@n1:~# cat /etc/kubernetes/kubelet.conf.d/10-dns.conf
            kind: KubeletConfiguration
            clusterDNS: [10.96.0.11]
            clusterDomain: drop.in
            """;
    String flags =
        """
        root@n1:~# cat /etc/default/kubelet
        KUBELET_EXTRA_ARGS=--cluster-dns=169.254.20.10
        root@n1:~# cat /var/lib/kubelet/kubeadm-flags.env
        KUBELET_KUBEADM_ARGS="--cluster-dns=10.96.0.30 --cluster-domain flag.local"
        """;

    assertThat(resolvConf(machine, "")).contains("nameserver 10.96.0.20", "svc.drop.in");
    assertThat(resolvConf(machine + flags, ""))
        .contains("nameserver 169.254.20.10", "svc.flag.local");
  }

  @Test
  void runningCommandLineCounts() {
    assertThat(
            resolvConf(
                NODE
                    + KUBELET
                    + """
                    root@n1:~# ps -ef | grep kubelet
                    root 712 1 2 09:14 ? 00:01:02 /usr/bin/kubelet --config=/var/lib/kubelet/config.yaml --resolv-conf=/etc/pods.conf
                    root@n1:~# cat /etc/pods.conf
                    nameserver 192.0.2.53
                    """,
                "dnsPolicy: Default"))
        .isEqualTo("nameserver 192.0.2.53\n");
  }

  @Test
  void emptyResolvConfSettingGivesLoopback() {
    assertThat(resolvConf(NODE + KUBELET + "resolvConf: \"\"\n", "dnsPolicy: Default"))
        .isEqualTo("search .\nnameserver 127.0.0.1\n");
  }

  @Test
  void kubeletWithoutClusterDnsFallsBackOnTheNode() {
    assertThat(resolvConf(NODE + KUBELET.replace("[10.96.0.10]", "[]"), "")).startsWith(FROM_NODE);
  }

  @Test
  void hostAliasAnswersBeforeDns() {
    Trace trace =
        WhyDns.explain(
            withPod(NODE + KUBELET, "hostAliases: [{ip: 192.0.2.7, hostnames: [db.prod]}]"),
            Lookup.of("db.prod").ofType(RecordType.A).from("web"));

    assertThat(trace.addresses()).containsExactly(IpAddress.of("192.0.2.7"));
    assertThat(trace.queries()).isEmpty();
  }

  @Test
  void hostNetworkPodHasTheNodesHostsFileAndItsAliases() {
    Snapshot snapshot =
        withPod(
            NODE + KUBELET + "root@n1:~# cat /etc/hosts\n192.0.2.9 registry\n",
            "hostNetwork: true\nhostAliases: [{ip: 192.0.2.7, hostnames: [db]}]");

    assertThat(WhyDns.explain(snapshot, Lookup.of("registry").from("web")).addresses())
        .containsExactly(IpAddress.of("192.0.2.9"));
    assertThat(WhyDns.explain(snapshot, Lookup.of("db").from("web")).addresses())
        .containsExactly(IpAddress.of("192.0.2.7"));
  }

  @Test
  void explanationShowsWhereEachLineCameFrom() {
    Trace trace =
        WhyDns.explain(
            withPod(NODE + KUBELET, "dnsConfig: {options: [{name: rotate}]}"),
            Lookup.of("db.prod").from("web"));

    assertThat(TextRenderer.plain().render(trace))
        .containsSubsequence(
            "is given this /etc/resolv.conf",
            "search shop.svc.cluster.local",
            "from paste.txt:9: clusterDomain",
            "from paste.txt:4: search corp.example",
            "nameserver 10.96.0.10",
            "from paste.txt:8: clusterDNS",
            "options ndots:5 rotate",
            "from paste.txt:15: dnsConfig");
  }
}
