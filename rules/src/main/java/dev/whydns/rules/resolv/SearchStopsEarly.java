package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.rules.edits.ResolvEdits;
import dev.whydns.simulation.host.Probes;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Located;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Printable;
import dev.whydns.trace.Client;
import dev.whydns.trace.Outcome;
import dev.whydns.view.NameKinds;
import dev.whydns.view.View;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/**
 * {@code resolv-search-stops-early}: an empty or failed answer under a search domain ends the
 * search before the real name.
 */
public final class SearchStopsEarly extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "resolv-search-stops-early",
          context ->
              SearchWalk.all(context)
                  .filter(walk -> !walk.seenToWork())
                  .flatMap(
                      walk ->
                          stopped(walk)
                              .or(() -> walk.ifMusl().flatMap(SearchStopsEarly::stopped))
                              .or(() -> suspected(walk))
                              .or(
                                  () ->
                                      walk.ifMusl()
                                          .filter(SearchStopsEarly::worksWithFinalDot)
                                          .flatMap(SearchStopsEarly::suspected))
                              .stream()));

  private final DomainName stoppedAt;
  private final DomainName intended;

  private SearchStopsEarly(Draft draft, DomainName stoppedAt, DomainName intended) {
    super(draft);
    this.stoppedAt = stoppedAt;
    this.intended = intended;
  }

  /** Returns the candidate whose reply ends the search. */
  public DomainName stoppedAt() {
    return stoppedAt;
  }

  /** Returns the name that is never asked for. */
  public DomainName intended() {
    return intended;
  }

  private static Optional<SearchStopsEarly> stopped(SearchWalk walk) {
    Probes probes = walk.probes();
    List<DomainName> asked = walk.asked();
    Optional<DomainName> last =
        asked.stream()
            .filter(name -> walk.domainOf(name).isPresent())
            .reduce((earlier, later) -> later);
    if (last.isEmpty() || !walk.trace().outcome().isFailure()) {
      return unseenStop(walk);
    }
    // A server that fails for every name is another fault.
    boolean replies =
        walk.trace().outcome() == Outcome.DENIED
            || !probes.ask(View.OUTSIDE_NAME).outcome().isFailure();
    return walk.after(last.get())
        .filter(name -> !asked.contains(name))
        .filter(
            name ->
                probes.answer(name).isPresent()
                    || (replies
                        && name.equals(walk.name())
                        && NameKinds.looksComplete(name)
                        && !probes.ask(name).outcome().isFailure()))
        .findFirst()
        .map(
            intended ->
                describe(
                    walk,
                    last.get(),
                    intended,
                    walk.trace().outcome() == Outcome.DENIED,
                    Optional.empty()));
  }

  /**
   * The trace ends at the first reply that is not shown, but a later reply that is shown may be the
   * one that stops musl.
   */
  private static Optional<SearchStopsEarly> unseenStop(SearchWalk walk) {
    return walk.searchCandidates()
        .filter(name -> isOpenForMusl(walk))
        .flatMap(
            name ->
                walk.probes()
                    .context()
                    .places()
                    .flatMap(place -> place.all(SeenLookup.class).stream())
                    .filter(
                        seen ->
                            seen.isDirect()
                                && seen.domainName().equals(name)
                                && EnumSet.of(
                                        SeenLookup.Result.NO_DATA,
                                        SeenLookup.Result.SERVFAIL,
                                        SeenLookup.Result.REFUSED)
                                    .contains(seen.result())
                                && !seen.type().equals(Optional.of(RecordType.AAAA)))
                    .flatMap(
                        seen ->
                            intended(walk, name)
                                .map(
                                    real ->
                                        describe(
                                            walk,
                                            name,
                                            real,
                                            seen.result() == SeenLookup.Result.NO_DATA,
                                            Optional.empty()))
                                .stream()))
        .findFirst();
  }

  /** A name that DNS holds fails for musl, which tries an outside search domain first. */
  private static Optional<SearchStopsEarly> suspected(SearchWalk walk) {
    return walk.searchCandidates()
        .filter(
            name ->
                walk.seenToFail()
                    && isOpenForMusl(walk)
                    && !name.toString().endsWith("cluster.local")
                    && !walk.probes().ask(name).outcome().isFailure())
        .findFirst()
        .flatMap(
            name ->
                walk.after(name)
                    .filter(later -> walk.probes().answer(later).isPresent())
                    .findFirst()
                    .map(
                        real ->
                            describe(
                                walk,
                                name,
                                real,
                                true,
                                Optional.of(
                                    new Need("dig -q " + Printable.shellWord(name.absolute()))))));
  }

  private static boolean isOpenForMusl(SearchWalk walk) {
    boolean open =
        walk.trace().outcome() == Outcome.ASKS_UPSTREAM
            || walk.trace().outcome() == Outcome.UNDECIDED;
    return open
        && walk.trace().client().equals(Client.MUSL)
        && walk.name().labelCount() <= walk.settings().ndots();
  }

  private static Optional<DomainName> intended(SearchWalk walk, DomainName stop) {
    return walk.after(stop)
        .filter(
            name ->
                walk.probes().answer(name).isPresent()
                    || (name.equals(walk.name()) && NameKinds.looksComplete(name)))
        .findFirst();
  }

  private static SearchStopsEarly describe(
      SearchWalk walk, DomainName stop, DomainName intended, boolean empty, Optional<Need> doubt) {
    Located<DomainName> domain = walk.domainOf(stop).orElseThrow();
    Draft draft =
        Diagnosis.warning(
                walk.trace().client()
                    + " gives up on "
                    + walk.name()
                    + " when "
                    + stop
                    + (empty ? " gets an empty answer" : " fails")
                    + " instead of NXDOMAIN, and never asks for "
                    + intended)
            .citing(domain.span(), "the search ends under this domain")
            .citing(Probes.lastEvidence(walk.probes().ask(stop)));
    walk.probes()
        .context()
        .places()
        .flatMap(place -> place.all(SeenLookup.class).stream())
        .filter(seen -> seen.isFailure() && seen.domainName().equals(stop))
        .forEach(seen -> draft.explaining(seen.evidence()));
    walk.probes().answer(intended).ifPresent(answer -> draft.citing(answer.evidence()));
    doubt.ifPresent(draft::toBeConfirmedBy);
    walk.support(draft)
        .fix(
            Fix.of(
                    "take "
                        + domain
                        + " off the search list, or make its server answer NXDOMAIN for names that"
                        + " it lacks")
                .editing(ResolvEdits.deleteValue(domain.span())))
        .fix(
            Fix.of("write the name in full with a final dot: " + intended.absolute())
                .costing("each such name must be changed"));
    return new SearchStopsEarly(draft, stop, intended);
  }

  private static boolean worksWithFinalDot(SearchWalk walk) {
    return walk.probes()
        .seen()
        .anyMatch(
            seen ->
                !seen.isFailure()
                    && !seen.isDirect()
                    && seen.name().equalsIgnoreCase(walk.name().absolute()));
  }
}
