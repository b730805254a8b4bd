package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.machine.Libc;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.rules.edits.ResolvEdits;
import dev.whydns.simulation.host.Probes;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.text.Printable;
import dev.whydns.text.Prose;
import dev.whydns.trace.Client;
import dev.whydns.trace.Outcome;
import dev.whydns.view.NameKinds;
import dev.whydns.view.step.SearchSkipped;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * {@code resolv-ndots-disables-search}: a client never tries the search list for a name that needs
 * it.
 */
public final class NdotsDisablesSearch extends Diagnosis {
  static final Rule RULE = Rule.of("resolv-ndots-disables-search", NdotsDisablesSearch::check);

  private static final IpAddress DOCKER = IpAddress.of("127.0.0.11");

  private final int ndots;

  private NdotsDisablesSearch(Draft draft, int ndots) {
    super(draft);
    this.ndots = ndots;
  }

  /** Returns the number of dots from which a name is tried only as it stands. */
  public int ndots() {
    return ndots;
  }

  private static Stream<NdotsDisablesSearch> check(Context context) {
    List<NdotsDisablesSearch> seen =
        SearchWalk.all(context)
            .filter(SearchWalk::seenToFail)
            .flatMap(
                walk ->
                    failed(walk)
                        .or(() -> walk.ifMusl().flatMap(NdotsDisablesSearch::failed))
                        .stream())
            .toList();
    Stream<NdotsDisablesSearch> foreseen =
        Probes.everywhere(context)
            .filter(
                probes ->
                    seen.stream()
                        .noneMatch(found -> found.place().equals(Optional.of(probes.place()))))
            .flatMap(
                probes ->
                    probes
                        .settings()
                        .flatMap(settings -> neverSearches(probes, settings))
                        .stream());
    return Stream.concat(seen.stream(), foreseen);
  }

  private static Optional<NdotsDisablesSearch> failed(SearchWalk walk) {
    Client client = walk.trace().client();
    if (walk.trace().steps(SearchSkipped.class).findAny().isEmpty()
        || walk.trace().outcome() == Outcome.ANSWERED) {
      return Optional.empty();
    }
    Optional<Probes.Answer> answer =
        walk.searchCandidates().flatMap(name -> walk.probes().answer(name).stream()).findFirst();
    boolean sure = client.equals(Client.NETTY) || walk.probes().libc().musl();
    return answer
        .map(Probes.Answer::name)
        .or(
            () ->
                walk.searchCandidates()
                    .filter(
                        name ->
                            sure
                                && !NameKinds.looksComplete(walk.name())
                                && !walk.probes().ask(name).outcome().isFailure())
                    .findFirst())
        .map(
            full -> {
              int ndots = walk.settings().ndots();
              Draft draft =
                  Diagnosis.warning(
                      "with ndots:"
                          + ndots
                          + ", "
                          + (client.equals(Client.NETTY) ? "Netty" : "musl")
                          + " asks for "
                          + walk.name()
                          + " only as it stands, and never for "
                          + full);
              walk.settings()
                  .optionSpan("ndots")
                  .ifPresent(
                      option ->
                          draft.citing(option, "a name with this many dots skips the search list"));
              draft.citing(walk.domainOf(full).orElseThrow().span(), "this domain is not tried");
              answer.ifPresent(known -> draft.citing(known.evidence()));
              if (answer.isEmpty() && walk.name().labelCount() > 1) {
                draft.toBeConfirmedBy(new Need("dig -q " + Printable.shellWord(full.absolute())));
              }
              return new NdotsDisablesSearch(
                  walk.support(draft)
                      .fix(raise(walk.probes().place(), walk.settings(), walk.name().labelCount()))
                      .fix("write the name in full: " + full),
                  ndots);
            });
  }

  private static Optional<NdotsDisablesSearch> neverSearches(
      Probes probes, ResolverSettings settings) {
    List<DomainName> domains =
        Located.values(settings.search()).stream().filter(domain -> !domain.isRoot()).toList();
    return settings
        .optionSpan("ndots")
        .filter(option -> probes.libc().musl() && settings.ndots() == 0 && !domains.isEmpty())
        .map(
            option -> {
              // Docker writes this into every container of a user-defined network, whether or not
              // short names are in use.
              Draft draft =
                  Diagnosis.draft(
                          isDockers(settings) ? Severity.INFO : Severity.WARNING,
                          "with ndots:0, musl never tries short names under " + Prose.list(domains))
                      .at(probes.place())
                      .citing(option, "every name has at least this many dots")
                      .restingOn(Libc.of(probes.place()));
              return new NdotsDisablesSearch(draft.fix(raise(probes.place(), settings, 1)), 0);
            });
  }

  private static Fix raise(Place place, ResolverSettings settings, int ndots) {
    return isDockers(settings)
        ? Fix.of("start the container with --dns-option ndots:" + ndots)
        : Fix.of("set options ndots:" + ndots)
            .editing(ResolvEdits.setNdots(place, settings, ndots));
  }

  private static boolean isDockers(ResolverSettings settings) {
    return Located.values(settings.nameservers()).contains(DOCKER);
  }
}
