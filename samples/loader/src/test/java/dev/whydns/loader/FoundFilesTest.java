package dev.whydns.loader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.WhyDns;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Limit;
import dev.whydns.source.Limits;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of the files that a walk finds, and that nobody named. */
class FoundFilesTest {
  private static final String TYPO = Tree.COREDNS.replace("loop", "lopp");
  private static final String TEMPLATED =
      "apiVersion: v1\nkind: %s\nmetadata:\n{{- include \"a\" . }}\n";

  private Tree repository;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    repository = new Tree(folder).file("web/resolv.conf", "nameserver 10.0.0.2\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"addon_content", "dns.yaml.template", "addons/dns.manifest"})
  void fileIsKnownByItsContent(String name) throws IOException {
    assertThat(Tree.alarms(repository.file(name, TYPO).check()))
        .containsExactly("coredns-plugin-unavailable");
  }

  @ParameterizedTest
  @CsvSource({
    "disk.yaml, 'apiVersion: a.io/v1\nkind: Disk\nstatus:\n  ip: ***HIDDEN***\n'",
    "chart/templates/sa.yaml, 'apiVersion: v1\n"
        + "kind: ServiceAccount\n"
        + "metadata:\n"
        + "  name: {{ .a }}\n"
        + "'",
    "rpm/Corefile, ''",
    "netplan/10-lan.yaml, 'network:\n  version: 2\n  ethernets: [\n'",
    "release.yaml, 'apiVersion: helm.toolkit.fluxcd.io/v2\n"
        + "kind: HelmRelease\n"
        + "metadata: {name: external-dns}\n"
        + "'",
    "notes.txt, '$ make\nnothing to do\n'",
    "conf/filter.conf.override, 'workers = 2;\n'",
    "main.go, 'nameserver 10.0.0.2:53\n'",
    "values.yaml, 'dnsPolicy: ClusterFirst\ndnsConfig: {}\n# nameservers: [10.0.0.2]\n'"
  })
  void fileWithNoBearingOnLookupsGivesNothing(String name, String text) throws IOException {
    repository.file(name, text).link("gone.yaml", "nowhere");

    assertThat(repository.messages()).isEmpty();
    assertThat(strictly().problems()).isEmpty();
  }

  @Test
  void brokenFileThatBearsOnLookupsIsAnError() throws IOException {
    repository.file("dns.yaml", Tree.COREDNS.replace("kube-system}", "kube-system"));

    assertThat(repository.check().hasErrors()).isTrue();
  }

  @Test
  void chartThatIsNotRenderedGetsOneRemark() throws IOException {
    repository
        .file("chart/templates/a.yaml", TEMPLATED.formatted("Service"))
        .file("chart/templates/b.yaml", TEMPLATED.formatted("Deployment"));

    assertThat(repository.snapshot().problems())
        .singleElement()
        .matches(
            problem ->
                problem.severity() == Severity.INFO && problem.message().contains("--render"));
  }

  @ParameterizedTest
  @CsvSource({
    "main.tf, 'a = 1\ndns_servers = [\"10.0.0.2\"]\n'",
    "values.yaml, 'a: 1\ndnsPolicy: None\n'",
    "kustomization.yaml, 'patches:\n"
        + "- patch: \"[{op: add, path: /spec/dnsPolicy, value: None}]\"\n"
        + "'",
    "app.yaml, 'apiVersion: helm.toolkit.fluxcd.io/v2\n"
        + "spec: {values: {dnsPolicy: None}}\n"
        + "kind: HelmRelease\n"
        + "'"
  })
  void settingThatIsNotUnderstoodIsListedAndCanFail(String name, String text) throws IOException {
    repository.file(name, text);

    assertThat(repository.snapshot().problems())
        .singleElement()
        .matches(problem -> problem.severity() == Severity.INFO && problem.span().line() == 2);
    assertThat(WhyDns.check(strictly()).hasErrors()).isTrue();
  }

  @Test
  void largeFileIsJudgedByItsOpening() throws IOException {
    String filler = "a line of some other program's log\n".repeat(2_000);
    repository.file("app.log", filler).file("addon", TYPO + filler.replaceAll("(?m)^", "# "));
    Limits small = Limits.standard().with(Limit.SOURCE_SIZE, 20_000);

    assertThat(repository.filesRead()).containsExactly("addon", "web/resolv.conf");
    assertThat(new Loader(name -> {}, small).add(repository.top()).builder().build().problems())
        .extracting(Problem::message)
        .singleElement()
        .asString()
        .contains("addon is longer than");
  }

  @ParameterizedTest
  @CsvSource({
    "etc/netplan/10-lan.yaml, 'network:\n"
        + "  version: 2\n"
        + "  ethernets: {eth0: {nameservers: {addresses: [%s]}}}\n"
        + "', 192.0.2.53, 192.0.2.5333",
    "dnsmasq.conf, 'server=192.0.2.53\n%s\n', no-resolv, no-resolve",
    "dnsmasq.conf, 'server=192.0.2.53\n%s\n', option-of-a-later-release, no_resolv",
    "unbound.conf, 'server:\n access-control: 10.0.0.0/8 %s\n', allow_cookie, alow",
    "unbound.conf, 'forward-zone:\n"
        + " name: .\n"
        + " forward-addr: %s\n"
        + "', 192.0.2.53@853#a.test, 192.0.2.53:853",
    "dnsmasq.conf, 'server=%s\n', /a.test/192.0.2.53#5353@eth0, 192.0.2.53:53",
    "dnsmasq.conf, 'server=dns.test\naddress=/a.test/%s\n', '#', 192.0.2.256",
    "unbound.conf, 'server:\n access-control: %s allow\n', 10.0.0.0/8, 10.0.0.0/33",
    "unbound.conf, 'server:\n do-ip4: yes\n %s: 0.0.0.0\n', interface, interfaces",
    "roles/a/templates/named.conf.j2, 'options {\n"
        + " directory \"{{ dir }}\";\n"
        + " forwarders { %s; };\n"
        + "};\n"
        + "', '{{ a.b }}', dns.test",
    "resolved.conf, '[Resolve]\nDNS=%s\n', 192.0.2.53 # ours, '192.0.2.53,192.0.2.54'",
    "roles/a/templates/resolv.conf.j2, '{%% for a in b %%}\n"
        + "%s {{ a }}\n"
        + "{%% endfor %%}\n"
        + "', nameserver, namserver",
    "roles/a/templates/Corefile.example.j2, 'a.test {\n  %s\n}\n', whoami, whoamy"
  })
  void slipThatLosesAServerIsAnError(String name, String text, String right, String slip)
      throws IOException {
    assertThat(repository.file("m/" + name, text.formatted(right)).check().hasErrors()).isFalse();
    assertThat(repository.file("m/" + name, text.formatted(slip)).check().hasErrors()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"1, false", "4, true"})
  void timeoutInTheWholeLogOfAReadyPodIsAnErrorOnlyIfItRepeats(int times, boolean error)
      throws IOException {
    String line =
        "E0504 10:00:30.000000 1 reflector.go:205]"
            + " github.com/coredns/coredns/plugin/kubernetes/controller.go:311: Failed to list"
            + " *v1.Service: Get https://10.96.0.1:443/api/v1/services: dial tcp 10.96.0.1:443: i/o"
            + " timeout\n";
    String marker =
        "==== %s logs for container coredns of pod kube-system/coredns-5d4c7b9f6-abcde ====\n";
    repository
        .file(
            "dump/logs.txt",
            marker.formatted("START") + line.repeat(times) + marker.formatted("END"))
        .file(
            "dump/pods.yaml",
            """
            apiVersion: v1
            kind: Pod
            metadata: {name: coredns-5d4c7b9f6-abcde, namespace: kube-system, labels: {k8s-app: kube-dns}}
            spec: {dnsPolicy: Default, containers: [{name: coredns, image: "coredns/coredns:1.2.6"}]}
            status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
            """);

    assertThat(repository.check().findings().toString()).contains("coredns-api-unreachable");
    assertThat(repository.check().hasErrors()).isEqualTo(error);
  }

  @Test
  void environmentIsNotCompleteWithoutTheManifestsThatAreInNone() throws IOException {
    String policy =
        "apiVersion: networking.k8s.io/v1\n"
            + "kind: NetworkPolicy\n"
            + "metadata: {name: %s}\n"
            + "spec: {podSelector: {}, policyTypes: [Egress], egress: [%s]}\n";
    repository
        .file("dev/closed.yaml", policy.formatted("closed", ""))
        .file(
            "dev/pod.yaml",
            "apiVersion: v1\n"
                + "kind: Pod\n"
                + "metadata: {name: web}\n"
                + "spec: {containers: [{name: a, image: a}]}\n");
    assertThat(failsIfComplete()).isTrue();

    repository.file("base/open.yaml", policy.formatted("open", "{}"));

    assertThat(failsIfComplete()).isFalse();
  }

  @Test
  void unknownDnsModeOfNetworkManagerIsAWarning() throws IOException {
    assertThat(repository.file("m/NetworkManager.conf", "[main]\ndns=systemd-resolve\n").messages())
        .singleElement()
        .asString()
        .contains("did you mean 'systemd-resolved'");
  }

  private boolean failsIfComplete() {
    return WhyDns.check(new Loader().add(repository.top()).builder().complete().build())
        .hasErrors();
  }

  private Snapshot strictly() {
    return new Loader().add(repository.top()).builder().failOnUnread().build();
  }
}
