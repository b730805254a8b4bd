package dev.whydns.conformance.host;

import dev.whydns.conformance.RecordingServer.Received;
import dev.whydns.conformance.host.Behaviour.Verdict;
import dev.whydns.conformance.host.Scenario.Mode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Tells whether a prediction matches a real lookup, in all that the real client does the same every
 * time.
 */
record Comparison(Subject subject, Scenario scenario) {
  boolean agree(Behaviour real, Behaviour predicted) {
    boolean sameVerdict =
        real.verdict() == predicted.verdict()
            || ((real.verdict() == Verdict.UNANSWERED || errorsRace())
                && real.verdict() != Verdict.ANSWERED
                && predicted.verdict() != Verdict.ANSWERED);
    return sameVerdict
        && real.answers().equals(predicted.answers())
        && comparable(real.queries()).equals(comparable(predicted.queries()));
  }

  /** The queries in order, as one group for each name tried. */
  private List<List<Received>> comparable(List<Received> queries) {
    List<List<Received>> groups = new ArrayList<>();
    String last = "";
    // Where servers are asked at once, order is known only at each server.
    Stream<Received> ordered =
        asksServersAtOnce()
            ? queries.stream().sorted(Comparator.comparing(Received::server))
            : queries.stream();
    for (Received query : ordered.toList()) {
      String name = query.name().toLowerCase(Locale.ROOT).replace("\r", "\\013");
      if (isRecorded(query)) {
        if (groups.isEmpty() || (!name.equals(last) && !followsAlias(query))) {
          groups.add(new ArrayList<>());
          last = name;
        }
        groups
            .get(groups.size() - 1)
            .add(
                new Received(
                    scenario.rotates() && subject != Subject.MUSL ? "any" : query.server(),
                    name,
                    query.type()));
      }
    }
    return groups.stream().map(this::settled).toList();
  }

  private boolean asksServersAtOnce() {
    return subject == Subject.MUSL || scenario.link().isPresent();
  }

  /** resolved follows an alias for one family while the other's query is still under way. */
  private boolean followsAlias(Received query) {
    return subject.isResolved() && query.name().toLowerCase(Locale.ROOT).endsWith(".target.test.");
  }

  /** A query to a closed port reaches no recorder. */
  private boolean isRecorded(Received query) {
    return scenario.servers().stream()
        .anyMatch(
            server -> server.address().equals(query.server()) && server.mode() != Mode.CLOSED);
  }

  /** Puts in a fixed order the queries for one name that the client sends concurrently. */
  private List<Received> settled(List<Received> group) {
    Stream<Received> byType = group.stream().sorted(Comparator.comparing(Received::type));
    return switch (subject) {
      case GO, GO_WITHOUT_CGO, NETTY, C_ARES -> byType.toList();
      case RESOLVED, LATER_RESOLVED ->
          (asksServersAtOnce() ? byType.sorted(Comparator.comparing(Received::server)) : byType)
              .toList();
      case MUSL ->
          (resendsRace() ? byType.distinct() : byType)
              .sorted(Comparator.comparing(Received::server))
              .toList();
      default -> group;
    };
  }

  /** If A and AAAA end in different errors, which of them Go reports depends on their timing. */
  private boolean errorsRace() {
    return (subject == Subject.GO || subject == Subject.GO_WITHOUT_CGO)
        && scenario.servers().stream()
            .flatMap(server -> server.faults().stream())
            .anyMatch(Scenario.Fault::onlyAaaa);
  }

  /** musl resends after SERVFAIL, as often as that reply arrives before a better one. */
  private boolean resendsRace() {
    return scenario.servers().size() > 1
        && scenario.servers().stream()
            .anyMatch(
                server ->
                    server.mode() == Mode.SERVFAIL
                        || server.faults().stream()
                            .anyMatch(fault -> fault.effect() == Scenario.Effect.SERVFAIL));
  }
}
