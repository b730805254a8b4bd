package dev.whydns.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.FindingGroup;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.FilePath;
import dev.whydns.trace.Lookup;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RepositoryTest {
  private static final String SERVICE =
      """
      apiVersion: v1
      kind: Service
      metadata: {name: kube-dns, namespace: kube-system}
      spec: {clusterIP: 10.96.0.10, ports: [{port: 53, protocol: UDP}]}
      """;
  private static final String OTHER_KUBELET =
      """
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      clusterDNS: [10.43.0.10]
      """;

  private Tree repository;

  @BeforeEach
  void start(@TempDir Path folder) {
    repository = new Tree(folder);
  }

  @ParameterizedTest
  @CsvSource({
    "overlays/eu/dns.yaml, overlays/us/kubelet.yaml",
    "apps/dns/prod/dns.yaml, nodes/staging/kubelet.yaml",
    "dns-prod.yaml, kubelet-dev.yaml",
    "roles/dns/files/dns.yaml, roles/node/files/kubelet.yaml"
  })
  void objectsOfDifferentEnvironmentsNeverMeet(String service, String kubelet) throws IOException {
    repository.file(service, SERVICE).file(kubelet, OTHER_KUBELET);

    assertThat(repository.filesRead()).hasSize(2);
    assertThat(Tree.alarms(repository.check())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "overlays/eu/dns.yaml, overlays/eu/node/kubelet.yaml",
    "apps/dns/prod/dns.yaml, nodes/prod/kubelet.yaml",
    "dns/service.yaml, node/kubelet.yaml"
  })
  void objectsOfOneEnvironmentDo(String service, String kubelet) throws IOException {
    repository.file(service, SERVICE).file(kubelet, OTHER_KUBELET);
    repository.file("overlays/other/dns.yaml", SERVICE);

    assertThat(Tree.alarms(repository.check())).containsExactly("cluster-dns-mismatch");
  }

  @ParameterizedTest
  @ValueSource(strings = {"roles/laptop/files/resolv.conf", "laptop/resolv.conf"})
  void anotherMachinesResolvConfIsNotTakenForTheNodes(String path) throws IOException {
    repository.file(path, Tree.STUB).file("cluster/coredns.yaml", Tree.COREDNS);

    assertThat(Tree.alarms(repository.check())).doesNotContain("coredns-forward-loop");
  }

  @Test
  void filesOfOneFolderBelongTogether() throws IOException {
    repository.file("report/resolv.conf", Tree.STUB).file("report/coredns.yaml", Tree.COREDNS);
    repository.file("other/resolv.conf", "nameserver 10.0.0.2\n");

    assertThat(Tree.alarms(repository.check())).contains("coredns-forward-loop");
  }

  @Test
  void roleIsOneMachineWithItsFilesAndTemplates() throws IOException {
    repository
        .file("roles/web/files/nsswitch.conf", "hosts: files dns\n")
        .file("roles/web/templates/resolv.conf.j2", "nameserver {{ dns }}\n")
        .file("roles/db/files/hosts", "10.0.0.5 db\n");

    Place web = repository.snapshot().place("roles/web").orElseThrow();

    assertThat(web.file(FilePath.NSSWITCH_CONF).value()).isPresent();
    assertThat(web.file(FilePath.RESOLV_CONF).value()).isPresent();
    assertThat(web.file(FilePath.HOSTS).isUnknown()).isTrue();
  }

  @Test
  void lookupNeedsToBeToldWhichRole() throws IOException {
    repository
        .file("roles/web/files/resolv.conf", "nameserver 10.0.0.1\n")
        .file("roles/db/files/resolv.conf", "nameserver 10.0.0.2\n");
    Snapshot snapshot = repository.snapshot();
    Lookup lookup = Lookup.of("example.com");

    assertThatThrownBy(() -> WhyDns.explain(snapshot, lookup))
        .hasMessageContaining("roles/db and roles/web");
    assertThat(WhyDns.explain(snapshot, lookup.from("roles/db")).upstreamQueries().toString())
        .contains("10.0.0.2");
  }

  @Test
  void leavesAloneWhatOnlyLooksLikeItsBusiness() throws IOException {
    repository
        .file("hosts", "[web]\nweb-1 ansible_host=10.0.0.1\n")
        .file("man/resolv.conf.5", ".TH RESOLV.CONF 5\n")
        .file("src/resolv.conf.go", "package main\n")
        .file("README.md", "$ cat /etc/resolv.conf\nnameserver oops\n")
        .file("playbook.yml", "- copy:\n    content: |\n      [Resolve]\n")
        .file("values.yaml", "metadata: {{ broken\n")
        .file(".git/resolv.conf", "nameserver oops\n")
        .file("node_modules/x/resolv.conf", "nameserver oops\n")
        .link("loop", ".")
        .file("coredns.yaml", Tree.COREDNS);

    assertThat(repository.filesRead()).containsExactly("coredns.yaml");
    assertThat(repository.messages()).isEmpty();
  }

  @Test
  void folderOfTranscriptsIsAFleet() throws IOException {
    for (String name : List.of("a", "b")) {
      repository.file(
          name + ".txt", "root@" + name + ":~# cat /etc/resolv.conf\n" + Tree.FOUR_SERVERS);
    }

    assertThat(repository.check().findingGroups())
        .extracting(FindingGroup::places)
        .containsExactly(List.of("a", "b"));
  }

  @Test
  void folderWithNothingKnownSaysSo() throws IOException {
    repository.file("notes.txt", "hello\n");

    assertThat(repository.messages()).containsExactly("TOP holds no file that whydns knows");
  }

  @ParameterizedTest
  @CsvSource({
    "README.txt, '$ shop'",
    "CHANGELOG.txt, Fixed:",
    "docs/resolv.conf.md, '$ shop'",
    "ISSUE_TEMPLATE/bug.txt, '$ shop'",
    "notes.txt, '$ hostname\nweb-1\n\nIf you see this, then check the name:'"
  })
  void errorThatADocumentQuotesIsNoFailure(String path, String opening) throws IOException {
    repository.file("dns.yaml", SERVICE);
    repository.file(path, opening + "\ndial tcp: lookup db.example on 10.0.0.2:53: no such host\n");

    assertThat(repository.check().unexplained()).isEmpty();
  }

  @Test
  void failureInASessionThatIsFoundCounts() throws IOException {
    repository.file(
        "web.txt", "$ shop\ndial tcp: lookup db.example on 10.0.0.2:53: no such host\n");

    assertThat(repository.check().unexplained()).hasSize(1);
  }
}
