package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Context;
import dev.whydns.machine.Libc;
import dev.whydns.net.DomainName;
import dev.whydns.resolv.Discard;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Client;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A resolv.conf that the input shows, as one program reads it. */
record ResolvFile(
    Place place, ResolvConf conf, ResolvReader reader, ResolverSettings settings, Fact<?> release) {
  /** Returns /etc/resolv.conf of each place, as its C library reads it. */
  static Stream<ResolvFile> readByLibc(Context context) {
    return context.places().flatMap(place -> readByLibc(place).stream());
  }

  static Optional<ResolvFile> readByLibc(Place place) {
    Fact<Libc> libc = Libc.of(place);
    return place
        .file(FilePath.RESOLV_CONF, ResolvConf.class)
        .value()
        .map(conf -> of(place, conf, libc.value().orElseThrow().reader(), libc));
  }

  static ResolvFile of(Place place, ResolvConf conf, ResolvReader reader, Fact<?> release) {
    return new ResolvFile(place, conf, reader, reader.read(conf), release);
  }

  /** Returns what is lost of one setting, comments aside. */
  Stream<Discard> lost(Discard.Setting setting) {
    return settings.discards().stream()
        .filter(discard -> discard.setting() == setting && !discard.isInComment());
  }

  /**
   * Returns the search domains that are lost for one of some reasons, and that the list in use
   * lacks.
   */
  List<Discard> lostDomains(Discard.Reason... reasons) {
    Set<DomainName> kept = new HashSet<>(Located.values(settings.search()));
    kept.add(DomainName.ROOT);
    return lost(Discard.Setting.SEARCH)
        .filter(
            discard ->
                List.of(reasons).contains(discard.reason()) && !kept.contains(domain(discard)))
        .toList();
  }

  static List<DomainName> domains(List<Discard> discards) {
    return discards.stream().map(ResolvFile::domain).distinct().toList();
  }

  static DomainName domain(Discard discard) {
    return DomainName.of(discard.word().text().strip());
  }

  /** Returns the failed lookups that went by this file. */
  List<Evidence> failures(Predicate<SeenLookup> affected) {
    return failures(place, affected);
  }

  static List<Evidence> failures(Place place, Predicate<SeenLookup> affected) {
    return place.all(SeenLookup.class).stream()
        .filter(seen -> seen.isFailure() && !seen.serverChosen() && affected.test(seen))
        .map(SeenLookup::evidence)
        .toList();
  }

  /** Returns the failed lookups of names that count on the search list. */
  List<Evidence> shortNameFailures(List<DomainName> domains) {
    return failures(
        seen ->
            !seen.client().equals(Optional.of(Client.DIG))
                && !seen.name().endsWith(".")
                && (seen.domainName().labelCount() == 1 || completes(seen, domains)));
  }

  /** Tells whether a name was seen to resolve with one of these domains appended. */
  boolean completes(SeenLookup failed, List<DomainName> domains) {
    return place.all(SeenLookup.class).stream()
        .anyMatch(
            seen ->
                !seen.isFailure()
                    && domains.stream()
                        .anyMatch(
                            domain -> failed.domainName().under(domain).equals(seen.domainName())));
  }
}
