package dev.whydns.change;

import dev.whydns.net.Endpoint;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Span;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.symptom.Symptom;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Drops the symptoms that an edit puts out of date, and keeps what they show of outside servers.
 */
final class StaleSymptoms {
  /** Names a symptom in a way that outlives an edit, which moves its span. */
  private record Name(String place, String line, String description) {
    Name(Place place, Symptom symptom) {
      this(place.name(), symptom.span().text(), symptom.describe());
    }
  }

  private final Set<Name> stale = new HashSet<>();
  private final Map<Name, Endpoint> stillTrueOf = new HashMap<>();
  private final List<Lookup> reroutedFailures = new ArrayList<>();

  /**
   * A lookup is out of date if it now goes another way. Any other symptom is, if the fault that the
   * edit cures accounts for it.
   */
  StaleSymptoms(Snapshot before, Snapshot after, Set<Span> explained) {
    Snapshots.pairs(before, after).forEach(pair -> weigh(pair, explained));
  }

  private void weigh(Snapshots.Pair pair, Set<Span> explained) {
    Snapshots.Pair blind =
        new Snapshots.Pair(Snapshots.blind(pair.before()), Snapshots.blind(pair.after()));
    for (Place place : pair.before().places()) {
      for (Symptom symptom : place.all(Symptom.class)) {
        if (symptom instanceof SeenLookup seen) {
          weigh(blind, place, seen, explained.contains(seen.span()));
        } else if (explained.contains(symptom.span())) {
          stale.add(new Name(place, symptom));
        }
      }
    }
  }

  /** Returns the lookups that the fault was seen to break, and that now go another way. */
  List<Lookup> reroutedFailures() {
    return reroutedFailures;
  }

  Snapshot dropFrom(Snapshot snapshot) {
    return stale.isEmpty() ? snapshot : Snapshots.revised(snapshot, this::revise);
  }

  private void weigh(Snapshots.Pair blind, Place place, SeenLookup seen, boolean explained) {
    Lookup lookup = seen.asLookup(place);
    if (!isRerouted(blind, lookup)) {
      return;
    }
    Name name = new Name(place, seen);
    stale.add(name);
    if (explained) {
      reroutedFailures.add(lookup);
    }
    if (seen.isDirect() && !seen.isFailure()) {
      seen.server()
          .or(
              () ->
                  Outside.UNKNOWN.trace(blind.before(), lookup).queries().stream()
                      .map(Query::server)
                      .findFirst())
          .filter(
              server ->
                  !isRerouted(blind, Lookup.of(seen.name()).from(place).by(Client.DIG).at(server)))
          .ifPresent(server -> stillTrueOf.put(name, server));
    }
  }

  private static boolean isRerouted(Snapshots.Pair pair, Lookup lookup) {
    Snapshot before = pair.before();
    Snapshot after = pair.after();
    return lookup.place().flatMap(after::place).isEmpty()
        || Stream.of(Outside.values())
            .anyMatch(
                outside ->
                    !TraceGist.of(outside.trace(before, lookup))
                        .equals(TraceGist.of(outside.trace(after, lookup))));
  }

  private Optional<Observation> revise(Place place, Observation observation) {
    if (!(observation instanceof Symptom symptom) || !stale.contains(new Name(place, symptom))) {
      return Optional.of(observation);
    }
    return symptom instanceof SeenLookup seen
        ? Optional.ofNullable(stillTrueOf.get(new Name(place, seen))).map(seen::aimedAt)
        : Optional.empty();
  }
}
