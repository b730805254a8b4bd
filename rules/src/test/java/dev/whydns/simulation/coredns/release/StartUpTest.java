package dev.whydns.simulation.coredns.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.coredns.instance.CoreDnsInstance.Build;
import dev.whydns.net.Endpoint;
import dev.whydns.parsers.coredns.CorefileParser;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Origin;
import dev.whydns.source.Source;
import dev.whydns.source.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the rows, a semicolon stands for a line break inside the one server block. */
class StartUpTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          proxy . 10.0.0.2                                      | 1.1.0  | 1.4.0
          ready                                                 | 1.5.0  |
          proxyproto                                            | 1.14.2 |
          kubernetes cluster.local {; upstream; }               | 1.1.0  | 1.6.9
          kubernetes cluster.local {; resyncperiod 30s; }       | 1.1.0  | 1.5.2
          kubernetes cluster.local {; ttl 0; }                  | 1.3.0  |
          kubernetes cluster.local {; kubeconfig /k; }          | 1.8.2  |
          file db.corp {; transfer to *; }                      | 1.1.0  | 1.7.1
          forward . 10.0.0.2 {; max_concurrent 1000; }          | 1.6.8  |
          forward corp 10.0.0.2; forward . 10.0.0.3             | 1.9.4  |
          forward . dns.corp.example:5353                       | 1.14.4 |
          forward . fe80::1%eth0                                | 1.6.7  |
          forward . 10.0.0.2 {; failover servfail REFUSED; }    | 1.13.0 |
          cache {; serve_stale 1h verify; }                     | 1.9.2  |
          rewrite name suffix .a. .b. answer auto               | 1.8.4  |
          rewrite continue ttl regex .* 5-30                    | 1.9.4  |
          template ANY HTTPS {; rcode NOERROR; }                | 1.8.0  |
          template ANY AAAA                                     | 1.5.1  |
          template IN A {; answer "{{ parseInt .Name 16 8 }}"; }| 1.10.0 |
          header {; set ra; }                                   | 1.8.5  | 1.12.3
          ready {; monitor continuously; }                      | 1.12.2 |
          forward . tls://10.0.0.2%a {; tls_servername b; }     | 1.6.7  | 1.13.1
          bind eth0                                             | 1.8.4  |
          secondary corp                                        | 1.1.0  | 1.12.1
          reload 10s 0                                          | 1.14.2 |
          hosts {; fallthrough; ttl 60; }                       | 1.4.0  |
          """)
  void startsOnExactlyTheseReleases(String lines, String first, @Nullable String last) {
    List<Version> starting =
        KnownReleases.ALL.stream()
            .filter(release -> startUp(lines, release, Build.STOCK).refusal().isEmpty())
            .toList();

    int end = KnownReleases.ALL.indexOf(last == null ? KnownReleases.CURRENT : Version.of(last));
    assertThat(starting)
        .isEqualTo(
            KnownReleases.ALL.subList(KnownReleases.ALL.indexOf(Version.of(first)), end + 1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          foward . 10.0.0.2                           | did you mean 'forward'?
          fallthrough                                 | is an option of
          autopath kubernetes                         | needs @kubernetes
          route53 corp.:Z1 corp.:Z1                   | twice
          rewirte name a b                            | did you mean 'rewrite'?
          Errors                                      | did you mean 'errors'?
          cache 0                                     | needs a TTL above 0
          cache; cache 30                             | only once
          cache {; prefetch 10 1m 95%; }              | from 10% to 90%, not '95%'
          health {; lameduck 5; }                     | a duration with a unit
          health { lameduck 5s }                      | closing brace as an argument
          health; {; lameduck 5s; }                   | the brace must be on the line of health
          prometheus 9153                             | an address with a port
          forward .                                   | forward needs an IP address
          forward . 10.0.0.2,10.0.0.3                 | not commas
          forward . 10.0.0.256                        | not '10.0.0.256'
          forward . 10.0.0.2 {; policy first; }       | not 'first'
          forward . 10.0.0.2 {; max_fail 3; }         | did you mean 'max_fails'?
          forward . 10.0.0.2 {; expire 1s 2s; }       | forward expire has an extra argument, '2s'
          forward . 10.0.0.2 {; cache 30; }           | belongs outside these braces
          hosts {; fallthrough; 10.0.0.5 db.corp; }   | no entry after fallthrough
          kubernetes 10.96.0.0/16                     | not a reverse zone
          kubernetes a {; namespaces b; namespace_labels c; } | cannot be combined with namespaces
          acl {; block net 10.0.0.0/33; }             | not '10.0.0.0/33'
          acl {; block type; }                        | after type
          bind 127.0.0.1:53                           | name of an interface
          transfer {; }                               | transfer needs to
          rewrite                                     | rewrite needs name or
          rewrite name regex (?!db)(.*) {1}.corp      | no look-ahead
          rewrite name regex *.corp db.corp           | missing argument to repetition
          rewrite name regex (a{100}){100} b          | over 1000 times
          rewrite name exact a b c                    | extra argument, 'c'
          rewrite type A AAAAA                        | not 'AAAAA'
          template IN a                               | a record type
          template IN A {; answer {{ .Name }} A ::1; }| not closed
          template IN A {; answer "{{ Name }} A"; }   | Name needs a dot
          template IN A {; answer "{{ if .Name }}"; } | {{ end }} is missing
          """)
  void faultOnEveryReleaseIsCertain(String lines, String complaint) {
    StartUp startUp = StartUp.of(CoreDnsInstance.of(corefile(lines)));

    assertThat(startUp.faults()).hasSize(1);
    assertThat(startUp.refusal().orElseThrow().complaint()).contains(complaint);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "forward . {$UPSTREAM} {; max_fails {$FAILS}; }",
        "forward . {{ upstreams | join(' ') }}",
        "forward . __PILLAR__UPSTREAM__SERVERS__",
        "forward . 10.x.x.x",
        "forward . upstream.conf [fd00::1]:53 tls://10.0.0.2",
        "forward . 10.0.0.2 {; max_fails 2 policy sequential; }",
        "kubernetes cluster.local { fallthrough }",
        "kubernetes in-addr.arpa",
        "transfer {; import peers/*.conf; }",
        "cache {{ ttl }} {; {{ extra }}; }",
        "reload 10s {; never read; }",
        "rewrite stop {; name regex (.*)\\.a {1}.b; answer name (.*)\\.b {1}.a; }",
        "rewrite name regex (?i)[\\x{1c80}-\\x{2000}]{2,5} b",
        "template IN A {; answer \"{{ domain }} 60 IN A {{ index .Match 1 }}\"; }",
        "unbound {; option anything at-all; }"
      })
  void acceptsWhatCoreDnsAcceptsOrMight(String lines) {
    assertThat(StartUp.of(CoreDnsInstance.of(corefile(lines))).faults()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"proxy . 10.0.0.2", "kubernetes a {; upstream; }", "inhouse", "dnsseed"})
  void faultThatDependsOnTheReleaseOrBuildIsNotCertain(String lines) {
    StartUp startUp = StartUp.of(CoreDnsInstance.of(corefile(lines)));

    assertThat(startUp.faults()).hasSize(1);
    assertThat(startUp.refusal()).isEmpty();
  }

  @Test
  void stockBuildLacksExternalPlugins() {
    assertThat(startUp("unbound", KnownReleases.CURRENT, Build.STOCK).refusal()).isPresent();
  }

  @Test
  void nodeLocalCacheHasOnlySomeStockPlugins() {
    assertThat(
            startUp("cache; ready; kubernetes a", Version.of("1.11.3"), Build.NODE_LOCAL).faults())
        .extracting(LineFault::plugin)
        .containsExactly("ready", "kubernetes");
  }

  @Test
  void newerReleaseMayHaveNewNamesButNotRemovedOnes() {
    String lines = "teleport; cache {; evict_policy lru; }; proxy . 10.0.0.2";

    assertThat(startUp(lines, Version.of("v1.99.0-eksbuild.2"), Build.STOCK).faults())
        .extracting(LineFault::plugin)
        .containsExactly("proxy");
  }

  @Test
  void httpsListenerNeededACertificateInSomeReleases() {
    Corefile corefile =
        CorefileParser.parse(Source.of("Corefile", "https://. {\n whoami\n}")).value();
    Fact<Version> version = Fact.known(Version.of("1.8.4"), Origin.generated(List.of()));

    assertThat(StartUp.of(new CoreDnsInstance(corefile, version, Build.STOCK, 53)).refusal())
        .isPresent();
    assertThat(StartUp.of(CoreDnsInstance.of(corefile)).faults()).isEmpty();
  }

  @Test
  void takesAtMostFifteenUpstreams() {
    String fifteen = "forward . " + "10.0.0.2 ".repeat(15);

    assertThat(startUp(fifteen, KnownReleases.CURRENT, Build.STOCK).faults()).isEmpty();
    assertThat(startUp(fifteen + "10.0.0.3", KnownReleases.CURRENT, Build.STOCK).refusal())
        .isPresent();
  }

  @Test
  void tablesReachTheAssumedRelease() {
    assertThat(KnownReleases.CURRENT).isEqualTo(CoreDnsInstance.CURRENT);
  }

  @Property(tries = 300, seed = "4")
  void anyWordsGiveFaultsThatPointIntoTheFile(@ForAll("settings") String lines) {
    Corefile corefile = corefile(lines);

    assertThat(StartUp.of(CoreDnsInstance.of(corefile)).faults())
        .allSatisfy(fault -> assertThat(fault.word().span().source()).isEqualTo(corefile.source()));
  }

  @Provide
  Arbitrary<String> settings() {
    List<String> words =
        new ArrayList<>(
            List.of(
                "; ; ; { } } \"\" 0 -1 5s % :: [ {{ regex answer auto ( * \\x{1} tls://"
                    .split(" ", -1)));
    return Arbitraries.of(new TreeSet<>(PluginSyntax.names()))
        .flatMap(
            plugin ->
                Arbitraries.of(
                        Stream.concat(
                                words.stream(),
                                PluginSyntax.of(plugin).orElseThrow().optionNames().stream())
                            .toList())
                    .list()
                    .ofMaxSize(8)
                    .map(
                        chosen ->
                            plugin
                                + " {; "
                                + String.join(" ", chosen)
                                + "; }; "
                                + plugin
                                + " "
                                + String.join(" ", chosen)));
  }

  private static StartUp startUp(String lines, Version release, Build build) {
    Fact<Version> version = Fact.known(release, Origin.generated(List.of()));
    return StartUp.of(new CoreDnsInstance(corefile(lines), version, build, Endpoint.DNS_PORT));
  }

  private static Corefile corefile(String lines) {
    return CorefileParser.parse(Source.of("Corefile", ". {\n" + lines.replace(';', '\n') + "\n}\n"))
        .value();
  }
}
