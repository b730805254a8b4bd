package dev.whydns.rules.nss;

import static java.util.stream.Collectors.joining;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.machine.Inode;
import dev.whydns.nss.NssChain;
import dev.whydns.nss.NssCriterion;
import dev.whydns.nss.NssLine;
import dev.whydns.nss.NssSource;
import dev.whydns.rules.edits.HostsLineEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.simulation.host.DnsReach;
import dev.whydns.simulation.host.Probes;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.FilePath;
import dev.whydns.source.Problem;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Prose;
import dev.whydns.text.StrayCharacters;
import dev.whydns.view.NameKinds;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code nss-dns-never-asked}: no source on the hosts line takes a name to DNS. */
public final class DnsNeverAsked extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "nss-dns-never-asked",
          context ->
              context
                  .places()
                  .flatMap(
                      place ->
                          DnsReach.at(place)
                              .flatMap(reach -> check(place, reach))
                              .or(() -> suspect(new Probes(context, place)))
                              .stream()));

  private final List<NssSource> sources;

  private DnsNeverAsked(Draft draft, List<NssSource> sources) {
    super(draft);
    this.sources = sources;
  }

  /** Returns the sources in effect, or none if the input does not show them. */
  public List<NssSource> sources() {
    return sources;
  }

  private static Optional<DnsNeverAsked> check(Place place, DnsReach reach) {
    NssChain chain = reach.chain();
    if (reach.via().isPresent() || chain.loadFailure().isPresent() || chain.line().isEmpty()) {
      return Optional.empty();
    }
    NssLine line = chain.line().get();
    Optional<NssSource> mistyped =
        chain.sources().stream()
            .filter(
                source ->
                    DnsReach.isMistyped(source.name().text())
                        && !source.name().text().matches("mdns|nis"))
            .findFirst();
    boolean listsDns = chain.sources().stream().anyMatch(source -> source.is("dns"));
    Optional<NssSource> stopper = reach.stopper().filter(source -> listsDns);
    Span blamed = line.span();
    String why = "no source on the hosts line asks it";
    String fix = "add dns to the hosts line, as in 'hosts: files dns'";
    List<Edit> edits = HostsLineEdits.addLast(place, "dns");
    if (stopper.isPresent()) {
      edits = HostsLineEdits.deleteCriteria(stopper.get());
      blamed =
          stopper.get().criteria().stream()
              .map(NssCriterion::span)
              .reduce(stopper.get().span(), Span::through);
      why = Prose.quote(stopper.get()) + " ends every lookup before dns is reached";
      fix = "delete the brackets after " + Prose.quote(stopper.get().name());
    } else if (mistyped.isPresent()) {
      blamed = mistyped.get().span();
      edits = Words.replace(mistyped.get().name(), meantBy(mistyped.get().name()));
      why =
          "there is no source "
              + Prose.quote(mistyped.get().name())
              + StrayCharacters.in(blamed.text())
                  .map(stray -> " (it holds " + stray + ")")
                  .orElse("");
    } else if (line.ignoredTail().or(() -> line.syntaxError().map(Problem::span)).isPresent()) {
      why = "glibc stops reading the hosts line at a fault in its brackets";
      edits = List.of();
      fix = "put one pair of brackets after a source, as in [NOTFOUND=return UNAVAIL=continue]";
    } else if (reach.resolved().isPresent()) {
      why = "the hosts line leaves that to systemd-resolved, which is not running";
    }
    Draft draft =
        Diagnosis.error("programs that use glibc never ask DNS, because " + why)
            .at(place)
            .about("hosts")
            .citing(blamed, "dig and nslookup do not read this line")
            .explaining(LibcLookups.failures(place).map(SeenLookup::evidence).toList())
            .fix(Fix.of(fix).editing(edits));
    reach.resolved().ifPresent(stopped -> draft.restingOn(stopped).fix("start systemd-resolved"));
    return Optional.of(new DnsNeverAsked(draft, chain.sources()));
  }

  private static String meantBy(Word mistyped) {
    return Stream.of(StrayCharacters.without(mistyped.text()).strip().split("[\\s,]+"))
        .map(
            word ->
                word.matches("dsn|nds")
                    ? "dns"
                    : Prose.nearest(word, List.of("dns", "resolve", "files")).orElse(word))
        .collect(joining(" "));
  }

  /**
   * dig finds a public name at the one default server, no program finds anything, and nothing else
   * sets them apart.
   */
  private static Optional<DnsNeverAsked> suspect(Probes probes) {
    Place place = probes.place();
    boolean otherwiseAlike =
        place.kind() == Place.Kind.NODE
            && LibcLookups.at(place).allMatch(SeenLookup::isFailure)
            && probes.seen().noneMatch(seen -> seen.isDirect() && seen.isFailure())
            && probes
                .settings()
                .filter(
                    settings ->
                        settings.nameservers().size() != 1
                            || settings.ndots() > 1
                            || !settings.discards().isEmpty())
                .isEmpty()
            && Inode.at(place, FilePath.RESOLV_CONF)
                .filter(inode -> !inode.worldReadable())
                .isEmpty();
    return Shadowing.at(probes, Stream.empty())
        .filter(
            one ->
                otherwiseAlike
                    && one.orderUnknown()
                    && one.isShown()
                    && NameKinds.looksComplete(one.name())
                    && !one.isResolvedInSight()
                    && LibcLookups.failures(place)
                        .anyMatch(seen -> seen.domainName().equals(one.name())))
        .findFirst()
        .map(
            one ->
                new DnsNeverAsked(
                    one.support(
                            Diagnosis.warning(
                                    "DNS answers for "
                                        + one.name()
                                        + " and programs still do not find it, so the hosts line of"
                                        + " nsswitch.conf probably keeps them from asking")
                                .citing(one.symptoms()))
                        .about("hosts")
                        .toBeConfirmedBy(Need.file(FilePath.NSSWITCH_CONF))
                        .fix("make the hosts line reach dns, as in 'hosts: files dns'"),
                    List.of()));
  }
}
