package dev.whydns.change;

import static java.util.stream.Collectors.toSet;

import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Verification;
import dev.whydns.engine.Engine;
import dev.whydns.machine.GeneratedFile;
import dev.whydns.simulation.simulator.Simulator;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.text.Printable;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Outcome;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Proves a fix by applying it in memory and checking again. */
public final class Verifier {
  private record Result(Optional<String> objection, Map<Source, Source> edited, Report after)
      implements Verification {
    @Override
    public String toString() {
      return Printable.of(
          objection.map(reason -> "not verified, because " + reason).orElse("verified"));
    }
  }

  private final Report report;
  private final Finding finding;

  private Verifier(Report report, Finding finding) {
    this.report = report;
    this.finding = finding;
  }

  public static Verification verify(Report report, Finding finding, Fix fix) {
    return new Verifier(report, finding).verify(fix);
  }

  /** Verifies the fixes that have edits, from the first finding on, up to a number of them. */
  public static Report verifyAll(Report report, int most) {
    Set<Fix> verified =
        report.findings().stream()
            .flatMap(
                finding -> finding.diagnosis().fixes().stream().map(fix -> Map.entry(finding, fix)))
            .filter(offer -> !offer.getValue().edits().isEmpty())
            .limit(most)
            .filter(offer -> verify(report, offer.getKey(), offer.getValue()).isVerified())
            .map(Map.Entry::getValue)
            .collect(toSet());
    return Engine.withVerified(report, verified);
  }

  private Verification verify(Fix fix) {
    if (fix.edits().isEmpty()) {
      return untried(fix.missingValue().map(what -> "it needs " + what).orElse("it has no edits"));
    }
    Map<Source, Source> edited = new LinkedHashMap<>();
    Edit.apply(withRegenerated(fix.edits()))
        .forEach(
            (source, text) -> edited.put(source, Source.of(source.name(), text, source.charset())));
    Snapshot before = report.snapshot();
    Optional<Snapshot> reread = Snapshots.reread(before, edited);
    if (reread.isEmpty()) {
      return untried("the snapshot cannot be read again");
    }
    StaleState state = StaleState.between(before, reread.get());
    Snapshot regenerated = state.dropFrom(reread.get());
    StaleSymptoms symptoms = new StaleSymptoms(before, regenerated, explained());
    Report after = Engine.runAgain(report, symptoms.dropFrom(regenerated), Simulator::new);
    Optional<String> objection = objectionTo(after);
    if (objection.isEmpty() && !isCuredByTheEdit(state, symptoms, reread.get(), after.snapshot())) {
      objection =
          Optional.of(
              "only what was observed shows the fault, so only a new observation can show it gone");
    }
    Map<Source, Source> owners = new LinkedHashMap<>(edited);
    owners.keySet().retainAll(fix.edits().stream().map(edit -> edit.span().source()).toList());
    return new Result(objection, Collections.unmodifiableMap(owners), after);
  }

  /** Adds what a manager will change in its own file once it has read the edits. */
  private List<Edit> withRegenerated(List<Edit> edits) {
    Stream<Edit> copied =
        report.snapshot().places().stream()
            .flatMap(place -> place.all(GeneratedFile.class).stream())
            .flatMap(file -> edits.stream().flatMap(file::regeneratedAfter));
    return Stream.concat(edits.stream(), copied).toList();
  }

  private Set<Span> explained() {
    return report.findings().stream()
        .filter(other -> other.equals(finding) || other.causedBy().equals(Optional.of(finding)))
        .flatMap(other -> other.diagnosis().symptoms().stream())
        .map(Evidence::span)
        .collect(toSet());
  }

  private Optional<String> objectionTo(Report after) {
    if (!after.crashes().isEmpty()) {
      return Optional.of("the rule " + after.crashes().get(0).id() + " crashes on the result");
    }
    if (!isGoneFrom(after)) {
      return Optional.of(finding.id() + " remains");
    }
    return Novelty.alarms(report, after).stream()
        .map(other -> "it brings " + other.id() + ": " + other.diagnosis().message())
        .findFirst()
        .or(
            () ->
                Novelty.problems(report, after).stream()
                    .map(problem -> "it brings a problem: " + problem.message())
                    .findFirst());
  }

  /** A finding's key may hold the text that was edited, so its kind is counted as well. */
  private boolean isGoneFrom(Report other) {
    return count(other, Finding::id) < count(report, Finding::id)
        && count(other, Finding::key) < count(report, Finding::key);
  }

  private boolean isGoneFrom(Snapshot snapshot) {
    return isGoneFrom(Engine.runAgainFor(finding.id(), report, snapshot, Simulator::new));
  }

  private long count(Report other, Function<Finding, ?> trait) {
    return Novelty.all(other).map(trait).filter(trait.apply(finding)::equals).count();
  }

  /**
   * Dropping observations can make a diagnosis vanish whatever the edit. The edit gets the credit
   * if a broken lookup now gets through, or if the diagnosis comes and goes with the edit while the
   * observations are the same on both sides.
   */
  private boolean isCuredByTheEdit(
      StaleState state, StaleSymptoms symptoms, Snapshot reread, Snapshot after) {
    Snapshot before = report.snapshot();
    Snapshot control = symptoms.dropFrom(state.dropFrom(before));
    return control.equals(before)
        || !isGoneFrom(control)
        || symptoms.reroutedFailures().stream().anyMatch(lookup -> getsThrough(lookup, after))
        || Stream.<UnaryOperator<Snapshot>>of(symptoms::dropFrom, state::dropFrom)
            .anyMatch(drop -> isGoneFrom(drop.apply(reread)) && !isGoneFrom(drop.apply(before)));
  }

  private static boolean getsThrough(Lookup lookup, Snapshot snapshot) {
    return snapshot.parts().stream()
        .filter(part -> lookup.place().flatMap(part::place).isPresent())
        .map(part -> Outside.UNKNOWN.trace(part, lookup).outcome())
        .anyMatch(outcome -> outcome == Outcome.ANSWERED || outcome == Outcome.ASKS_UPSTREAM);
  }

  private Verification untried(String reason) {
    return new Result(Optional.of(reason), Map.of(), report);
  }
}
