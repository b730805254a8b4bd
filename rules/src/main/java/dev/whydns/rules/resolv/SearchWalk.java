package dev.whydns.rules.resolv;

import static java.util.stream.Collectors.toSet;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.machine.Libc;
import dev.whydns.net.DomainName;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.simulation.Layers;
import dev.whydns.simulation.host.Probes;
import dev.whydns.snapshot.Assumption;
import dev.whydns.source.Located;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Client;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import dev.whydns.view.NameKinds;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The way of one relative name along the search list.
 *
 * @param seen the lookup in the input that is being followed, if there is one
 */
record SearchWalk(
    Probes probes,
    ResolverSettings settings,
    DomainName name,
    Trace trace,
    Optional<SeenLookup> seen) {
  private static final int MOST_NAMES = 50;

  /**
   * Follows each lookup that the input shows, then the names that a user would type for those that
   * were looked up.
   */
  static Stream<SearchWalk> all(Context context) {
    return Probes.everywhere(context)
        .flatMap(
            probes ->
                impliedSettings(probes)
                    .or(probes::settings)
                    .filter(settings -> !settings.search().isEmpty())
                    .stream()
                    .flatMap(settings -> at(probes, settings)));
  }

  private static Stream<SearchWalk> at(Probes probes, ResolverSettings settings) {
    List<SearchWalk> shown =
        probes
            .seen()
            .filter(
                seen ->
                    !seen.name().endsWith(".")
                        && !seen.name().startsWith("*")
                        && !seen.serverChosen()
                        && !seen.client().equals(Optional.of(Client.DIG)))
            .limit(MOST_NAMES)
            .map(
                seen ->
                    new SearchWalk(
                        probes, settings, seen.domainName(), probes.trace(seen), Optional.of(seen)))
            .toList();
    Set<DomainName> followed =
        shown.stream()
            .filter(walk -> !walk.seen.orElseThrow().isDirect())
            .map(SearchWalk::name)
            .collect(toSet());
    Stream<DomainName> implied =
        probes
            .seen()
            .filter(seen -> !seen.name().startsWith("*"))
            .map(SeenLookup::domainName)
            .map(
                name ->
                    settings.search().stream()
                        .flatMap(domain -> without(name, domain.value()).stream())
                        .min(Comparator.comparingInt(DomainName::labelCount))
                        .orElse(name));
    return Stream.concat(
        shown.stream(),
        implied
            .filter(name -> !followed.contains(name))
            .distinct()
            .limit(MOST_NAMES)
            .map(
                name ->
                    new SearchWalk(
                        probes, settings, name, probes.byLibc(name.toString()), Optional.empty())));
  }

  private static Optional<DomainName> without(DomainName name, DomainName domain) {
    String text = name.toString();
    return Optional.of(name)
        .filter(any -> !domain.isRoot() && name.isIn(domain) && !name.equals(domain))
        .map(
            any ->
                DomainName.of(text.substring(0, text.length() - domain.toString().length() - 1)));
  }

  /**
   * Returns the same name as musl would look it up, if the input leaves open which C library
   * failed.
   */
  Optional<SearchWalk> ifMusl() {
    return seen.filter(
            lookup ->
                lookup.isFailure()
                    && lookup.client().isEmpty()
                    && !Libc.of(probes.place()).isKnown())
        .map(
            lookup ->
                new SearchWalk(
                    probes,
                    settings,
                    name,
                    probes.context().trace(lookup.asLookup(probes.place()).by(Client.MUSL)),
                    seen));
  }

  /** Returns the search domain that makes a candidate of this name. */
  Optional<Located<DomainName>> domainOf(DomainName candidate) {
    return settings.search().stream()
        .filter(domain -> !domain.value().isRoot() && name.under(domain.value()).equals(candidate))
        .findFirst();
  }

  /** Returns the names that the client asks for, in order. */
  List<DomainName> asked() {
    return trace.queries().stream().map(Query::name).distinct().toList();
  }

  Stream<DomainName> searchCandidates() {
    return settings.search().stream()
        .map(Located::value)
        .filter(domain -> !domain.isRoot())
        .map(name::under);
  }

  /** Returns the candidates that a full search would try after one. */
  Stream<DomainName> after(DomainName candidate) {
    boolean bareComesLast = name.labelCount() > 1 && name.labelCount() <= settings.ndots();
    return Stream.concat(
        searchCandidates().dropWhile(other -> !other.equals(candidate)).skip(1),
        bareComesLast ? Stream.of(name) : Stream.empty());
  }

  boolean seenToFail() {
    return seen.filter(SeenLookup::isFailure).isPresent();
  }

  boolean seenToWork() {
    return seen.isPresent() && !seenToFail();
  }

  /** Ties a diagnosis to this lookup. */
  Diagnosis.Draft support(Diagnosis.Draft draft) {
    seen.ifPresent(lookup -> draft.explaining(lookup.evidence()));
    if (trace.client().equals(Client.MUSL) && !probes.libc().musl()) {
      draft.toBeConfirmedBy(Assumption.CURRENT_GLIBC.settledBy());
    }
    return draft.at(probes.place()).assuming(trace.assumptions()).breaking(trace);
  }

  /**
   * Without the file, an answer under a longer name than was typed shows one search domain, tried
   * first.
   */
  private static Optional<ResolverSettings> impliedSettings(Probes probes) {
    return probes
        .seen()
        .filter(
            seen ->
                !Layers.resolvConf(probes.context().snapshot(), probes.place()).isKnown()
                    && NameKinds.looksComplete(seen.domainName())
                    && !Probes.answeredAs(seen).equals(seen.domainName()))
        .findFirst()
        .map(
            seen ->
                new Word(
                    Probes.answeredAs(seen)
                        .toString()
                        .substring(seen.domainName().absolute().length()),
                    seen.span()))
        .map(
            domain ->
                ResolvReader.musl()
                    .read(
                        ResolvConf.generated(
                            List.of(),
                            List.of(domain),
                            List.of(new Word("ndots:15", domain.span())))));
  }
}
