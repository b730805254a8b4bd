package dev.whydns.rules.nss;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.machine.Activity;
import dev.whydns.machine.OsRelease;
import dev.whydns.net.DomainName;
import dev.whydns.nss.NssAction;
import dev.whydns.nss.NssChain;
import dev.whydns.nss.NssSource;
import dev.whydns.nss.NssStatus;
import dev.whydns.resolved.ResolvedConf;
import dev.whydns.resolved.StubListener;
import dev.whydns.simulation.host.DnsReach;
import dev.whydns.simulation.host.Probes;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.SourceAsked;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A name that a source ahead of {@code dns} may keep from the servers of resolv.conf.
 *
 * @param trace the way of the name through glibc
 * @param dns what those servers answer, if that is known
 * @param symptoms the lookups through glibc that were seen to fail, or to get another answer
 */
record Shadowing(
    Probes probes,
    DomainName name,
    Trace trace,
    Optional<Probes.Answer> dns,
    List<Evidence> symptoms) {
  private static final int MOST_NAMES = 50;

  /**
   * Follows the names in the input and some more, but none that glibc was seen to get right.
   * Symptoms come first.
   */
  static Stream<Shadowing> at(Probes probes, Stream<DomainName> more) {
    return Stream.concat(probes.seen().map(SeenLookup::domainName), more)
        .filter(name -> !probes.libc().musl())
        .distinct()
        .limit(MOST_NAMES)
        .flatMap(name -> of(probes, name).stream())
        .sorted(Comparator.comparing(one -> one.symptoms.isEmpty()));
  }

  private static Optional<Shadowing> of(Probes probes, DomainName name) {
    Stream<DomainName> searched =
        probes.settings().stream()
            .flatMap(settings -> settings.search().stream())
            .map(domain -> name.under(domain.value()));
    Optional<Probes.Answer> dns =
        Stream.concat(Stream.of(name), searched)
            .map(probes::answer)
            .flatMap(Optional::stream)
            .findFirst();
    List<SeenLookup> seen =
        LibcLookups.at(probes.place()).filter(lookup -> lookup.domainName().equals(name)).toList();
    List<Evidence> symptoms =
        seen.stream()
            .filter(
                lookup ->
                    lookup.isFailure()
                        || dns.filter(answer -> answer.contradicts(lookup.addresses())).isPresent())
            .map(SeenLookup::evidence)
            .toList();
    return symptoms.isEmpty() && !seen.isEmpty()
        ? Optional.empty()
        : Optional.of(new Shadowing(probes, name, probes.byLibc(name.toString()), dns, symptoms));
  }

  /** Tells whether dig works and programs do not. */
  boolean isShown() {
    return dns.isPresent() && !symptoms.isEmpty();
  }

  boolean isLocal() {
    return name.parent().isIn(DomainName.of("local"));
  }

  /** Tells whether systemd-resolved runs, or has left a trace of itself. */
  boolean isResolvedInSight() {
    Place place = probes.place();
    Fact<Boolean> runs = Activity.of(place, Program.RESOLVED);
    return runs.value()
        .orElseGet(
            () ->
                !place.all(ResolvedConf.class).isEmpty()
                    || probes
                        .settings()
                        .filter(
                            settings ->
                                Located.values(settings.nameservers())
                                    .contains(StubListener.STUB.address()))
                        .isPresent()
                    || place
                        .latest(OsRelease.class)
                        .filter(os -> Set.of("fedora", "arch", "manjaro").contains(os.id()))
                        .isPresent());
  }

  boolean orderUnknown() {
    return probes.place().file(FilePath.NSSWITCH_CONF).isUnknown();
  }

  /**
   * Returns the consulted source of a kind whose denial would end the lookup before DNS is asked.
   */
  Optional<NssSource> gate(Predicate<NssSource> kind) {
    List<NssSource> sources =
        DnsReach.chainAt(probes.place()).map(NssChain::sources).orElse(List.of());
    return trace
        .decisions(SourceAsked.class)
        .map(SourceAsked::source)
        .takeWhile(source -> !source.is("dns"))
        .filter(kind)
        .filter(
            source ->
                source.actionOn(NssStatus.NOTFOUND) == NssAction.RETURN
                    || sources.stream().noneMatch(other -> other.is("dns")))
        .findFirst();
  }

  Diagnosis.Draft support(Diagnosis.Draft draft) {
    dns.ifPresent(answer -> draft.citing(answer.evidence()));
    return draft
        .at(probes.place())
        .explaining(symptoms)
        .assuming(
            trace.assumptions().stream()
                .filter(assumption -> assumption != Assumption.PLAIN_HOSTS_FILE)
                .toList());
  }
}
