package dev.whydns.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.FindingGroup;
import dev.whydns.machine.Activity;
import dev.whydns.machine.Rereading;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RootTest {
  @TempDir Path folder;
  private Tree root;

  @BeforeEach
  void start() {
    root = new Tree(folder.resolve("root"));
  }

  private Place machine() {
    return root.snapshot().places().get(0);
  }

  @Test
  void readsOnlyTheFilesThatMatter() throws IOException {
    root.image()
        .file("etc/resolv.conf", Tree.FOUR_SERVERS)
        .file("etc/resolv.conf.bak", "nameserver oops\n")
        .file("usr/share/doc/resolv.conf", "nameserver oops\n");

    assertThat(root.filesRead()).containsExactly("etc/resolv.conf", "usr/lib/os-release");
    assertThat(Tree.alarms(root.check())).containsExactly("resolv-too-many-nameservers");
  }

  @Test
  void absoluteLinkResolvesInsideTheRoot() throws IOException {
    root.image().link("etc/resolv.conf", "/srv/dns").file("srv/dns", "nameserver 10.9.9.9\n");
    Loader loader = new Loader().add(root.top());

    Source text =
        loader.builder().build().places().get(0).file(FilePath.RESOLV_CONF).value().orElseThrow();

    assertThat(text.text()).contains("10.9.9.9");
    assertThat(loader.fileOf(text)).contains(root.top().toRealPath().resolve("srv/dns"));
  }

  @Test
  void noLinkLeadsOutOfTheRoot() throws IOException {
    new Tree(folder).file("outside/resolved.conf", "[Resolve]\n").file("outside/hosts", "private");
    root.image()
        .link("etc/resolv.conf", "../../outside/hosts")
        .link("etc/hosts", folder + "/outside/hosts")
        .link("etc/systemd", "../../outside");

    assertThat(root.filesRead()).containsExactly("usr/lib/os-release");
    assertThat(root.messages())
        .contains(
            "etc/resolv.conf is a link to /outside/hosts, which is not in TOP, so its text is"
                + " unknown");
  }

  @Test
  void cycleAndPipeEachGetAMessage() throws Exception {
    root.image().link("etc/resolv.conf", "other").link("etc/other", "resolv.conf");
    new ProcessBuilder("mkfifo", root.top() + "/etc/hosts").start().waitFor();

    assertThat(root.messages())
        .containsExactlyInAnyOrder(
            "etc/resolv.conf is a link in a cycle, so it was not checked",
            "etc/hosts is a device, a pipe or a socket, so it was not checked");
  }

  @Test
  void linkIntoRunDanglesOnlyOnARunningMachine() throws IOException {
    root.link("etc/resolv.conf", "../run/systemd/resolve/stub-resolv.conf");
    Tree image = new Tree(folder.resolve("image"));
    image.image().link("etc/resolv.conf", "../run/systemd/resolve/stub-resolv.conf");

    assertThat(Tree.alarms(root.running("web").check())).containsExactly("resolv-dangling-link");
    assertThat(Tree.alarms(image.check())).isEmpty();
  }

  @Test
  void imageLacksWhatItDoesNotHaveExceptWhatARuntimeSupplies() throws IOException {
    root.image().file("etc/resolv.conf", "");

    assertThat(machine().file(FilePath.NSSWITCH_CONF).isAbsent()).isTrue();
    assertThat(machine().file(FilePath.RESOLV_CONF).isUnknown()).isTrue();
    assertThat(machine().file(FilePath.HOSTS).isUnknown()).isTrue();
  }

  @Test
  void fewCopiedFilesProveNoAbsence() throws IOException {
    root.file("etc/resolv.conf", "nameserver 10.0.0.2\n");

    assertThat(machine().file(FilePath.NSSWITCH_CONF).isUnknown()).isTrue();
  }

  @Test
  void modeCountsUnlessEveryFileWasClosedInCopying() throws IOException {
    root.image().file("etc/nsswitch.conf", "hosts: files dns\n");
    root.link("etc/resolv.conf", "dns").file("etc/dns", "nameserver 10.0.0.2\n");
    root.mode("etc/dns", "rw-------");

    assertThat(Tree.alarms(root.check())).containsExactly("resolv-unreadable");
    assertThat(Tree.alarms(root.mode("usr/lib/os-release", "rw-------").check())).isEmpty();
  }

  @Test
  void systemdsOwnLinksShowWhatRuns() throws IOException {
    root.running("web").link("run/systemd/units/invocation:dnsmasq.service", "0123");

    assertThat(Activity.of(machine(), Program.DNSMASQ).is(true)).isTrue();
    assertThat(Activity.of(machine(), Program.RESOLVED).is(false)).isTrue();
  }

  @Test
  void followsFilesThatNameOtherFiles() throws IOException {
    root.image()
        .file("etc/dnsmasq.conf", "conf-dir=/srv/dnsmasq\n")
        .file("srv/dnsmasq/a", "resolv-file=/srv/upstreams\nconf-file=/etc/dnsmasq.conf\n")
        .file("srv/upstreams", "nameserver 10.0.0.2\n")
        .file("var/lib/kubelet/config.yaml", "resolvConf: /srv/pods\n")
        .file("srv/pods", "nameserver 10.0.0.3\n")
        .file("etc/coredns/Corefile", "import sites/*.conf\n")
        .file("etc/coredns/sites/corp.conf", "corp.example:5300 {\n  file db.corp\n}\n")
        .file("etc/coredns/db.corp", "@ 60 IN SOA ns admin 1 2 3 4 5\n")
        .file("srv/unnamed", "nameserver 10.0.0.4\n");

    assertThat(root.filesRead())
        .contains(
            "srv/dnsmasq/a",
            "srv/upstreams",
            "srv/pods",
            "etc/coredns/sites/corp.conf",
            "etc/coredns/db.corp")
        .doesNotContain("srv/unnamed");
  }

  @Test
  void etcByItselfKeepsItsPaths() throws IOException {
    root.image().file("etc/systemd/resolved.conf.d/corp.conf", "[Resolve]\nDNS=10.0.0.2\n");

    Place machine = root.in("etc").snapshot().places().get(0);

    assertThat(machine.file(FilePath.of("/etc/systemd/resolved.conf.d/corp.conf")).value())
        .isPresent();
  }

  @Test
  void sosreportGivesItsFilesAndTheOutputOfItsCommands() throws IOException {
    root.file("etc/resolv.conf", "nameserver 127.0.0.1\n")
        .file("sos_commands/host/hostname", "db-2\n")
        .file("sos_commands/networking/ethtool_eth0", "Settings for eth0:\n")
        .file(
            "sos_commands/networking/netstat_-W_-neopa",
            """
            Active Internet connections (servers and established)
            Proto Recv-Q Send-Q Local Address Foreign Address State User Inode PID/Program name Timer
            tcp 0 0 0.0.0.0:22 0.0.0.0:* LISTEN 0 2101 900/sshd off (0.00/0/0)
            """);

    assertThat(machine().name()).isEqualTo("db-2");
    assertThat(machine().file(FilePath.NSSWITCH_CONF).isUnknown()).isTrue();
    assertThat(Tree.alarms(root.check())).containsExactly("resolv-local-server-absent");
    assertThat(root.filesRead()).noneMatch(name -> name.contains("ethtool"));
  }

  @Test
  void machinesStaySeparateAndShareTheCluster() throws IOException {
    String kubelet = "clusterDNS: [10.96.0.10]\nresolvConf: /etc/resolv.conf\n";
    root.in("a").file("etc/resolv.conf", Tree.STUB).file("var/lib/kubelet/config.yaml", kubelet);
    root.in("b").file("etc/resolv.conf", "nameserver 10.0.0.2\n");
    root.in("b").file("var/lib/kubelet/config.yaml", kubelet);
    root.file("cluster/coredns.yaml", Tree.COREDNS);

    assertThat(root.check().findings())
        .filteredOn(finding -> finding.id().toString().equals("coredns-forward-loop"))
        .singleElement()
        .extracting(finding -> finding.diagnosis().evidence().toString(), STRING)
        .contains("a/etc/resolv.conf")
        .doesNotContain("b/etc/resolv.conf");
  }

  @Test
  void faultOfManyMachinesIsOneGroupWithTheirNames() throws IOException {
    for (String name : List.of("web-1", "web-2", "web-3")) {
      root.in(name).running(name).file("etc/resolv.conf", Tree.FOUR_SERVERS);
    }
    root.in("db").running("db").file("etc/resolv.conf", Tree.FOUR_SERVERS.replace("0.4", "0.5"));

    assertThat(root.check().findingGroups())
        .extracting(FindingGroup::places)
        .containsExactlyInAnyOrder(List.of("web-1", "web-2", "web-3"), List.of("db"));
  }

  @Test
  void twoCopiesOfOneMachineAreNotJoined() throws IOException {
    root.in("monday").running("web").file("etc/resolv.conf", "nameserver 10.0.0.1\n");
    root.in("friday").running("web").file("etc/resolv.conf", "nameserver 10.0.0.2\n");

    assertThat(root.snapshot().places())
        .extracting(Place::name)
        .containsExactly(root.top() + "/friday", root.top() + "/monday");
  }

  @Test
  void fixIsVerifiedThroughALink() throws IOException {
    root.image().link("etc/nsswitch.conf", "/srv/nss").file("srv/nss", "hosts: files\n");
    root.file("etc/resolv.conf", "nameserver 10.0.0.2\n");
    Snapshot snapshot = root.snapshot();

    Snapshot edited =
        snapshot
            .shared(Rereading.class)
            .get(0)
            .with(old -> Source.of(old.name(), old.text().replace("files", "files dns")));

    assertThat(Tree.alarms(WhyDns.check(snapshot))).isNotEmpty();
    assertThat(Tree.alarms(WhyDns.check(edited))).isEmpty();
  }
}
