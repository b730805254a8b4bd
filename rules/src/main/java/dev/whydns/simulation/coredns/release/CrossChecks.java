package dev.whydns.simulation.coredns.release;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.ServerBlock;
import dev.whydns.coredns.ServerKey;
import dev.whydns.coredns.instance.ZoneSyntax;
import dev.whydns.net.DomainName;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What set-up code refuses after it has read a whole stanza, beyond what the tables can say. */
final class CrossChecks {
  private static final int MOST_UPSTREAMS = 15;
  private static final List<DomainName> REVERSE =
      List.of(DomainName.of("in-addr.arpa"), DomainName.of("ip6.arpa"));
  private static final double DEFAULT_EXPIRE = 10e9;

  private CrossChecks() {}

  static Stream<Objection> of(Stanza stanza, ServerBlock block, Version release) {
    Stream<Optional<String>> complaints =
        switch (stanza.name().text()) {
          case "forward" ->
              Stream.of(
                  tooManyUpstreams(stanza),
                  agesBeforeExpiry(stanza),
                  twoServerNames(stanza, release));
          case "proxy", "grpc" -> Stream.of(tooManyUpstreams(stanza));
          case "kubernetes" -> Stream.of(clusterZones(stanza, block, release));
          case "autopath" -> Stream.of(searchSource(stanza));
          case "azure", "clouddns", "route53" -> Stream.of(repeatedZone(stanza));
          default -> Stream.empty();
        };
    Word name = stanza.name().word();
    return complaints
        .flatMap(Optional::stream)
        .map(
            complaint ->
                new Objection(LineFault.Kind.INVALID, name, name, name.text() + " " + complaint));
  }

  private static Optional<String> tooManyUpstreams(Stanza stanza) {
    long servers =
        stanza.arguments().stream()
            .skip(1)
            .filter(to -> !to.unknown() && !Addresses.isFile(to.text()))
            .count();
    return servers > MOST_UPSTREAMS
        ? Optional.of("has " + servers + " upstreams, and takes at most " + MOST_UPSTREAMS)
        : Optional.empty();
  }

  private static Optional<String> searchSource(Stanza stanza) {
    return stanza.arguments().stream()
        .reduce((first, second) -> second)
        .filter(
            last ->
                !last.unknown() && !last.text().startsWith("@") && !Addresses.isFile(last.text()))
        .map(
            last ->
                "needs @kubernetes or a resolv.conf file at its end, not "
                    + Prose.quote(last.text()));
  }

  private static Optional<String> repeatedZone(Stanza stanza) {
    Set<String> seen = new HashSet<>();
    return stanza.arguments().stream()
        .filter(zone -> !zone.unknown() && !seen.add(zone.text()))
        .findFirst()
        .map(zone -> "names " + Prose.quote(zone.text()) + " twice");
  }

  private static Optional<String> twoServerNames(Stanza stanza, Version release) {
    return stanza.arguments().stream()
        .filter(to -> !to.unknown() && to.text().startsWith("tls://") && to.text().contains("%"))
        .filter(to -> release.isAtLeast(1, 13, 2) && stanza.has("tls_servername"))
        .findFirst()
        .map(
            to ->
                "cannot have both tls_servername and the server name in " + Prose.quote(to.text()));
  }

  private static Optional<String> agesBeforeExpiry(Stanza stanza) {
    double age = duration(stanza, "max_age").orElse(0d);
    double expire = stanza.has("expire") ? duration(stanza, "expire").orElse(0d) : DEFAULT_EXPIRE;
    return age > 0 && age < expire && stanza.isComplete()
        ? Optional.of("needs a max_age that is no shorter than expire, which is 10s by default")
        : Optional.empty();
  }

  private static Optional<String> clusterZones(Stanza stanza, ServerBlock block, Version release) {
    List<Word> written =
        stanza.arguments().isEmpty()
            ? block.keys().stream().map(ServerKey::word).toList()
            : stanza.arguments().stream().map(SetupWord::word).toList();
    if (written.stream().anyMatch(Corefile::isUnknown)) {
      return Optional.empty();
    }
    List<DomainName> zones = written.stream().flatMap(zone -> zones(zone, release)).toList();
    if (!zones.isEmpty() && zones.stream().allMatch(CrossChecks::isReverse)) {
      return Optional.of("needs a zone that is not a reverse zone");
    }
    return stanza.option("multicluster").stream()
        .flatMap(option -> option.arguments().stream())
        .filter(zone -> !zone.unknown())
        .flatMap(zone -> zones(zone.word(), release))
        .filter(zone -> !zones.contains(zone))
        .findFirst()
        .map(zone -> "needs the multicluster zone " + zone + " among its own zones");
  }

  /** CoreDNS tests for the suffix {@code .in-addr.arpa.}, which the top zone itself lacks. */
  private static boolean isReverse(DomainName zone) {
    return REVERSE.stream().anyMatch(top -> zone.isIn(top) && !zone.equals(top));
  }

  private static Stream<DomainName> zones(Word zone, Version release) {
    return ZoneSyntax.of(zone.text()).zones(release).stream();
  }

  private static Optional<Double> duration(Stanza stanza, String option) {
    return stanza
        .option(option)
        .flatMap(line -> line.arguments().stream().findFirst())
        .flatMap(value -> GoLiterals.duration(value.text()));
  }
}
