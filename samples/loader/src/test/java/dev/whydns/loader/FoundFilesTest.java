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

  private Snapshot strictly() {
    return new Loader().add(repository.top()).builder().failOnUnread().build();
  }
}
