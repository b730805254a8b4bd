package dev.whydns.assertions;

import static dev.whydns.assertions.WhyDnsAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Certainty;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.packet.Machine;
import dev.whydns.packet.Packet;
import dev.whydns.packet.PacketTrace;
import dev.whydns.packet.PacketTracer;
import dev.whydns.parsers.netfilter.IptablesParser;
import dev.whydns.rules.resolv.OptionIgnored;
import dev.whydns.rules.resolv.SearchOverridden;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import dev.whydns.testing.Checks;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class AssertionsTest {
  private static final String OVERRIDDEN =
      "nameserver 192.0.2.1\nsearch corp.example\nsearch home.example\n";
  private static final Snapshot HOST =
      WhyDns.snapshot()
          .node(
              "web-1",
              node ->
                  node.file(
                          "/etc/resolv.conf",
                          Source.of("resolv.conf", "nameserver 192.0.2.1\nsearch corp.example\n"))
                      .file("/etc/hosts", Source.of("hosts", "10.0.0.9 cache\n")))
          .zone("192.0.2.1", Source.of("corp.zone", "db.corp.example. 60 IN A 10.0.0.5\n"))
          .build();

  private static void failsSaying(ThrowingCallable assertion, String... parts) {
    assertThatThrownBy(assertion).isInstanceOf(AssertionError.class).hasMessageContainingAll(parts);
  }

  @Test
  void failureShowsTheSourceLines() {
    Report report = Checks.check("resolv.conf", OVERRIDDEN);

    assertThat(report).hasNoErrors();
    failsSaying(
        () -> assertThat(report).as("base image").hasNoWarnings(),
        "[base image]",
        "2 | search corp.example");
    failsSaying(
        () -> assertThat(Checks.check("resolv.conf", "nameserver dns\n")).hasNoErrors(),
        "1 | nameserver dns");
  }

  @Test
  void noErrorsFailsWhenNothingWasChecked() {
    failsSaying(() -> assertThat(WhyDns.check()).hasNoErrors(), "no rule had the input");
    failsSaying(
        () -> assertThat(Checks.check("notes.txt", "lunch at noon\n")).hasNoErrors(), "notes.txt");
  }

  @Test
  void ruleWithNothingToLookAtHasNotRun() {
    Report report = Checks.check("resolv.conf", OVERRIDDEN);

    assertThat(report).hasRun("resolv-search-overridden").hasNo("resolv-invalid-nameserver");
    failsSaying(
        () -> assertThat(report).hasNo("coredns-forward-loop"), "coredns-forward-loop to have run");
    failsSaying(
        () -> assertThat(report).hasNo("resolv-search-overridden"), "no resolv-search-overridden");
  }

  @Test
  void typedDiagnosisIsFoundAtItsLine() {
    FindingAssert<SearchOverridden> found =
        assertThat(Checks.check("resolv.conf", OVERRIDDEN)).hasOnly(SearchOverridden.class);

    found
        .atLine(2)
        .inSource("resolv.conf")
        .onLineWith("corp")
        .withSeverity(Severity.WARNING)
        .withCertainty(Certainty.CERTAIN)
        .withFacts(
            facts ->
                assertThat(facts.lostDomains()).containsExactly(DomainName.of("corp.example")));
    failsSaying(() -> found.atLine(3), "SearchOverridden at line 3");
    failsSaying(() -> found.inSource("hosts"), "in hosts");
    failsSaying(() -> found.onLineWith("home"), "'home'");
    failsSaying(() -> found.withSeverity(Severity.ERROR), "severity error");
    failsSaying(() -> found.withCertainty(Certainty.LIKELY), "likely");
    failsSaying(
        () -> assertThat(WhyDns.check(HOST)).hasDiagnosis(SearchOverridden.class),
        "SearchOverridden");
  }

  @Test
  void lookupsAreJudgedByTheirTrace() {
    assertThat(HOST)
        .from("web-1")
        .by(Client.MUSL)
        .resolves("db")
        .to("10.0.0.5")
        .via("192.0.2.1")
        .isForwardedTo("192.0.2.1");
    assertThat(HOST).failsToResolve("gone.corp.example");
    assertThat(HOST).neverSendsOut("cache");

    failsSaying(
        () -> assertThat(HOST).resolves("db").to("10.0.0.6"),
        "db to resolve to 10.0.0.6",
        "nameserver 192.0.2.1");
    failsSaying(() -> assertThat(HOST).resolves("cache").via("192.0.2.1"), "asked of 192.0.2.1");
    failsSaying(() -> assertThat(HOST).forwards("db", "192.0.2.2"), "forwarded to 192.0.2.2");
    failsSaying(() -> assertThat(HOST).neverSendsOut("db"), "never to reach");
    failsSaying(() -> assertThat(HOST).by(Client.DIG).resolves("cache"), "cache to resolve");
    failsSaying(() -> assertThat(HOST).resolves("db").restsOnNoGuess(), "assuming: nsswitch.conf");
  }

  @Test
  void undecidedLookupSatisfiesNothing() {
    Snapshot thin = WhyDns.read(Source.of("nsswitch.conf", "hosts: files dns\n"));

    failsSaying(() -> assertThat(thin).resolves("db"), "cat /etc/resolv.conf");
    failsSaying(() -> assertThat(thin).failsToResolve("db"), "undecided");
    failsSaying(() -> assertThat(thin).neverSendsOut("db"), "undecided");
  }

  @Test
  void packetIsAllowedBlockedOrNeither() {
    String rules =
        """
        *filter
        :INPUT ACCEPT [0:0]
        :FORWARD ACCEPT [0:0]
        :OUTPUT ACCEPT [0:0]
        -A OUTPUT -d 192.0.2.2/32 -p udp --dport 53 -j DROP
        -A OUTPUT -d 192.0.2.3/32 -m set --match-set banned dst -j DROP
        COMMIT
        """;
    PacketTracer tracer =
        PacketTracer.of(IptablesParser.parse(Source.of("rules.v4", rules)).value())
            .on(Machine.unknown().withAddress(IpAddress.of("10.0.0.1")).withNoOtherAddresses())
            .assumingUnseenTablesAreEmpty();
    Function<String, PacketTrace> to =
        server -> tracer.trace(Packet.udp(Endpoint.dns(IpAddress.of(server))).sentByMachine());

    assertThat(to.apply("192.0.2.1")).isAllowed();
    assertThat(to.apply("192.0.2.2")).isBlocked();
    failsSaying(
        () -> assertThat(to.apply("192.0.2.2")).isAllowed(),
        "rules.v4:5:1: -A OUTPUT -d 192.0.2.2/32");
    failsSaying(() -> assertThat(to.apply("192.0.2.3")).isAllowed(), "--match-set banned");
    failsSaying(() -> assertThat(to.apply("192.0.2.3")).isBlocked(), "--match-set banned");
  }

  @Test
  void ruleIsTestedOnInlineText() {
    Rule always =
        Rule.of(
            "always",
            context ->
                context.snapshot().sourcesRead().stream()
                    .map(source -> Diagnosis.error("m").citing(source.lines().get(1), "").build()));
    Rule broken =
        Rule.of(
            "broken",
            context -> {
              throw new IllegalStateException("bug");
            });

    assertThat(always).on("resolv.conf", OVERRIDDEN).hasOnly("always").atLine(2);
    failsSaying(
        () -> assertThat(always).on("notes.txt", "lunch at noon\n"), "notes.txt to be read");
    assertThatThrownBy(() -> assertThat(broken).on("resolv.conf", OVERRIDDEN))
        .hasRootCauseMessage("bug");
  }

  @Test
  void assertionsChain() {
    assertThat(Checks.check("resolv.conf", "nameserver 192.0.2.1\n"))
        .hasNoErrors()
        .hasNoWarnings()
        .hasNo("resolv-invalid-nameserver")
        .hasRun("resolv-no-nameserver");
    assertThat(HOST).forwards("db", "192.0.2.1").resolves();
    assertThat(HOST).neverSendsOut("cache").neverLeaves().to("10.0.0.9");
    assertThat(HOST)
        .failsToResolve("gone.corp.example")
        .fails()
        .isForwardedTo("192.0.2.1")
        .via("192.0.2.1");
    assertThat(WhyDns.explain(HOST, Lookup.of("db.corp.example").by(Client.DIG)))
        .restsOnNoGuess()
        .resolves();
  }

  @Test
  void factsAreHandedToTheCallersAssertions() {
    ReportAssert report = assertThat(Checks.check("resolv.conf", OVERRIDDEN));

    failsSaying(
        () ->
            report
                .hasOnly(SearchOverridden.class)
                .withFacts(facts -> assertThat(facts.lostDomains()).isEmpty()),
        "corp.example");
    failsSaying(
        () ->
            report
                .hasOnly(SearchOverridden.class)
                .withFacts(facts -> assertThat(facts.lostDomains()).hasSize(1))
                .atLine(1),
        "2 | search corp.example");
    failsSaying(() -> report.hasDiagnosis(OptionIgnored.class), "a diagnosis OptionIgnored");
  }

  @Test
  void serversThatATemplateHidesHaveNotBeenCounted() {
    Report report =
        Checks.check("resolv.conf", "{% for s in servers %}\nnameserver {{ s }}\n{% endfor %}\n");

    failsSaying(() -> assertThat(report).hasNo("resolv-too-many-nameservers"), "it needs");
  }

  @Test
  void ruleThatLacksAnInputNamesIt() {
    Report report = Checks.check("resolv.conf", "nameserver 127.0.0.1\n");

    failsSaying(
        () -> assertThat(report).hasRun("resolv-local-server-absent"),
        "it needs the output of ss -lntup");
    failsSaying(
        () -> assertThat(report).hasRun("coredns-forward-loop"), "holds nothing that it is about");
  }
}
