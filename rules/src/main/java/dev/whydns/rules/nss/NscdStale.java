package dev.whydns.rules.nss;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Prose;
import dev.whydns.view.PlaceView;
import dev.whydns.view.Sighting;
import dev.whydns.view.programs.Intermediaries;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** nscd still gives programs what DNS said earlier. dig and its like do not ask nscd. */
public final class NscdStale extends Diagnosis {
  static final Rule RULE = HostTopics.ANSWERS.ruleAtEachPlace("nscd-stale-entry", NscdStale::find);

  private NscdStale(Draft draft) {
    super(draft.fix("empty the cache: nscd -i hosts"));
  }

  private static Optional<NscdStale> find(PlaceView here) {
    if (!Intermediaries.at(here).nscdMayCacheHosts()) {
      return Optional.empty();
    }
    for (Sighting cached : here.sightings().where(it -> isThroughLibc(it.seen()))) {
      Optional<SeenLookup> fresh =
          here.seen().filter(direct -> contradicts(direct, cached.seen(), here)).findFirst();
      // The hosts file, or a source that stops the lookup, would account for the difference.
      boolean sameWithout =
          Intermediaries.at(here)
              .pastNscd(cached.seen().name())
              .value()
              .filter(
                  past -> past.isEmpty() || !Collections.disjoint(past, cached.seen().addresses()))
              .isPresent();
      if (fresh.isPresent()
          && !sameWithout
          && !cached.trace().queries().isEmpty()
          && !cached.isPredictedToFail()) {
        return Optional.of(new NscdStale(describe(here, cached.seen(), fresh.get())));
      }
    }
    return Optional.empty();
  }

  private static boolean isThroughLibc(SeenLookup seen) {
    return seen.client().isEmpty()
        && seen.asksForAddress()
        && Set.of(SeenLookup.Result.ANSWERED, SeenLookup.Result.NOT_FOUND, SeenLookup.Result.FAILED)
            .contains(seen.result());
  }

  private static boolean contradicts(SeenLookup direct, SeenLookup cached, PlaceView here) {
    Optional<IpAddress> first = Located.values(here.nameservers()).stream().findFirst();
    return direct.isDirect()
        && !direct.isFailure()
        && direct.domainName().equals(cached.domainName())
        && (!direct.serverChosen() || direct.server().map(Endpoint::address).equals(first))
        && (cached.isFailure() || hasMoved(cached.addresses(), direct.addresses()));
  }

  /** Public names often have other addresses from one query to the next. */
  private static boolean hasMoved(List<IpAddress> before, List<IpAddress> now) {
    return now.size() == 1
        && now.get(0).isPrivate()
        && !before.contains(now.get(0))
        && before.stream().anyMatch(address -> address.isV6() == now.get(0).isV6());
  }

  private static Draft describe(PlaceView here, SeenLookup cached, SeenLookup fresh) {
    boolean denial = cached.isFailure();
    String kept =
        denial ? "that there is no " + cached.name() : "an old address of " + cached.name();
    Draft draft =
        Diagnosis.draft(
                denial ? Severity.ERROR : Severity.WARNING,
                "nscd remembers %s, though DNS now gives %s"
                    .formatted(kept, Prose.list(fresh.addresses())))
            .at(here.place())
            .about(cached.name());
    Optional<Word> lifetime = Intermediaries.at(here).nscdLifetime(denial);
    lifetime.ifPresent(
        seconds ->
            draft.citing(
                seconds.span(),
                "nscd keeps %s for up to %s seconds"
                    .formatted(denial ? "a denial" : "an answer", seconds)));
    return draft
        .restingOn(here.runs(Program.NSCD))
        .citing(List.of(fresh.evidence()))
        .explaining(cached.evidence())
        .restingOn(Intermediaries.at(here).pastNscd(cached.name()));
  }
}
