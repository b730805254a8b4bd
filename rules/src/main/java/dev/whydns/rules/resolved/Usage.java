package dev.whydns.rules.resolved;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.machine.Memo;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.resolved.StubListener;
import dev.whydns.resolved.state.ResolvConfMode;
import dev.whydns.simulation.Layers;
import dev.whydns.simulation.Planner;
import dev.whydns.simulation.resolved.ResolvedHost;
import dev.whydns.simulation.resolved.ResolvedLayer;
import dev.whydns.simulation.resolved.Route;
import dev.whydns.snapshot.Place;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import dev.whydns.view.Sighting;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A systemd-resolved that is not known to be stopped, and the lookups in the input that went
 * through it.
 */
record Usage(Context context, ResolvedHost host, List<Attempt> attempts) {
  private static final Memo<List<Usage>> ALL = new Memo<>();

  /** A lookup that was seen, and how resolved routes each name that it tried. */
  record Attempt(Sighting sighting, List<Route> routes) {
    SeenLookup seen() {
      return sighting.seen();
    }

    boolean failed() {
      return seen().isFailure();
    }
  }

  static Stream<Usage> all(Context context) {
    return ALL.during(context, () -> gather(context).toList()).stream();
  }

  private static Stream<Usage> gather(Context context) {
    return context
        .places()
        .filter(ResolvedLayer::mayRunAt)
        .map(ResolvedHost::at)
        .filter(host -> host.running().is(true))
        .map(
            host ->
                new Usage(
                    context,
                    host,
                    context.view().sightings().stream()
                        .flatMap(sighting -> attempt(context, host, sighting).stream())
                        .toList()));
  }

  private static Optional<Attempt> attempt(Context context, ResolvedHost host, Sighting sighting) {
    SeenLookup seen = sighting.seen();
    List<Route> routes =
        sighting
            .trace()
            .decisions(Route.class)
            .filter(route -> route.place().equals(host.place()))
            .distinct()
            .toList();
    // A thin paste lacks resolv.conf, so the trace ends before it gets here.
    boolean thin =
        sighting.place().equals(host.place())
            && !seen.serverChosen()
            && IpAddress.parse(seen.name()).isEmpty()
            && sighting.trace().outcome() == Outcome.UNDECIDED
            && Layers.resolvConf(context.snapshot(), host.place()).isUnknown()
            && seen.server()
                .map(StubListener.STUB::equals)
                .orElse(
                    isSeenAsDefault(host.place())
                        || (host.running().isKnown() && !host.isIn(ResolvConfMode.FOREIGN)));
    if (routes.isEmpty() && thin) {
      routes =
          List.of(
              Route.of(
                  host, seen.domainName(), seen.type().orElse(RecordType.A), Route.Entry.STUB));
    }
    return routes.isEmpty() ? Optional.empty() : Optional.of(new Attempt(sighting, routes));
  }

  private static boolean isSeenAsDefault(Place place) {
    return place.all(SeenLookup.class).stream()
        .anyMatch(
            seen -> !seen.serverChosen() && seen.server().equals(Optional.of(StubListener.STUB)));
  }

  Place place() {
    return host.place();
  }

  /** Tells whether programs depend on it for ordinary names. */
  boolean servesPrograms() {
    Trace trace = context.trace(Planner.outsideName(place()));
    return trace.decisions(Route.class).anyMatch(route -> route.place().equals(place()))
        || host.isIn(ResolvConfMode.UPLINK)
        || !attempts.isEmpty()
        || (host.running().isKnown() && host.mode().isEmpty());
  }

  Route route(DomainName name) {
    return Route.of(host, name, RecordType.A, Route.Entry.STUB);
  }

  Stream<Attempt> failures(Predicate<Route> which) {
    return attempts.stream()
        .filter(attempt -> attempt.failed() && attempt.routes().stream().anyMatch(which));
  }

  /** Tells whether a lookup was seen to work whose last name was routed so. */
  boolean anyWorks(Predicate<Route> which) {
    return attempts.stream()
        .anyMatch(attempt -> !attempt.failed() && attempt.routes().stream().allMatch(which));
  }

  /** Returns the lookups in which a server other than resolved was asked directly, and answered. */
  Stream<SeenLookup> answeredDirectly() {
    return context.view().at(place()).sightings().stream()
        .filter(
            sighting ->
                attempts.stream().noneMatch(attempt -> attempt.seen().equals(sighting.seen())))
        .map(Sighting::seen)
        .filter(
            seen ->
                seen.isDirect()
                    && !seen.isFailure()
                    && seen.server()
                        .filter(server -> !server.equals(StubListener.STUB))
                        .isPresent());
  }

  Trace ask(DomainName name, Endpoint server) {
    return context.trace(ResolvedLayer.probe(place(), name, server));
  }

  /** Adds the place, the symptoms, and what it takes to be sure of the links. */
  Diagnosis.Draft support(Diagnosis.Draft draft, List<Attempt> failures) {
    failures.forEach(
        failure ->
            draft.explaining(failure.seen().evidence()).breaking(failure.sighting().trace()));
    return draft.at(place()).assuming(host.running().assumptions());
  }
}
