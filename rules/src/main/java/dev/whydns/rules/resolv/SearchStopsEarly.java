package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.rules.edits.ResolvEdits;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.source.Located;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.symptom.SeenLookup.Result;
import dev.whydns.trace.Client;
import dev.whydns.trace.Outcome;
import dev.whydns.view.NameKinds;
import dev.whydns.view.PlaceView;
import dev.whydns.view.Sighting;
import dev.whydns.view.View;
import dev.whydns.view.cluster.ClusterView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An empty or failed answer under a search domain ends the search before the real name. */
public final class SearchStopsEarly extends Diagnosis {
  static final Rule RULE =
      HostTopics.EFFECTIVE_RESOLV_CONF
          .or(HostTopics.ANSWERS)
          .rule("resolv-search-stops-early", SearchStopsEarly::find);

  private static final Set<Result> STOP_MUSL =
      Set.of(Result.NO_DATA, Result.SERVFAIL, Result.REFUSED);

  private final DomainName stoppedAt;
  private final DomainName intended;

  private SearchStopsEarly(Stop stop) {
    super(mend(describe(stop), stop));
    this.stoppedAt = stop.at;
    this.intended = stop.intended;
  }

  /** Returns the candidate whose reply ends the search. */
  public DomainName stoppedAt() {
    return stoppedAt;
  }

  /** Returns the name that is never asked for. */
  public DomainName intended() {
    return intended;
  }

  private enum Cause {
    EMPTY_ANSWER,
    FAILURE,
    /** The reply is not shown, and an empty answer is the usual one. */
    UNSEEN
  }

  private record Stop(SearchWalk walk, DomainName at, DomainName intended, Cause cause) {}

  private static List<SearchStopsEarly> find(Context context) {
    List<SearchStopsEarly> found = new ArrayList<>();
    for (SearchWalk walk : SearchWalk.all(context)) {
      if (walk.seen().isEmpty() || walk.seenToFail()) {
        Optional<SearchWalk> musl = walk.ifMusl();
        shown(walk)
            .or(() -> musl.flatMap(SearchStopsEarly::shown))
            .or(() -> suspected(walk))
            .or(
                () ->
                    musl.filter(SearchStopsEarly::worksWithFinalDot)
                        .flatMap(SearchStopsEarly::suspected))
            .ifPresent(stop -> found.add(new SearchStopsEarly(stop)));
      }
    }
    return found;
  }

  private static Optional<Stop> shown(SearchWalk walk) {
    return shownByMessage(walk)
        .or(() -> isOpenForMusl(walk) ? shownByDig(walk) : shownByTrace(walk));
  }

  /** host and nslookup name the candidate whose SERVFAIL ended their search. */
  private static Optional<Stop> shownByMessage(SearchWalk walk) {
    Optional<DomainName> last =
        walk.seen()
            .filter(seen -> seen.result() == Result.SERVFAIL)
            .map(SeenLookup::answeredAs)
            .filter(walk.searched()::contains);
    return last.flatMap(
        at ->
            walk.after(at)
                .filter(later -> isCompleteAsTyped(walk, later))
                .findFirst()
                .map(later -> new Stop(walk, at, later, Cause.FAILURE)));
  }

  private static Optional<Stop> shownByTrace(SearchWalk walk) {
    PlaceView here = walk.here();
    List<DomainName> searched = walk.asked().stream().filter(walk.searched()::contains).toList();
    if (searched.isEmpty() || !walk.trace().outcome().isFailure()) {
      return Optional.empty();
    }
    DomainName last = searched.get(searched.size() - 1);
    boolean denied = walk.trace().outcome() == Outcome.DENIED;
    // A server that fails for every name is another fault.
    boolean replies = denied || !here.ask(View.OUTSIDE_NAME).outcome().isFailure();
    return walk.after(last)
        .filter(name -> !walk.asked().contains(name))
        .filter(
            name ->
                here.answer(name).isPresent()
                    || (replies
                        && isCompleteAsTyped(walk, name)
                        && !here.ask(name).outcome().isFailure()))
        .findFirst()
        .map(name -> new Stop(walk, last, name, denied ? Cause.EMPTY_ANSWER : Cause.FAILURE));
  }

