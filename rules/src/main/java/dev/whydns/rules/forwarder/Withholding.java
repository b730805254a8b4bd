package dev.whydns.rules.forwarder;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.symptom.SeenLookup.Result;
import dev.whydns.symptom.ServerComplaint;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import dev.whydns.view.Sighting;
import dev.whydns.view.View;
import dev.whydns.view.server.Server;
import dev.whydns.view.step.Withheld;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One setting of a server, and the lookups that it keeps from their answers.
 *
 * @param lines the setting, then what else the step cites
 * @param seen those of the lookups that the input shows
 */
record Withholding(Withheld step, List<Evidence> lines, List<Trace> traces, List<Sighting> seen) {
  private static final Set<Result> DENIALS = Set.of(Result.NXDOMAIN, Result.NO_DATA);

  /** Returns the withholdings for some causes, but for those that a working lookup refutes. */
  static Stream<Withholding> in(View view, Withheld.Cause... causes) {
    Map<List<Object>, Withholding> bySetting = new LinkedHashMap<>();
    for (Trace trace : view.plannedTraces()) {
      for (Step step : trace.steps(Withheld.class).toList()) {
        Withheld withheld = (Withheld) step.decision();
        if (List.of(causes).contains(withheld.cause()) && !isDetour(withheld, trace)) {
          List<Object> key =
              List.of(withheld.server(), step.evidence().get(0).span(), withheld.isCertain());
          bySetting
              .computeIfAbsent(
                  key,
                  unused ->
                      new Withholding(
                          withheld, step.evidence(), new ArrayList<>(), new ArrayList<>()))
              .add(trace, view);
        }
      }
    }
    return bySetting.values().stream()
        .filter(it -> it.seen.stream().allMatch(one -> one.seen().isFailure()));
  }

  /** A search list makes up names that are meant to be denied. */
  private static boolean isDetour(Withheld step, Trace trace) {
    String typed = trace.lookup().name();
    DomainName asked =
        IpAddress.parse(typed).map(IpAddress::reverseName).orElse(DomainName.of(typed));
    return step.cause().equals(Withheld.Cause.LOCAL_ZONE)
        && (!step.name().equals(asked) || asked.labelCount() == 1);
  }

  private void add(Trace trace, View view) {
    if (!traces.contains(trace)) {
      traces.add(trace);
      view.sightings().stream()
          .filter(it -> it.trace().lookup().equals(trace.lookup()))
          .forEach(seen::add);
    }
  }

  Server server() {
    return step.server();
  }

  Span setting() {
    return lines.get(0).span();
  }

  /** Returns the lookups that are seen to fail as their traces say. */
  List<Sighting> failures() {
    boolean denies =
        Set.of(Withheld.Cause.LOCAL_ZONE, Withheld.Cause.SHADOWED, Withheld.Cause.FILTER)
            .contains(step.cause());
    return seen.stream()
        .filter(it -> it.failedAsTraced() && (denies || !DENIALS.contains(it.seen().result())))
        .toList();
  }

  boolean isSeenAs(Result result) {
    return failures().stream().anyMatch(it -> it.seen().result() == result);
  }

  /** Tells whether a lookup is seen to fail by it, or any lookup is predicted to. */
  boolean breaksAnyLookup() {
    return !failures().isEmpty()
        || (seen.isEmpty() && traces.stream().anyMatch(it -> it.outcome().isFailure()));
  }

  /** As {@link #breaksAnyLookup}, without the lookups that whydns aims at the server itself. */
  boolean breaksItsClients() {
    return !failures().isEmpty()
        || (seen.isEmpty()
            && traces.stream()
                .anyMatch(it -> it.lookup().server().isEmpty() && it.outcome().isFailure()));
  }

  /**
   * Returns the domain that a fix should exempt: the one with servers of its own, or the name's.
   */
  DomainName domain() {
    DomainName name = step.name();
    return server().forwards().stream()
        .flatMap(way -> way.zones().stream())
        .filter(zone -> !zone.isRoot() && name.isIn(zone))
        .max(Comparator.comparing(DomainName::labelCount))
        .orElse(name.labelCount() > 2 ? name.parent() : name);
  }

  /** Returns the server's own words for the failures. */
  List<Evidence> logged() {
    List<Sighting> failures = failures();
    return server().place().all(ServerComplaint.class).stream()
        .filter(complaint -> failures.stream().anyMatch(it -> complaint.accountsFor(it.seen())))
        .map(ServerComplaint::evidence)
        .toList();
  }

  /** Starts the diagnosis, with the server's own word for it if its log is shown. */
  Diagnosis.Draft draft() {
    List<Sighting> failures = failures();
    List<Evidence> logged = logged();
    Diagnosis.Draft draft = Diagnosis.error(step.describe()).at(server().place()).citing(lines);
    failures.forEach(it -> draft.explaining(it.seen().evidence()));
    draft.citing(logged).assuming(traces.get(0).assumptions());
    traces.forEach(draft::breaking);
    boolean confirmed = !logged.isEmpty() || isSeenAs(Result.REFUSED);
    if (!confirmed && traces.stream().allMatch(it -> it.outcome() == Outcome.UNDECIDED)) {
      traces.get(0).needs().forEach(draft::toBeConfirmedBy);
    }
    return draft;
  }
}
