package dev.whydns.simulation.client;

import static dev.whydns.simulation.client.Machine.addresses;
import static dev.whydns.simulation.client.Machine.names;
import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.net.DomainName;
import dev.whydns.snapshot.Assumption;
import dev.whydns.trace.Client;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.SourceEnded;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NsswitchTest {
  private static Machine withHostsLine(String sources) {
    return Machine.withResolvConf("nameserver 10.0.0.1\n")
        .file("nsswitch.conf", "hosts: " + sources + "\n")
        .file("hosts", "192.0.2.9 db.test only.test\n")
        .zone(
            "10.0.0.1",
            """
            db.test. A 192.0.2.1
            nas.local. A 192.0.2.2
            db.corp.local. A 192.0.2.3
            box. A 192.0.2.4
            1.2.0.192.in-addr.arpa. PTR liar.test.
            """);
  }

  @ParameterizedTest
  @CsvSource({
    "files dns, db.test, 192.0.2.9",
    "dns files, db.test, 192.0.2.1",
    "files dns, db.test., 192.0.2.1",
    "files [SUCCESS=continue] dns, db.test, 192.0.2.1",
    "dns files, only.test, 192.0.2.9",
    "dns [!UNAVAIL=return] files, only.test, ''",
    "DNS files, db.test, 192.0.2.9",
    "mymachines dns, db.test, 192.0.2.1",
    "mdns4_minimal [NOTFOUND=return] dns, db.test, 192.0.2.1",
    "mdns4_minimal [NOTFOUND=return] dns, nas.local, ''",
    "mdns4_minimal [NOTFOUND=return] dns, db.corp.local, 192.0.2.3",
    "mdns4_minimal dns, nas.local, 192.0.2.2"
  })
  void sourcesAndActionsPickTheAnswer(String sources, String name, String expected) {
    assertThat(String.join(" ", addresses(withHostsLine(sources).trace(Client.GLIBC, name))))
        .isEqualTo(expected);
  }

  @Test
  void returnNamesItsCriterionAndTheSkippedSources() {
    Step step =
        withHostsLine("files [NOTFOUND=return] dns")
            .trace(Client.GLIBC, "x.test")
            .steps(SourceEnded.class)
            .findFirst()
            .orElseThrow();

    assertThat(step.decision().describe())
        .isEqualTo("files reports NOTFOUND, which ends the lookup before dns");
    assertThat(step.evidence().get(0).span().text()).isEqualTo("NOTFOUND=return");
  }

  @Test
  void unknownModuleIsUndecidedOnlyOnceItIsReached() {
    assertThat(withHostsLine("files wins dns").trace(Client.GLIBC, "db.test").outcome())
        .isEqualTo(Outcome.ANSWERED);
    assertThat(withHostsLine("files wins dns").trace(Client.GLIBC, "x.test").outcome())
        .isEqualTo(Outcome.UNDECIDED);
  }

  @Test
  void unsuppliedFilesAreNamedAssumptions() {
    Trace trace = Machine.withResolvConf("nameserver 10.0.0.1\n").trace(Client.GLIBC, "db.test.");

    assertThat(trace.outcome()).isEqualTo(Outcome.ASKS_UPSTREAM);
    assertThat(trace.assumptions())
        .contains(Assumption.PLAIN_NSSWITCH, Assumption.PLAIN_HOSTS_FILE);
  }

  @Test
  void olderMdnsTakesLongNamesToo() {
    Trace trace =
        withHostsLine("mdns4_minimal [NOTFOUND=return] dns")
            .with(node -> node.version("nss-mdns", "0.10"))
            .trace(Client.GLIBC, "db.corp.local");

    assertThat(trace.decisions(MdnsClaims.class)).hasSize(1);
    assertThat(trace.outcome()).isEqualTo(Outcome.DENIED);
  }

  @Test
  void mdnsStepsAsideWithoutAvahiOrForAUnicastLocalZone() {
    Machine stopped =
        withHostsLine("mdns4_minimal [NOTFOUND=return] dns")
            .with(node -> node.stopped("avahi-daemon"));
    Machine unicast =
        withHostsLine("mdns4_minimal [NOTFOUND=return] dns")
            .zone("10.0.0.1", "local. SOA ns. admin. 1 1 1 1 1");

    assertThat(addresses(stopped.trace(Client.GLIBC, "nas.local"))).containsExactly("192.0.2.2");
    assertThat(names(unicast.trace(Client.GLIBC, "nas.local")))
        .containsExactly("local", "nas.local");
  }

  @Test
  void myhostnameAnswersWithTheMachinesAddressesForItsExactName() {
    Machine machine =
        withHostsLine("myhostname dns").with(node -> node.hostname("box").address("10.9.9.9"));

    assertThat(addresses(machine.trace(Client.GLIBC, "box"))).containsExactly("10.9.9.9");
    assertThat(addresses(machine.trace(Client.GLIBC, "BOX"))).containsExactly("192.0.2.4");
    assertThat(machine.trace(Client.GLIBC, "10.9.9.9").names())
        .containsExactly(DomainName.of("box"));
  }

  @Test
  void muslAndTheJavaResolversSkipNsswitchAndDigSkipsTheHostsFileToo() {
    Machine machine = withHostsLine("dns");

    assertThat(List.of(Client.MUSL, Client.NETTY, Client.DNSJAVA))
        .allSatisfy(
            client ->
                assertThat(addresses(machine.trace(client, "db.test")))
                    .containsExactly("192.0.2.9"));
    assertThat(List.of(Client.GLIBC, Client.JDK, Client.GO, Client.DIG))
        .allSatisfy(
            client ->
                assertThat(addresses(machine.trace(client, "db.test")))
                    .containsExactly("192.0.2.1"));
  }

  @Test
  void goCallsLibcForActionsOnlyIfBuiltWithCgo() {
    Machine machine = withHostsLine("dns [!UNAVAIL=return] files");

    assertThat(machine.trace(Client.GO_CGO, "only.test").outcome()).isEqualTo(Outcome.DENIED);
    assertThat(machine.trace(Client.GO, "only.test").outcome()).isEqualTo(Outcome.ANSWERED);
  }

  @ParameterizedTest
  @CsvSource({"1.15, 192.0.2.1", "1.16, 192.0.2.9"})
  void olderGoAsksDnsFirstWithoutNsswitch(String version, String expected) {
    Machine machine =
        Machine.withResolvConf("nameserver 10.0.0.1\n")
            .file("hosts", "192.0.2.9 db.test\n")
            .zone("10.0.0.1", "db.test. A 192.0.2.1")
            .with(node -> node.absent("/etc/nsswitch.conf").version("go", version));

    assertThat(addresses(machine.trace(Client.GO, "db.test"))).containsExactly(expected);
  }

  @Test
  void glibcGarblesAnIndentedLastLineWithoutLineFeed() {
    Machine machine =
        new Machine().file("nsswitch.conf", "hosts: files\n").file("hosts", " 192.0.2.9 db web");

    assertThat(machine.trace(Client.GLIBC, "db").outcome()).isEqualTo(Outcome.ANSWERED);
    assertThat(machine.trace(Client.GLIBC, "web").outcome()).isEqualTo(Outcome.DENIED);
  }

  @Test
  void jdkRejectsAReverseNameThatDoesNotLeadBack() {
    Machine machine = withHostsLine("files dns");

    assertThat(machine.trace(Client.GLIBC, "192.0.2.1").names())
        .containsExactly(DomainName.of("liar.test"));
    assertThat(machine.trace(Client.JDK, "192.0.2.1").outcome()).isEqualTo(Outcome.DENIED);
  }

  @ParameterizedTest
  @CsvSource({"2.31, 192.0.2.1", "2.34, 192.0.2.9"})
  void withoutNsswitchConfOlderGlibcAsksDnsFirst(String release, String expected) {
    Machine machine =
        Machine.withResolvConf("nameserver 10.0.0.1\n")
            .with(node -> node.absent("/etc/nsswitch.conf").version("glibc", release))
            .file("hosts", "192.0.2.9 db.test\n")
            .zone("10.0.0.1", "db.test. A 192.0.2.1");

    assertThat(addresses(machine.trace(Client.GLIBC, "db.test"))).containsExactly(expected);
  }
}
