package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.net.DomainName;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Located;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Printable;
import dev.whydns.trace.Client;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import dev.whydns.view.NameKinds;
import dev.whydns.view.PlaceView;
import dev.whydns.view.cluster.ClusterView;
import dev.whydns.view.step.Candidate;
import java.util.ArrayList;
import java.util.HashSet;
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
    PlaceView here,
    ResolverSettings settings,
    DomainName name,
    Trace trace,
    Optional<SeenLookup> seen) {
  private static final int MOST_NAMES = 50;

  /**
   * Follows each lookup in the input, the short forms that a user would type, and the needed names.
   */
  static List<SearchWalk> all(Context context) {
    List<SearchWalk> walks = new ArrayList<>();
    for (PlaceView here : context.view().origins()) {
      impliedSettings(here)
          .or(() -> here.settings().value())
          .filter(settings -> !settings.search().isEmpty())
          .ifPresent(settings -> walks.addAll(at(here, settings)));
    }
    return walks;
  }

  static boolean usesSearchList(SeenLookup seen) {
    return !seen.name().endsWith(".") && !seen.client().equals(Optional.of(Client.DIG));
  }

  static Need dig(DomainName name) {
    return new Need("dig -q " + Printable.shellWord(name.absolute()));
  }

  private static List<SearchWalk> at(PlaceView here, ResolverSettings settings) {
    List<SeenLookup> lookups = here.seen().filter(seen -> !seen.name().startsWith("*")).toList();
    List<SearchWalk> walks = new ArrayList<>();
    Set<DomainName> followed = new HashSet<>();
    for (SeenLookup seen : lookups) {
      if (usesSearchList(seen) && !seen.serverChosen() && walks.size() < MOST_NAMES) {
        walks.add(
            new SearchWalk(here, settings, seen.domainName(), here.trace(seen), Optional.of(seen)));
        if (!seen.isDirect()) {
          followed.add(seen.domainName());
        }
      }
    }
    Stream<DomainName> typed = lookups.stream().map(seen -> shortForm(seen.domainName(), settings));
    for (DomainName name : Stream.concat(typed, neededAt(here)).toList()) {
      if (followed.add(name) && walks.size() < 2 * MOST_NAMES) {
        walks.add(
            new SearchWalk(here, settings, name, here.trace(name.toString()), Optional.empty()));
      }
    }
    return walks;
  }

  /** Returns the relative names that manifests tell this pod, or one that is alike, to look up. */
  private static Stream<DomainName> neededAt(PlaceView here) {
    ClusterView cluster = ClusterView.of(here.view());
    return cluster.pod(here.place()).stream()
        .flatMap(pod -> pod.alikePods().stream())
        .flatMap(place -> cluster.pod(place).stream())
        .filter(pod -> here.place().name().startsWith(pod.object().namespace() + "/"))
        .flatMap(pod -> pod.neededNames().stream())
        .filter(name -> !name.text().endsWith("."))
        .map(name -> DomainName.of(name.text()));
  }

  /** Returns a name without the longest search domain that it ends in. */
  private static DomainName shortForm(DomainName name, ResolverSettings settings) {
    int labels = name.labelCount();
    for (DomainName domain : Located.values(settings.search())) {
      if (name.isIn(domain) && !name.equals(domain)) {
        labels = Math.min(labels, name.labelCount() - domain.labelCount());
      }
    }
    return labels == name.labelCount()
        ? name
        : DomainName.of(String.join(".", name.labels().subList(0, labels)));
  }

  /** Without the file, an answer under a longer name than was typed shows a search domain. */
  private static Optional<ResolverSettings> impliedSettings(PlaceView here) {
    for (SeenLookup seen :
        here.resolvConf().isKnown() ? List.<SeenLookup>of() : here.seen().toList()) {
      DomainName typed = seen.domainName();
      if (NameKinds.looksComplete(typed) && !seen.answeredAs().equals(typed)) {
        Word domain =
            new Word(
                seen.answeredAs().toString().substring(typed.absolute().length()), seen.span());
        Word searchFirst = new Word("ndots:15", seen.span());
        return Optional.of(
            ResolvReader.musl()
                .read(ResolvConf.generated(List.of(), List.of(domain), List.of(searchFirst))));
      }
    }
    return Optional.empty();
  }

  /** Returns a failed lookup as musl would make it, if the input does not show the C library. */
  Optional<SearchWalk> ifMusl() {
    if (!seenToFail() || seen.orElseThrow().client().isPresent() || here.libcReader().isKnown()) {
      return Optional.empty();
    }
    return Optional.of(
        new SearchWalk(
            here, settings, name, here.view().trace(trace.lookup().by(Client.MUSL)), seen));
  }

  /** Returns the names that a whole search tries, in order. */
  private Stream<Candidate> candidates() {
    List<Located<DomainName>> domains =
        settings.search().stream().filter(domain -> !domain.value().isRoot()).toList();
    return Candidate.inOrder(name, domains, name.labelCount() > settings.ndots()).stream();
  }

  /** Returns the name under each search domain. */
  List<DomainName> searched() {
    return candidates().filter(Candidate::isFromSearchList).map(Candidate::name).toList();
  }

  /** Returns the search domain that makes a candidate of this name. */
  Optional<Located<DomainName>> domainOf(DomainName full) {
    return candidates()
        .filter(each -> each.name().equals(full))
        .findFirst()
        .flatMap(Candidate::domain);
  }

  /** Returns the names that a whole search tries after one. A dotless name is no use to DNS. */
  Stream<DomainName> after(DomainName full) {
    return candidates()
        .map(Candidate::name)
        .dropWhile(other -> !other.equals(full))
        .skip(1)
        .filter(later -> later.labelCount() > 1);
  }

  /** Returns the names that the client asks for, in order. */
  List<DomainName> asked() {
    return trace.queries().stream().map(Query::name).distinct().toList();
  }

  boolean seenToFail() {
    return seen.filter(SeenLookup::isFailure).isPresent();
  }

  /** Ties a diagnosis to this lookup. */
  Diagnosis.Draft support(Diagnosis.Draft draft) {
    seen.ifPresent(lookup -> draft.explaining(lookup.evidence()));
    if (trace.client().equals(Client.MUSL) && !here.libc().equals(Client.MUSL)) {
      draft.toBeConfirmedBy(Assumption.CURRENT_GLIBC.settledBy());
    }
    return draft.at(here.place()).assuming(trace.assumptions()).breaking(trace);
  }
}
