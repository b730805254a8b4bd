package dev.whydns.rules.coredns.release;

import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.coredns.log.LogEntry;
import dev.whydns.diagnosis.Context;
import dev.whydns.simulation.coredns.CoreDnsServer;
import dev.whydns.simulation.coredns.Verdict;
import dev.whydns.simulation.coredns.release.Fault;
import dev.whydns.simulation.coredns.release.LoggedRefusal;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Source;
import dev.whydns.source.Word;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds start-up faults in Corefiles and in logs, and weighs each against what was seen. */
final class Refusals {
  private final Context context;
  private final List<CoreDnsServer> servers;

  private Refusals(Context context) {
    Set<List<Object>> seen = new HashSet<>();
    this.context = context;
    this.servers =
        CoreDnsServer.distinct(context.snapshot()).stream()
            .filter(
                server ->
                    seen.add(
                        List.of(
                            source(server),
                            server.instance().release(),
                            server.instance().build())))
            .toList();
  }

  static Stream<Refusal> in(Context context) {
    Refusals refusals = new Refusals(context);
    return Stream.concat(
        refusals.servers.stream().flatMap(refusals::predicted),
        context
            .places()
            .flatMap(
                place ->
                    logged(place).flatMap(line -> refusals.unpredicted(place, line).stream())));
  }

  private Stream<Refusal> predicted(CoreDnsServer server) {
    List<Fault> faults = server.startUp().faults();
    if (faults.isEmpty()) {
      return Stream.empty();
    }
    List<Place> writers = context.places().filter(place -> mayLog(place, server)).toList();
    List<LoggedRefusal> lines = writers.stream().flatMap(Refusals::logged).toList();
    List<Evidence> failedLookups =
        context
            .view()
            .sightings()
            .failures(
                trace ->
                    trace
                        .decisions(Verdict.DoesNotStart.class)
                        .anyMatch(down -> source(down.server()).equals(source(server))));
    boolean seenRunning = lines.isEmpty() && isSeenRunning(server, writers);
    return faults.stream()
        .map(
            fault -> {
              List<Evidence> shown =
                  lines.stream()
                      .filter(line -> line.shows(fault))
                      .map(line -> line.line().evidence())
                      .toList();
              Fault weighed = shown.isEmpty() ? fault : fault.seen();
              return new Refusal(
                  server.place(),
                  Optional.of(server.instance()),
                  weighed,
                  weighed.isCertain()
                      ? Stream.concat(shown.stream(), failedLookups.stream()).toList()
                      : List.of(),
                  seenRunning && !weighed.isCertain());
            });
  }

  /** A log may refuse what the tables let pass, or come without its Corefile. */
  private Optional<Refusal> unpredicted(Place place, LoggedRefusal line) {
    List<CoreDnsServer> writers = servers.stream().filter(server -> mayLog(place, server)).toList();
    if (writers.stream()
        .flatMap(server -> server.startUp().faults().stream())
        .anyMatch(line::shows)) {
      return Optional.empty();
    }
    List<Evidence> symptoms = List.of(line.line().evidence());
    for (CoreDnsServer server : writers) {
      Optional<Word> word = line.wordIn(server.instance().corefile());
      if (word.isPresent()) {
        return line.asFault(word)
            .map(
                fault ->
                    new Refusal(
                        server.place(), Optional.of(server.instance()), fault, symptoms, false));
      }
    }
    // A whole Corefile that lacks the word is not the one that was refused.
    return writers.stream().anyMatch(server -> server.instance().corefile().wantedFiles().isEmpty())
        ? Optional.empty()
        : line.asFault(Optional.empty())
            .map(fault -> new Refusal(place, Optional.empty(), fault, symptoms, false));
  }

  private boolean isSeenRunning(CoreDnsServer server, List<Place> writers) {
    return writers.stream()
            .flatMap(place -> place.all(LogEntry.class).stream())
            .anyMatch(entry -> !(entry instanceof LogEntry.StartFailure))
        || context
            .view()
            .sightings()
            .anyWorks(
                trace ->
                    trace
                        .decisions(Verdict.BlockChosen.class)
                        .anyMatch(chosen -> source(chosen.server()).equals(source(server))));
  }

  private static Stream<LoggedRefusal> logged(Place place) {
    return place.all(LogEntry.StartFailure.class).stream()
        .flatMap(line -> LoggedRefusal.of(line).stream());
  }

  private static boolean mayLog(Place place, CoreDnsServer server) {
    List<CoreDnsInstance> own = place.all(CoreDnsInstance.class);
    return own.isEmpty()
        || own.stream().anyMatch(instance -> instance.corefile().source().equals(source(server)));
  }

  private static Source source(CoreDnsServer server) {
    return server.instance().corefile().source();
  }
}
