package dev.whydns.simulation.docker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.WhyDns;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.files.EffectiveFiles;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.testing.Checks;
import dev.whydns.trace.Lookup;
import dev.whydns.view.step.LeavesModel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainerResolverTest {
  private static Snapshot run(String hostFile, String flags) {
    return Checks.snapshot(
        "$ cat /etc/resolv.conf\n"
            + hostFile
            + "\n$ docker run --name app "
            + flags
            + " debian true\n");
  }

  private static String resolvConf(String hostFile, String flags) {
    Snapshot snapshot = run(hostFile, flags);
    return EffectiveFiles.resolvConf(snapshot, snapshot.place("app").orElseThrow()).toString();
  }

  @Test
  void defaultBridgeDropsLoopbackServers() {
    assertThat(resolvConf("nameserver 127.0.0.1\nnameserver 10.0.0.2", ""))
        .isEqualTo("nameserver 10.0.0.2\n");
  }

  @Test
  void googleStandsInWhenNoServerIsLeft() {
    assertThat(resolvConf("nameserver 127.0.0.1", ""))
        .isEqualTo("nameserver 8.8.8.8\nnameserver 8.8.4.4\n");
  }

  @Test
  void resolvedStubIsReplacedByItsUpstreams() {
    assertThat(
            resolvConf(
                "nameserver 127.0.0.53\n"
                    + "$ cat /run/systemd/resolve/resolv.conf\n"
                    + "nameserver 10.0.0.2",
                ""))
        .isEqualTo("nameserver 10.0.0.2\n");
  }

  @Test
  void userNetworkHasTheEmbeddedServerAndKeepsTheSearchList() {
    assertThat(resolvConf("nameserver 10.0.0.2\nsearch corp.example", "--network shop"))
        .isEqualTo("search corp.example\nnameserver 127.0.0.11\noptions ndots:0\n");
  }

  @Test
  void hostNetworkKeepsLoopback() {
    assertThat(resolvConf("nameserver 127.0.0.1", "--net=host"))
        .isEqualTo("nameserver 127.0.0.1\n");
  }

  @Test
  void flagsOverrideTheDaemonWhichOverridesTheHost() {
    String host =
        "nameserver 10.0.0.2\n"
            + "$ cat /etc/docker/daemon.json\n"
            + "{\"dns\": [\"192.0.2.1\"], \"dns-search\": [\"a.example\"]}";

    assertThat(resolvConf(host, "")).isEqualTo("search a.example\nnameserver 192.0.2.1\n");
    assertThat(resolvConf(host, "--dns 192.0.2.2"))
        .isEqualTo("search a.example\nnameserver 192.0.2.2\n");
  }

  @Test
  void addedHostAnswers() {
    assertThat(
            WhyDns.explain(
                    run("nameserver 10.0.0.2", "--add-host db:192.0.2.7"),
                    Lookup.of("db").from("app"))
                .addresses())
        .containsExactly(IpAddress.of("192.0.2.7"));
  }

  @ParameterizedTest
  @CsvSource({"27.5.1,app", "28.0.0,host"})
  void embeddedServerAsksFromTheHostSinceDocker28(String version, String sender) {
    Snapshot snapshot =
        run(
            "nameserver 10.0.0.2\n$ docker --version\nDocker version "
                + version
                + ", build 9f9e405",
            "--network shop");

    assertThat(
            WhyDns.explain(snapshot, Lookup.of("example.com").from("app"))
                .steps(LeavesModel.class)
                .map(step -> step.place().name()))
        .containsOnly(sender);
  }
}
