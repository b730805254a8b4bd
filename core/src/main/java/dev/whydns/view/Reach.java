package dev.whydns.view;

import static java.util.stream.Collectors.toSet;

import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.text.Printable;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Query;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import dev.whydns.view.model.EffectiveModel;
import dev.whydns.view.step.LeavesModel;
import dev.whydns.view.step.Undecided;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Where the names of a zone can go, from any place and by any way: later nameservers, rotation,
 * parallel queries and the fail-over of forwarders all count.
 */
public final class Reach {
  private final Map<List<?>, Exit> exits = new LinkedHashMap<>();
  private final Set<Need> gaps = new LinkedHashSet<>();

  Reach(EffectiveModel model, Set<Lookup> lookups) {
    for (Lookup lookup : lookups) {
      model.everyWay(lookup).forEach(this::add);
    }
  }

  /** Returns one exit for each server and each line that names it. */
  public List<Exit> exits() {
    return List.copyOf(exits.values());
  }

  /** Returns the inputs without which some way cannot be followed to its end. */
  public List<Need> gaps() {
    return List.copyOf(gaps);
  }

  /** The planned lookups have a name for each domain that some server treats apart. */
  private static Set<DomainName> names(View view, DomainName zone) {
    Set<DomainName> names = new LinkedHashSet<>(List.of(SampleNames.under(zone)));
    view.plannedTraces().forEach(planned -> names.add(DomainName.of(planned.lookup().name())));
    names.removeIf(name -> !name.isIn(zone));
    return names;
  }

  /** Asks for each name from wherever a planned lookup starts. */
  static Set<Lookup> lookups(View view, DomainName zone) {
    Set<DomainName> names = names(view, zone);
    Set<Lookup> seen =
        view.sightings().stream().map(sighting -> sighting.trace().lookup()).collect(toSet());
    Set<Lookup> lookups = new LinkedHashSet<>();
    for (Trace planned : view.plannedTraces()) {
      // A server that somebody once named by hand is no part of the configuration.
      Optional<Endpoint> server =
          planned.lookup().server().filter(named -> !seen.contains(planned.lookup()));
      for (DomainName name : names) {
        Lookup lookup = Lookup.of(name.absolute()).from(planned.origin());
        if (server.isPresent()) {
          lookups.add(lookup.by(Client.DIG).at(server.get()));
        } else {
          lookups.addAll(byAnyProgram(lookup));
        }
      }
    }
    return lookups;
  }

  static Set<Lookup> lookups(View view, DomainName zone, List<Place> origins) {
    Set<Lookup> lookups = new LinkedHashSet<>();
    for (DomainName name : names(view, zone)) {
      origins.forEach(
          place -> lookups.addAll(byAnyProgram(Lookup.of(name.absolute()).from(place))));
    }
    return lookups;
  }

  /** The hosts line may keep the C library from resolv.conf, but not every program. */
  private static List<Lookup> byAnyProgram(Lookup lookup) {
    return List.of(lookup, lookup.by(Client.DIG));
  }

  private void add(Trace trace) {
    gaps.addAll(trace.needs());
    Deque<Step> sending = new ArrayDeque<>();
    for (Step step : trace.steps()) {
      sending.removeIf(query -> query.depth() >= step.depth());
      if (step.decision() instanceof Query) {
        sending.push(step);
      } else if (step.decision() instanceof LeavesModel left && !sending.isEmpty()) {
        add(new Exit(left.query(), sending.element(), trace));
      } else if (step.decision() instanceof Undecided stop && stop.need().isEmpty()) {
        gaps.add(new Need("whydns explain " + Printable.shellWord(trace.lookup().name())));
      }
    }
  }

  private void add(Exit exit) {
    if (exit.server().address().isSelf()) {
      gaps.add(new Need("the configuration of the server at " + exit.server()));
      return;
    }
    Object line = exit.evidence().isEmpty() ? exit.sender() : exit.evidence().get(0).span();
    exits.putIfAbsent(List.of(exit.server(), line), exit);
  }
}