  /** The trace ends at the first unknown reply, but dig may show a later one that stops musl. */
  private static Optional<Stop> shownByDig(SearchWalk walk) {
    for (DomainName name : walk.searched()) {
      for (SeenLookup seen : failuresAnywhere(walk, name)) {
        boolean forIpv6 = seen.type().equals(Optional.of(RecordType.AAAA));
        if (seen.isDirect() && STOP_MUSL.contains(seen.result()) && !forIpv6) {
          Cause cause = seen.result() == Result.NO_DATA ? Cause.EMPTY_ANSWER : Cause.FAILURE;
          return walk.after(name)
              .filter(
                  later -> walk.here().answer(later).isPresent() || isCompleteAsTyped(walk, later))
              .findFirst()
              .map(later -> new Stop(walk, name, later, cause));
        }
      }
    }
    return Optional.empty();
  }

  /** A name that DNS holds fails for musl, which first tries a domain outside the cluster. */
  private static Optional<Stop> suspected(SearchWalk walk) {
    if (!walk.seenToFail() || !isOpenForMusl(walk)) {
      return Optional.empty();
    }
    PlaceView here = walk.here();
    for (DomainName name : walk.searched()) {
      boolean inCluster = ClusterView.of(here.view()).names().isClusterName(name, here.place());
      if (!inCluster && !here.ask(name).outcome().isFailure()) {
        return walk.after(name)
            .filter(later -> here.answer(later).isPresent())
            .findFirst()
            .map(later -> new Stop(walk, name, later, Cause.UNSEEN));
      }
    }
    return Optional.empty();
  }

  /** Tells whether musl goes through the search list, and the trace does not show how that ends. */
  private static boolean isOpenForMusl(SearchWalk walk) {
    return !walk.trace().outcome().isKnown()
        && walk.trace().client().equals(Client.MUSL)
        && walk.name().labelCount() <= walk.settings().ndots();
  }

  private static boolean isCompleteAsTyped(SearchWalk walk, DomainName name) {
    return name.equals(walk.name()) && NameKinds.looksComplete(name);
  }

  private static boolean worksWithFinalDot(SearchWalk walk) {
    return walk.here()
        .seen()
        .filter(seen -> !seen.isFailure() && !seen.isDirect())
        .anyMatch(seen -> seen.name().equalsIgnoreCase(walk.name().absolute()));
  }

  private static List<SeenLookup> failuresAnywhere(SearchWalk walk, DomainName name) {
    return walk.here().view().sightings().stream()
        .map(Sighting::seen)
        .filter(seen -> seen.isFailure() && seen.domainName().equals(name))
        .toList();
  }

  private static Draft describe(Stop stop) {
    SearchWalk walk = stop.walk;
    String reply = stop.cause == Cause.FAILURE ? "fails" : "gets an empty answer";
    String message = "%s gives up on %s when %s %s instead of NXDOMAIN, and never asks for %s";
    Draft draft =
        Diagnosis.warning(
                message.formatted(
                    walk.trace().client(), walk.name(), stop.at, reply, stop.intended))
            .citing(
                walk.domainOf(stop.at).orElseThrow().span(), "the search ends under this domain")
            .citing(walk.here().ask(stop.at).lastEvidence());
    failuresAnywhere(walk, stop.at).forEach(seen -> draft.explaining(seen.evidence()));
    walk.here().answer(stop.intended).ifPresent(answer -> draft.citing(answer.evidence()));
    return walk.support(
        stop.cause == Cause.UNSEEN ? draft.toBeConfirmedBy(SearchWalk.dig(stop.at)) : draft);
  }

  private static Draft mend(Draft draft, Stop stop) {
    Located<DomainName> domain = stop.walk.domainOf(stop.at).orElseThrow();
    String drop =
        "take %s off the search list, or make its server answer NXDOMAIN for names that it lacks";
    return draft
        .fix(Fix.of(drop.formatted(domain)).editing(ResolvEdits.deleteValue(domain.span())))
        .fix(
            Fix.of("write the name in full with a final dot: " + stop.intended.absolute())
                .costing("each such name must be changed"));
  }
}
