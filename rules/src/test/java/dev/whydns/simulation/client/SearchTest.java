package dev.whydns.simulation.client;

import static dev.whydns.simulation.client.Machine.addresses;
import static dev.whydns.simulation.client.Machine.names;
import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Reply.Kind;
import dev.whydns.trace.Client;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.SearchSkipped;
import dev.whydns.zone.DnsRecord;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SearchTest {
  private static final String TWO_DOMAINS = "nameserver 10.0.0.1\nsearch a.test b.test\n";

  private static Client client(String id) {
    return Client.named(id).orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({
    "glibc,    1, db,       db.a.test db.b.test db",
    "glibc,    1, db.prod,  db.prod db.prod.a.test db.prod.b.test",
    "glibc,    2, db.prod,  db.prod.a.test db.prod.b.test db.prod",
    "glibc,    5, db.prod., db.prod",
    "glibc,    0, db,       db db.a.test db.b.test",
    "musl,     1, db,       db.a.test db.b.test db",
    "musl,     1, db.prod,  db.prod",
    "musl,     0, db,       db",
    "go,       1, db.prod,  db.prod db.prod.a.test db.prod.b.test",
    "netty,    1, db.prod,  db.prod db.prod.a.test db.prod.b.test",
    "netty,    0, db,       db",
    "dnsjava,  2, db.prod,  db.prod.a.test db.prod.b.test db.prod",
    "dig,      1, db,       db",
    "nslookup, 1, db,       db.a.test db.b.test db",
    "nslookup, 1, db.prod,  db.prod"
  })
  void triesNamesInTheClientsOwnOrder(String client, int ndots, String name, String expected) {
    Trace trace =
        Machine.withResolvConf(TWO_DOMAINS + "options ndots:" + ndots + "\n")
            .server("10.0.0.1", Kind.NXDOMAIN)
            .trace(client(client), name);

    assertThat(String.join(" ", names(trace))).isEqualTo(expected);
    assertThat(trace.outcome()).isEqualTo(Outcome.DENIED);
  }

  @ParameterizedTest
  @CsvSource({
    "glibc, NOERROR, ANSWERED",
    "glibc, SERVFAIL, ANSWERED",
    "glibc, REFUSED, DENIED",
    "glibc, SILENCE, DENIED",
    "glibc, UNREACHABLE, FAILED",
    "musl, NOERROR, DENIED",
    "musl, SERVFAIL, FAILED",
    "go, REFUSED, ANSWERED",
    "go, SILENCE, ANSWERED",
    "netty, NOERROR, ANSWERED",
    "netty, SILENCE, FAILED",
    "dnsjava, NOERROR, DENIED",
    "dnsjava, SILENCE, ANSWERED",
    "nslookup, SERVFAIL, FAILED"
  })
  void replyUnderTheFirstDomainDecidesWhetherTheSecondIsReached(
      String client, Kind first, Outcome expected) {
    Trace trace =
        Machine.withResolvConf(TWO_DOMAINS)
            .server(
                "10.0.0.1",
                question ->
                    switch (question.name().toString()) {
                      case "db.a.test" -> Reply.of(first);
                      case "db.b.test" ->
                          Reply.answer(
                              List.of(DnsRecord.of(question.name(), IpAddress.of("192.0.2.1"))));
                      default -> Reply.of(Kind.NXDOMAIN);
                    })
            .traceA(client(client), "db");

    assertThat(trace.outcome()).isEqualTo(expected);
    assertThat(trace.decisions(SearchEnded.class).map(ended -> ended.at().name().toString()))
        .containsExactly(expected == Outcome.ANSWERED ? "db.b.test" : "db.a.test");
  }

  @Test
  void skippedSearchBlamesTheNdotsOption() {
    Trace trace =
        Machine.withResolvConf(TWO_DOMAINS + "options ndots:0\n").trace(Client.MUSL, "db");

    assertThat(trace.steps(SearchSkipped.class).map(step -> step.evidence().get(0).span().text()))
        .containsExactly("ndots:0");
  }

  @Test
  void hostNameSuppliesTheSearchListToGlibcButNotToMusl() {
    Machine machine =
        Machine.withResolvConf("nameserver 10.0.0.1\n")
            .with(node -> node.hostname("box.corp.test"))
            .server("10.0.0.1", Kind.NXDOMAIN);

    assertThat(names(machine.trace(Client.GLIBC, "db"))).containsExactly("db.corp.test", "db");
    assertThat(names(machine.trace(Client.MUSL, "db"))).containsExactly("db");
  }

  @Test
  void localdomainReplacesTheSearchList() {
    Machine machine =
        Machine.withResolvConf(TWO_DOMAINS)
            .with(node -> node.environment("LOCALDOMAIN", "c.test"))
            .server("10.0.0.1", Kind.NXDOMAIN);

    assertThat(names(machine.trace(Client.GLIBC, "db"))).containsExactly("db.c.test", "db");
  }

  @ParameterizedTest
  @CsvSource({"1.2.3, FAILED", "1.2.4, ANSWERED"})
  void rootOnTheSearchListBreaksOlderMusl(String version, Outcome expected) {
    Machine machine =
        Machine.withResolvConf("nameserver 10.0.0.1\nsearch .\n")
            .with(node -> node.version("musl", version))
            .zone("10.0.0.1", "db. A 192.0.2.1");

    assertThat(machine.trace(Client.MUSL, "db").outcome()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"glibc, 2.36, ANSWERED", "musl, 1.2.0, ANSWERED", "musl, 1.2.1, DENIED"})
  void nxdomainForAaaaSpoilsTheAddressOnlyInNewerMusl(
      String libc, String version, Outcome expected) {
    Trace trace =
        Machine.withResolvConf("nameserver 10.0.0.1\n")
            .with(node -> node.version(libc, version))
            .server(
                "10.0.0.1",
                question ->
                    question.type().equals(RecordType.A)
                        ? Reply.answer(
                            List.of(DnsRecord.of(question.name(), IpAddress.of("192.0.2.1"))))
                        : Reply.of(Kind.NXDOMAIN))
            .trace(client(libc), "db.test");

    assertThat(trace.outcome()).isEqualTo(expected);
    assertThat(trace.decisions(AddressesDiscarded.class))
        .hasSize(expected == Outcome.DENIED ? 1 : 0);
  }

  @ParameterizedTest
  @CsvSource({
    "glibc, false",
    "netty, false",
    "dnsjava, false",
    "musl, true",
    "go, true",
    "dig, true"
  })
  void onlySomeClientsTakeAnAnswerForAnotherName(String client, boolean takes) {
    Trace trace =
        Machine.withResolvConf("nameserver 10.0.0.1\n")
            .server(
                "10.0.0.1",
                question ->
                    Reply.answer(
                        List.of(
                            DnsRecord.of(DomainName.of("other.test"), IpAddress.of("192.0.2.1")))))
            .traceA(client(client), "db.test.");

    assertThat(addresses(trace)).hasSize(takes ? 1 : 0);
    assertThat(trace.decisions(ForeignAnswerIgnored.class)).hasSize(takes ? 0 : 1);
  }

  @Test
  void stopsAtTheFirstReplyThatIsNotKnown() {
    Trace trace = Machine.withResolvConf(TWO_DOMAINS).trace(Client.GLIBC, "db");

    assertThat(trace.outcome()).isEqualTo(Outcome.ASKS_UPSTREAM);
    assertThat(trace.queries())
        .map(Query::toString)
        .containsExactly("asks 10.0.0.1 for db.a.test. A", "asks 10.0.0.1 for db.a.test. AAAA");
  }

  @Test
  void templatedSearchListLeavesAShortNameUndecided() {
    Machine machine =
        Machine.withResolvConf("nameserver 10.0.0.1\nsearch {{ domain }}\n")
            .zone("10.0.0.1", "db.test. A 192.0.2.1");

    assertThat(machine.trace(Client.GLIBC, "db").outcome()).isEqualTo(Outcome.UNDECIDED);
    assertThat(machine.trace(Client.GLIBC, "db.test").outcome()).isEqualTo(Outcome.ANSWERED);
  }

  @Test
  void unknownReplyLeavesTheRestOfTheSearchInSight() {
    Trace trace =
        Machine.withResolvConf("nameserver 10.0.0.1\nsearch a.test b.test\n")
            .trace(Client.GLIBC, "db");

    assertThat(trace.steps())
        .extracting(Object::toString)
        .contains("if there is no such name, goes on to db.b.test. and db.");
  }

  @ParameterizedTest
  @CsvSource({"2.28, 1", "2.31, 2", "2.34, 1", "2.35, 2", "2.36, 1"})
  void noAaaaWorksWhereGlibcHasIt(String release, int queries) {
    Machine machine =
        Machine.withResolvConf("nameserver 10.0.0.1\noptions no-aaaa\n")
            .with(node -> node.version("glibc", release));

    assertThat(machine.trace(Client.GLIBC, "db.test.").queries()).hasSize(queries);
  }
}
