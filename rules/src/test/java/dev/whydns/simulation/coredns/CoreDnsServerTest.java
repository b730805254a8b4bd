package dev.whydns.simulation.coredns;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.engine.Engine;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.parsers.assembly.SnapshotBuilder;
import dev.whydns.rules.coredns.CoreDnsRules;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.simulation.simulator.Simulator;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Step;
import dev.whydns.view.server.Upstream;
import dev.whydns.view.step.LeavesModel;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each Corefile is written on one line, with {@code ;} for a line break. */
@SuppressWarnings("deprecation") // It runs one family of rules alone.
class CoreDnsServerTest {
  private static final String SERVICES =
      """
      $ kubectl get svc -A
      NAMESPACE   NAME    TYPE           CLUSTER-IP   EXTERNAL-IP       PORT(S)    AGE
      prod        db      ClusterIP      10.96.0.7    <none>            5432/TCP   1d
      prod        peers   ClusterIP      None         <none>            80/TCP     1d
      prod        idle    ClusterIP      None         <none>            80/TCP     1d
      prod        mail    ExternalName   <none>       mx.corp.example   <none>     1d
      $ kubectl get endpoints -A
      NAMESPACE   NAME    ENDPOINTS                     AGE
      prod        peers   10.244.0.5:80,10.244.0.6:80   1d
      prod        idle    <none>                        1d
      """;

  private static final String ZONE =
      """
      $TTL 60
      @ IN SOA ns admin 1 2 3 4 5
      www IN A 192.0.2.1
      *.apps IN A 192.0.2.2
      out IN CNAME www.other.example.
      sub IN NS ns.other.example.
      """;

  private static Snapshot snapshot(String corefile, String version) {
    return new SnapshotBuilder()
        .add(Source.of("Corefile", corefile.replace(";", "\n")))
        .add(Source.of("cluster.txt", SERVICES))
        .add(Source.of("db.corp", ZONE))
        .version("coredns", version)
        .build();
  }

