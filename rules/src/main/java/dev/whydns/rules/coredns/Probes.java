package dev.whydns.rules.coredns;

import dev.whydns.coredns.log.LogEntry;
import dev.whydns.diagnosis.Context;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.coredns.CoreDnsServer;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import dev.whydns.view.Sighting;
import dev.whydns.view.View;
import dev.whydns.view.step.Arrival;
import dev.whydns.view.step.LeavesModel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lookups through which the rules look at a server. */
final class Probes {
  private static final int MOST_SEEN_NAMES = 200;

  private Probes() {}

  /** Returns the first server that has each Corefile, for faults that lie in that file alone. */
  static Stream<CoreDnsServer> eachCorefile(Context context) {
    return once(
        CoreDnsServer.distinct(context.snapshot()).stream(),
        server -> server.instance().corefile().source());
  }

  /**
   * Returns the traces of the names that the Corefile mentions, then of those that the input does.
   */
  static Stream<Trace> traces(Context context, CoreDnsServer server) {
    Stream<DomainName> seen =
        Stream.of(
                context.view().sightings().stream()
                    .filter(
                        sighting ->
                            reaches(sighting.trace(), server)
                                || sighting.trace().outcome() == Outcome.UNDECIDED)
                    .map(sighting -> nameOf(sighting.seen().name())),
                Logs.of(context, server, LogEntry.LoggedQuery.class).stream()
                    .map(LogEntry.LoggedQuery::name),
                Logs.of(context, server, LogEntry.NoNextPlugin.class).stream()
                    .map(LogEntry.NoNextPlugin::name))
            .flatMap(Function.identity())
            .distinct()
            .limit(MOST_SEEN_NAMES);
    return Stream.concat(server.probes(), seen.flatMap(name -> server.probe(name).stream()))
        .distinct()
        .map(context::trace);
  }

  static DomainName nameOf(String typed) {
    return IpAddress.parse(typed).map(IpAddress::reverseName).orElseGet(() -> DomainName.of(typed));
  }

  /** Tells whether a lookup arrives at a server or at one of its replicas. */
  static boolean reaches(Trace trace, CoreDnsServer server) {
    return trace
        .decisions(Arrival.class)
        .anyMatch(
            arrival -> arrival.server() instanceof CoreDnsServer other && isReplica(other, server));
  }

  static boolean isReplica(CoreDnsServer one, CoreDnsServer other) {
    return one.instance().corefile().source().equals(other.instance().corefile().source());
  }

  /**
   * Tells whether a lookup that was seen is put to a server: by its trace, or because it comes from
   * a pod whose way to the cluster's DNS the input does not show.
   */
  static boolean mayReach(Sighting sighting, CoreDnsServer server) {
    Trace trace = sighting.trace();
    boolean unshown =
        (trace.outcome() == Outcome.UNDECIDED
                || trace.steps(LeavesModel.class).findAny().isPresent())
            && trace.steps(Arrival.class).findAny().isEmpty();
    return reaches(trace, server)
        || (unshown
            && !sighting.seen().serverChosen()
            && sighting.place().kind() == Place.Kind.POD
            && server.place().kind() == Place.Kind.POD);
  }

  /** Returns the failed lookups that a server gets, and whose names pass a test when put to it. */
  static List<Evidence> failures(Context context, CoreDnsServer server, Predicate<Trace> affected) {
    return context.view().sightings().stream()
        .filter(sighting -> sighting.seen().isFailure() && mayReach(sighting, server))
        .filter(
            sighting ->
                (reaches(sighting.trace(), server)
                        && sighting.trace().outcome() != Outcome.UNDECIDED)
                    ? affected.test(sighting.trace())
                    : server
                        .probe(nameOf(sighting.seen().name()))
                        .map(context::trace)
                        .filter(affected)
                        .isPresent())
        .map(sighting -> sighting.seen().evidence())
        .toList();
  }

  /** Returns the failed queries of the log whose names pass a test when put to the server. */
  static List<Evidence> loggedFailures(
      Context context, CoreDnsServer server, Predicate<Trace> affected) {
    return Logs.evidence(
        context,
        server,
        LogEntry.LoggedQuery.class,
        query ->
            query.isFailure()
                && server
                    .probe(query.name())
                    .map(lookup -> context.trace(lookup.ofType(query.type())))
                    .filter(affected)
                    .isPresent());
  }

  /** Returns a name for a message: a made-up one is spoken of as the names that it stands for. */
  static String spoken(DomainName name) {
    if (name.equals(View.OUTSIDE_NAME)) {
      return "outside names";
    }
    return CoreDnsServer.isSample(name) && !name.parent().isRoot()
        ? "names in " + name.parent()
        : name.toString();
  }

  static <T> Stream<T> once(Stream<T> all, Function<T, Object> key) {
    return all
        .collect(
            Collectors.toMap(
                key, Function.identity(), (first, second) -> first, LinkedHashMap::new))
        .values()
        .stream();
  }
}
