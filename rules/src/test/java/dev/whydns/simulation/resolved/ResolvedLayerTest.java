package dev.whydns.simulation.resolved;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.parsers.assembly.SnapshotBuilder;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolved.ResolvConfMode;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.files.EffectiveFiles;
import dev.whydns.simulation.simulator.Simulator;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.LeavesModel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResolvedLayerTest {
  private static final String STUB =
      """
      $ ls -l /etc/resolv.conf
      lrwxrwxrwx 1 root root 39 Jan  3 10:02 /etc/resolv.conf -> ../run/systemd/resolve/stub-resolv.conf
      """;
  private static final String LINKS =
      STUB
          + """
          $ resolvectl dns
          Global: 10.0.0.1
          Link 2 (eth0): 10.0.0.2 10.0.0.22
          Link 3 (tun0): 10.0.0.3
          $ resolvectl domain
          Global:
          Link 2 (eth0): corp.example
          Link 3 (tun0): ~lab.corp.example
          """;
  private static final String NSS =
      "$ cat /etc/nsswitch.conf\nhosts: resolve [!UNAVAIL=return] dns\n";
  private static final String NETWORK =
      "$ cat /etc/systemd/network/10-eth0.network\n[Match]\nName=eth0\n[Network]\nDNS=127.0.0.1\n";

  private static SnapshotBuilder host(String transcript) {
    return new SnapshotBuilder().add(Source.of("host.txt", transcript));
  }

  private static Trace trace(SnapshotBuilder host, String name) {
    return new Simulator(host.build()).trace(Lookup.of(name).ofType(RecordType.A));
  }

  private static String asked(SnapshotBuilder host, String name) {
    return trace(host, name).upstreamQueries().stream()
        .map(query -> query.server().toString())
        .distinct()
        .collect(joining(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "example.com., 10.0.0.1 10.0.0.2",
    "db.corp.example., 10.0.0.2",
    "db.lab.corp.example., 10.0.0.3",
    "db, 10.0.0.2",
    "db.local., ''",
    "db., ''"
  })
  void longestDomainWinsAndTheRestGoesToDefaultRoutes(String name, String servers) {
    assertThat(asked(host(LINKS), name)).isEqualTo(servers);
  }

  @Test
  void allMatchesTieInOldReleases() {
    assertThat(asked(host(LINKS + "$ systemctl --version\nsystemd 237\n"), "db.lab.corp.example."))
        .isEqualTo("10.0.0.2 10.0.0.3");
  }

  @Test
  void silentServerYieldsToTheNext() {
    assertThat(asked(host(LINKS).down("10.0.0.2"), "db.corp.example.")).isEqualTo("10.0.0.22");
  }

  @ParameterizedTest
  @CsvSource({"252 (252.22-1), SERVFAIL", "256 (256.1-1), REFUSED"})
  void replyToAnUnroutedNameChanged(String release, Reply.Kind kind) {
    assertThat(
            trace(host(LINKS + "$ systemctl --version\nsystemd " + release + "\n"), "db.local.")
                .decisions(Reply.class)
                .map(Reply::kind))
        .contains(kind);
  }

  @Test
  void nssResolveSearchesAndNeedsNoStub() {
    Trace trace = trace(host(LINKS + NSS), "db");
    assertThat(trace.queries()).isEmpty();
    assertThat(trace.upstreamQueries()).hasToString("[asks 10.0.0.2 for db.corp.example. A]");
  }

  @Test
  void stoppedDaemonLetsDnsAnswer() {
    assertThat(
            asked(
                host(
                    NSS
                        + "$ systemctl is-active systemd-resolved\n"
                        + "inactive\n"
                        + "$ cat /etc/resolv.conf\n"
                        + "nameserver 10.0.0.9\n"),
                "example.com"))
        .isEqualTo("10.0.0.9");
  }

  @Test
  void unknownLinksLeaveAFailureUndecided() {
    Trace trace =
        trace(
            host(STUB + "$ cat /etc/systemd/resolved.conf\n[Resolve]\nDNS=10.0.0.1\n")
                .down("10.0.0.1"),
            "example.com.");
    assertThat(trace.outcome()).isEqualTo(Outcome.UNDECIDED);
    assertThat(trace.needs()).contains(ResolvedHost.STATUS);
  }

  @ParameterizedTest
  @CsvSource({
    "app.localhost., 127.0.0.1",
    "_gateway., 10.0.0.254",
    "_localdnsproxy., 127.0.0.54",
    "pinned.example., 10.9.9.9"
  })
  void answersSomeNamesItself(String name, String address) {
    Snapshot snapshot =
        host(LINKS
                + "$ ip route\n"
                + "default via 10.0.0.254 dev eth0\n"
                + "$ cat /etc/hosts\n"
                + "10.9.9.9 pinned.example\n")
            .build();
    assertThat(new Simulator(snapshot).trace(Lookup.of(name).by(Client.DIG)).addresses())
        .containsExactly(IpAddress.of(address));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "$ cat /run/systemd/resolve/resolv.conf\nnameserver 127.0.0.1\n"})
  void upstreamFileLeadsToTheLineThatSetAServer(String shown) {
    Snapshot snapshot = host(NETWORK + shown).build();
    ResolvConf file =
        EffectiveFiles.resolvConf(snapshot, snapshot.places().get(0), ResolvConfMode.UPLINK_FILE)
            .value()
            .orElseThrow();
    assertThat(ResolvReader.coreDns().read(file).nameservers())
        .extracting(server -> server.span().wholeLine().text())
        .containsExactly("DNS=127.0.0.1");
  }

  @Test
  void stubFileBecomesTheUpstreamFileWithoutAListener() {
    Trace trace =
        trace(
            host(LINKS + "$ cat /etc/systemd/resolved.conf\n[Resolve]\nDNSStubListener=no\n"),
            "example.com.");
    assertThat(trace.queries())
        .extracting(query -> query.server().toString())
        .containsExactly("10.0.0.1");
  }

  @Test
  void targetOfAnUnfinishedAliasIsRoutedAnew() {
    SnapshotBuilder host =
        host(LINKS + NSS)
            .zone("10.0.0.2", Source.of("corp", "db.corp.example. 60 CNAME db.lab.corp.example.\n"))
            .zone("10.0.0.3", Source.of("lab", "db.lab.corp.example. 60 A 192.0.2.1\n"));

    assertThat(trace(host, "db.corp.example.").addresses())
        .containsExactly(IpAddress.of("192.0.2.1"));
  }

  @ParameterizedTest
  @CsvSource({"247, 0", "252, 1", "254, 0"})
  void someReleasesAskAgainAfterADenial(String release, int repeats) {
    SnapshotBuilder host =
        host(LINKS + NSS + "$ systemctl --version\nsystemd " + release + "\n")
            .zone("10.0.0.2", Source.of("corp", "db.corp.example. 60 A 192.0.2.1\n"));

    assertThat(trace(host, "gone.corp.example.").decisions(AskedAgain.class)).hasSize(repeats);
  }

  @Test
  void staysWithTheServerThatRepliedForTheRestOfALookup() {
    SnapshotBuilder host =
        host(LINKS + NSS)
            .down("10.0.0.2")
            .zone("10.0.0.22", Source.of("corp", "db.corp.example. 60 CNAME gone.corp.example.\n"));

    assertThat(trace(host, "db.corp.example.").decisions(LeavesModel.class))
        .extracting(left -> left.query().server() + " " + left.query().name())
        .containsExactly(
            "10.0.0.2 db.corp.example", "10.0.0.22 db.corp.example", "10.0.0.22 gone.corp.example");
  }
}
