package dev.whydns.change;

import dev.whydns.machine.DeclaredUpstream;
import dev.whydns.simulation.simulator.Simulator;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Trace;
import dev.whydns.zone.ZoneFile;
import java.util.List;
import java.util.Optional;

/**
 * What the servers outside the model are taken to do. A trace ends at the first of them, so the
 * rest of a search list or a list of servers shows only if they deny the name, or do not reply.
 */
enum Outside {
  UNKNOWN(""),
  DENIES("if outside servers deny the name"),
  SILENT("if outside servers do not reply");

  private static final ZoneFile NO_RECORDS =
      new ZoneFile(Source.of("an empty zone", ""), List.of());

  /** Each round finds the servers that are asked when those found so far have failed. */
  private static final int MOST_ROUNDS = 6;

  private final String condition;

  Outside(String condition) {
    this.condition = condition;
  }

  Optional<String> condition() {
    return this == UNKNOWN ? Optional.empty() : Optional.of(condition);
  }

  Trace trace(Snapshot snapshot, Lookup lookup) {
    Snapshot world = snapshot;
    Trace trace = new Simulator(world).trace(lookup);
    for (int round = 0;
        this != UNKNOWN && round < MOST_ROUNDS && !trace.upstreamQueries().isEmpty();
        round++) {
      Optional<ZoneFile> zone = this == DENIES ? Optional.of(NO_RECORDS) : Optional.empty();
      world =
          Snapshots.supposing(
              world,
              trace.upstreamQueries().stream()
                  .map(query -> new DeclaredUpstream(query.server().address(), zone))
                  .distinct()
                  .toList());
      trace = new Simulator(world).trace(lookup);
    }
    return trace;
  }
}