  /** Returns the reply code and the records, or the upstreams that were asked. */
  private static String ask(Snapshot snapshot, String question) {
    List<String> words = List.of(question.split(" ", -1));
    CoreDnsServer server = CoreDnsServer.distinct(snapshot).get(0);
    Lookup lookup = server.probe(DomainName.of(words.get(0))).orElseThrow();
    Walk walk = new Walk(new Simulator(snapshot));
    Reply reply =
        walk.ask(
            server.place(),
            Upstream.of(lookup.server().orElseThrow()),
            new Question(
                DomainName.of(words.get(0)),
                new RecordType(words.size() > 1 ? words.get(1) : "A"),
                lookup.isOverTcp()));
    Stream<String> details =
        reply.is(Reply.Kind.UPSTREAM)
            ? walk.steps().stream()
                .map(Step::decision)
                .filter(LeavesModel.class::isInstance)
                .map(
                    step ->
                        ((LeavesModel) step).query().server()
                            + " "
                            + ((LeavesModel) step).query().name())
            : reply.records().stream().map(record -> record.owner() + "=" + record);
    return Stream.concat(Stream.of(reply.kind().name()), details).collect(joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          . {;forward . 192.0.2.8;};a.test {;forward . 192.0.2.9;}       | x.a.test | UPSTREAM 192.0.2.9 x.a.test
          . {;forward . 192.0.2.8;};a.test {;forward . 192.0.2.9;}       | xa.test  | UPSTREAM 192.0.2.8 xa.test
          . {;forward . 192.0.2.8;};a.test {;errors;}                    | x.a.test | SERVFAIL
          a.test {;forward . 192.0.2.9;}                                 | b.test   | REFUSED
          . {;reload;}                                                   | b.test   | REFUSED
          10.0.2.0/23 {;forward . 192.0.2.9;}                            | 1.3.0.10.in-addr.arpa PTR | UPSTREAM 192.0.2.9 1.3.0.10.in-addr.arpa
          . {;bind eth0;forward . 192.0.2.9:54;}                         | a.test   | UPSTREAM 192.0.2.9:54 a.test
          . {;view v {;expr type() in ['AAAA'];};whoami;};. {;errors;}   | a.test AAAA | NOERROR
          . {;view v {;expr type() in ['AAAA'];};whoami;};. {;errors;}   | a.test   | SERVFAIL
          . {;view v {;expr not incidr(client_ip(), '10.0.0.0/8') && name() matches '^a';};whoami;} | a.test | NOERROR
          . {;view v {;expr metadata('x') == 'y';};whoami;}              | a.test   | UNDECIDED
          a.test {;whoami;};import more/*.conf                           | b.test   | UNDECIDED
          . {;whoami;};. {;whoami;}                                      | a.test   | UNREACHABLE
          """)
  void choosesOneBlock(String corefile, String question, String expected) {
    assertThat(ask(snapshot(corefile, "1.14.7"), question)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          forward . 192.0.2.8 tls://192.0.2.9                                 | a.test | UPSTREAM 192.0.2.8 a.test 192.0.2.9:853 a.test
          forward . 192.0.2.8 192.0.2.9 {;policy sequential;}                 | a.test | UPSTREAM 192.0.2.8 a.test
          forward . 192.0.2.8;forward test 192.0.2.9                          | a.test | UPSTREAM 192.0.2.8 a.test
          forward . 192.0.2.8 {;except test;};forward test 192.0.2.9          | a.test | UPSTREAM 192.0.2.9 a.test
          forward . {$UPSTREAM}                                               | a.test | UNDECIDED
          forward . 192.0.2.8;hosts {;192.0.2.1 a.test;}                      | a.test | NOERROR a.test=192.0.2.1
          forward . 192.0.2.8;hosts {;192.0.2.1 a.test;}                      | b.test | SERVFAIL
          forward . 192.0.2.8;hosts {;192.0.2.1 a.test;fallthrough;}          | a.test AAAA | NOERROR
          hosts {;192.0.2.1 a.test;}                                          | 1.2.0.192.in-addr.arpa PTR | NOERROR 1.2.0.192.in-addr.arpa=PTR a.test.
          template IN A {;match ^h(?P<n>[0-9]+);answer "{{ .Name }} 5 IN A 10.0.0.{{ .Group.n }}";} | h7.test | NOERROR h7.test=10.0.0.7
          template IN A {;match ^h;};whoami                                   | a.test | SERVFAIL
          template IN A {;answer "{{ .Name }} IN A {{ .Remote }}";}           | a.test | UNDECIDED
          template IN A a.test {;answer "{{ .Name }} CNAME b.test.";};hosts {;192.0.2.1 b.test;} | a.test | NOERROR a.test=CNAME b.test. b.test=192.0.2.1
          template IN A {;answer "{{ .Name }} CNAME b.test.";}                | a.test | UNDECIDED
          rewrite name a.test b.test;hosts {;192.0.2.1 b.test;}               | a.test | NOERROR a.test=192.0.2.1
          rewrite name suffix .old .test;hosts {;192.0.2.1 b.test;}           | b.old  | NOERROR b.test=192.0.2.1
          rewrite name regex (.*)[.]old {1}.test answer auto;hosts {;192.0.2.1 b.test;} | b.old | NOERROR b.old=192.0.2.1
          rewrite continue name a.x b.x;rewrite name b.x c.x;forward . 192.0.2.8 | a.x | UPSTREAM 192.0.2.8 c.x
          rewrite name a.x b.x;rewrite name b.x c.x;forward . 192.0.2.8       | a.x    | UPSTREAM 192.0.2.8 b.x
          acl {;allow net 10.0.0.0/8;block type A;};whoami                    | a.test | REFUSED
          acl {;allow net 127.0.0.1;drop;};whoami                             | a.test | NOERROR
          file db.corp corp.example                                           | www.corp.example | NOERROR www.corp.example=192.0.2.1
          file db.corp corp.example                                           | x.apps.corp.example | NOERROR x.apps.corp.example=192.0.2.2
          file db.corp corp.example;forward . 192.0.2.8                       | no.corp.example | NXDOMAIN
          file db.corp corp.example                                           | a.sub.corp.example | NOERROR
          file db.corp corp.example;forward . 192.0.2.8                       | out.corp.example | UPSTREAM 192.0.2.8 www.other.example
          file db.unseen corp.example                                         | www.corp.example | UNDECIDED
          mdns dev.test;forward . 192.0.2.8                                   | a.dev.test | UNDECIDED
          mdns dev.test;forward . 192.0.2.8                                   | a.test | UPSTREAM 192.0.2.8 a.test
          someones_own;forward . 192.0.2.8                                    | a.test | UNDECIDED
          """)
  void runsPluginsInTheirRealOrder(String plugins, String question, String expected) {
    assertThat(ask(snapshot(". {;" + plugins + ";}", "1.14.7"), question)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          db.prod.svc.k8s                | NOERROR db.prod.svc.k8s=10.96.0.7
          db.prod.svc.k8s AAAA           | NOERROR
          nope.prod.svc.k8s              | NXDOMAIN
          prod.svc.k8s                   | NOERROR
          peers.prod.svc.k8s             | NOERROR peers.prod.svc.k8s=10.244.0.5 peers.prod.svc.k8s=10.244.0.6
          idle.prod.svc.k8s              | NXDOMAIN
          mail.prod.svc.k8s              | UPSTREAM 192.0.2.8 mx.corp.example
          10-1-2-3.prod.pod.k8s          | NOERROR 10-1-2-3.prod.pod.k8s=10.1.2.3
          www.example.com.k8s            | NXDOMAIN
          7.0.96.10.in-addr.arpa PTR     | NOERROR 7.0.96.10.in-addr.arpa=PTR db.prod.svc.k8s.
          8.8.8.8.in-addr.arpa PTR       | UPSTREAM 192.0.2.8 8.8.8.8.in-addr.arpa
          """)
  void answersForTheCluster(String question, String expected) {
    assertThat(
            ask(
                snapshot(
                    ". {;kubernetes k8s in-addr.arpa {;pods insecure;fallthrough"
                        + " in-addr.arpa;};forward . 192.0.2.8;}",
                    "1.14.7"),
                question))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1.6.7  | hosts {;192.0.2.1 a.test;fallthrough;};forward . 192.0.2.8 | a.test AAAA | UPSTREAM 192.0.2.8 a.test
          1.9.2  | template IN A {;match ^h;}                                 | a.test | SILENCE
          1.2.2  | rewrite name a.test b.test;hosts {;192.0.2.1 b.test;}      | a.test | NOERROR b.test=192.0.2.1
          1.4.0  | proxy . 192.0.2.8;proxy test 192.0.2.9                     | a.test | UPSTREAM 192.0.2.9 a.test
          1.8.4  | kubernetes k8s                                             | nope.prod.svc.k8s TXT | NOERROR
          1.8.4  | kubernetes k8s {;noendpoints;}                             | peers.prod.svc.k8s | SERVFAIL
          1.8.4  | minimal;template IN A {;match ^h;}                         | a.test | SERVFAIL
          1.8.4  | file db.corp corp.example                                  | out.corp.example | SERVFAIL
          1.8.5  | file db.corp corp.example                                  | out.corp.example | SERVFAIL out.corp.example=CNAME www.other.example.
          1.12.3 | kubernetes k8s;acl example {;drop;}                        | mail.prod.svc.k8s | SERVFAIL
          1.12.4 | kubernetes k8s;acl example {;drop;}                        | mail.prod.svc.k8s | NOERROR
          1.14.6 | errors;};A.test {;whoami                                   | a.test | SERVFAIL
          1.14.7 | errors;};A.test {;whoami                                   | a.test | NOERROR
          1.14.1 | rewrite name a.test b.test;acl a.test {;block;};whoami     | a.test | REFUSED
          1.14.2 | rewrite name a.test b.test;acl a.test {;block;};whoami     | a.test | NOERROR
          """)
  void followsTheRelease(String version, String plugins, String question, String expected) {
    assertThat(ask(snapshot(". {;" + plugins + ";}", version), question)).isEqualTo(expected);
  }

  @Test
  void autopathWalksTheSearchListOnTheServer() {
    Snapshot snapshot =
        new SnapshotBuilder()
            .add(
                Source.of(
                    "Corefile", ". {\nautopath /etc/resolv.conf\nfile db.corp corp.example\n}"))
            .add(Source.of("db.corp", ZONE))
            .add(Source.of("resolv.conf", "search dev.corp.example corp.example\n"))
            .build();
    assertThat(ask(snapshot, "www.dev.corp.example"))
        .isEqualTo(
            "NOERROR www.dev.corp.example=CNAME www.corp.example. www.corp.example=192.0.2.1");
  }

  @Provide
  Arbitrary<String> corefiles() {
    Arbitrary<String> words =
        Arbitraries.of(
                ".",
                "a.test",
                "IN",
                "A",
                "AAAA",
                "name",
                "regex",
                "suffix",
                "answer",
                "auto",
                "(",
                "(.*)",
                "[",
                "{1}",
                "{$X}",
                "127.0.0.1",
                "10.0.0.0/9",
                "\"\"",
                "db.corp",
                "@kubernetes",
                "net",
                "type",
                "continue")
            .list()
            .ofMaxSize(4)
            .map(all -> String.join(" ", all));
    Arbitrary<String> options =
        Arbitraries.of(
                "",
                "match",
                "answer",
                "fallthrough",
                "rcode",
                "expr",
                "block",
                "except",
                "192.0.2.1")
            .flatMap(
                option ->
                    words.map(rest -> option.isEmpty() ? "" : " {;" + option + " " + rest + ";}"));
    return Arbitraries.of(
            "forward",
            "hosts",
            "template",
            "rewrite",
            "file",
            "acl",
            "view",
            "autopath",
            "kubernetes",
            "bind",
            "header",
            "root")
        .flatMap(
            plugin ->
                words.flatMap(arguments -> options.map(block -> plugin + " " + arguments + block)))
        .list()
        .ofMaxSize(3)
        .map(lines -> ". {;" + String.join(";", lines) + ";}");
  }

  /** A release older than the start-up check knows lets every bad argument through to the model. */
  @Property(seed = "11", tries = 400)
  void noArgumentsMakeARuleCrash(@ForAll("corefiles") String corefile) {
    Snapshot snapshot = snapshot(corefile, "1.0.0");
    assertThat(Engine.run(snapshot, Simulator::new, CoreDnsRules.all()).crashes()).isEmpty();
  }
}
