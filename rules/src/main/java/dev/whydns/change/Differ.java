package dev.whydns.change;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Sets;
import dev.whydns.diagnosis.Diff;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.Report;
import dev.whydns.machine.Environment;
import dev.whydns.simulation.OfSnapshot;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Problem;
import dev.whydns.source.Span;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Printable;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Compares two snapshots by what they do. */
public final class Differ {
  private static final int MOST_LOOKUPS = 3_000;

  private record Result(
      Snapshot snapshot,
      List<Finding> came,
      List<Finding> went,
      List<Problem> newProblems,
      List<Diff.Change> changes,
      int lookupsCompared,
      int lookupsSkipped,
      List<String> unmatchedPlaces)
      implements Diff, OfSnapshot {
    @Override
    public String toString() {
      return Printable.of("came: " + came + ", went: " + went + ", changes: " + changes);
    }
  }

  private record Rerouted(
      Diff.Effect effect,
      Trace before,
      Trace after,
      Optional<String> condition,
      Optional<Span> lineBefore,
      Optional<Span> lineAfter)
      implements Diff.Change {
    @Override
    public String toString() {
      return effect + " " + after.lookup();
    }
  }

  private final Snapshot before;
  private final Snapshot after;
  // One side may show lookups that the other does not, which is no change in behaviour.
  private final Snapshot blindBefore;
  private final Snapshot blindAfter;
  private final Counterparts places;
  private final Blame blame;
  private int compared;

  private Differ(Snapshot before, Snapshot after) {
    this.before = before;
    this.after = after;
    blindBefore = Snapshots.blind(before);
    blindAfter = Snapshots.blind(after);
    places = Counterparts.of(before, after);
    blame = new Blame(before, after);
  }

  /** Compares the reports of two checks. */
  public static Diff compare(Report before, Report after) {
    Stream.concat(before.crashes().stream(), after.crashes().stream())
        .findFirst()
        .ifPresent(
            crash -> {
              throw new IllegalStateException("the rule " + crash.id() + " crashed", crash.cause());
            });
    List<Finding> went = new ArrayList<>();
    List<Finding> came = new ArrayList<>();
    List<Diff.Change> changes = new ArrayList<>();
    List<String> unmatched = new ArrayList<>();
    int compared = 0;
    int skipped = 0;
    for (Snapshots.Pair pair : Snapshots.pairs(before.snapshot(), after.snapshot())) {
      Differ differ = new Differ(pair.before(), pair.after());
      Optional<String> environment = Environment.nameOf(pair.after());
      List<Finding> earlier = new ArrayList<>(findingsOf(before, environment::equals));
      came.addAll(differ.pairOff(earlier, findingsOf(after, environment::equals)));
      went.addAll(earlier);
      TellingLookups lookups = new TellingLookups(pair.before(), pair.after(), differ.places);
      lookups.stream()
          .limit(MOST_LOOKUPS)
          .flatMap(lookup -> differ.changeOf(lookup).stream())
          .forEachOrdered(changes::add);
      compared += differ.compared;
      skipped += Math.max(0, lookups.count() - MOST_LOOKUPS);
      unmatched.addAll(differ.places.unmatched());
    }
    Set<Optional<String>> removed = environmentsOnlyIn(before, after);
    Set<Optional<String>> added = environmentsOnlyIn(after, before);
    went.addAll(findingsOf(before, removed::contains));
    came.addAll(findingsOf(after, added::contains));
    Stream.concat(removed.stream(), added.stream())
        .flatMap(Optional::stream)
        .sorted()
        .forEach(unmatched::add);
    changes.sort(
        Comparator.comparing(Diff.Change::effect)
            .thenComparing(change -> change.condition().isPresent()));
    return new Result(
        after.snapshot(),
        List.copyOf(came),
        List.copyOf(went),
        List.copyOf(Novelty.problems(before, after)),
        List.copyOf(changes),
        compared,
        skipped,
        List.copyOf(unmatched));
  }

  private static List<Finding> findingsOf(Report report, Predicate<Optional<String>> environments) {
    return report.findings().stream()
        .filter(finding -> environments.test(finding.environment()))
        .toList();
  }

  private static Set<Optional<String>> environmentsOnlyIn(Report one, Report other) {
    Set<Optional<String>> names =
        one.snapshot().parts().stream()
            .map(Environment::nameOf)
            .collect(toCollection(HashSet::new));
    other.snapshot().parts().stream().map(Environment::nameOf).forEach(names::remove);
    return names;
  }

  /** Rewording a line changes the key of its finding, and reordering a list changes the message. */
  private List<Finding> pairOff(List<Finding> earlier, List<Finding> later) {
    Set<List<String>> had = new HashSet<>();
    earlier.forEach(finding -> had.addAll(spreadOf(finding)));
    List<Finding> left =
        Novelty.unmatched(earlier, later, each -> kindOf(each, each.diagnosis().subject()));
    Set<Finding> came = Sets.newIdentityHashSet();
    came.addAll(
        Novelty.unmatched(
            earlier,
            left,
            each ->
                kindOf(
                    each,
                    Stream.of(each.diagnosis().message().split("[\\s,]+")).sorted().toList())));
    return later.stream()
        .filter(finding -> came.contains(finding) || !had.containsAll(spreadOf(finding)))
        .toList();
  }

  /** One finding may speak for several pods, and is new if it has spread to another. */
  private List<List<String>> spreadOf(Finding finding) {
    return finding.diagnosis().affected().stream()
        .map(place -> List.of(finding.id().text(), places.nameAfter(place)))
        .toList();
  }

  private List<Object> kindOf(Finding finding, Object detail) {
    return List.of(
        finding.id(),
        finding.diagnosis().severity(),
        finding.diagnosis().place().map(places::nameAfter),
        detail);
  }

  private Optional<Diff.Change> changeOf(Lookup lookup) {
    Lookup earlier = lookup.from(places.nameBefore(lookup.place().orElseThrow()));
    for (Outside outside : Outside.values()) {
      Trace was = outside.trace(blindBefore, earlier);
      Trace is = outside.trace(blindAfter, lookup);
      if (outside == Outside.UNKNOWN
          && (was.outcome() != Outcome.UNDECIDED || is.outcome() != Outcome.UNDECIDED)) {
        compared++;
      }
      if (!TraceGist.of(was).equals(TraceGist.of(is))) {
        Blame.Lines lines = blame.between(was, is);
        if (outside == Outside.UNKNOWN) {
          was = outside.trace(before, earlier);
          is = outside.trace(after, lookup);
        }
        return Optional.of(
            new Rerouted(
                effectOf(was, is), was, is, outside.condition(), lines.before(), lines.after()));
      }
      if (outside == Outside.UNKNOWN && was.upstreamQueries().isEmpty()) {
        break;
      }
    }
    return Optional.empty();
  }

  private static Diff.Effect effectOf(Trace was, Trace is) {
    if (fails(was) != fails(is)) {
      return fails(is)
          ? Diff.Effect.BREAKS
          : is.outcome() == Outcome.UNDECIDED ? Diff.Effect.REROUTES : Diff.Effect.MENDS;
    }
    return was.outcome() == Outcome.ANSWERED && is.outcome() != Outcome.ANSWERED
        ? Diff.Effect.MAY_BREAK
        : Diff.Effect.REROUTES;
  }

  /** Where the model cannot tell how a lookup ends, the input may show it. */
  private static boolean fails(Trace trace) {
    return trace.outcome().isFailure()
        || (trace.outcome() != Outcome.ANSWERED
            && trace.origin().all(SeenLookup.class).stream()
                .anyMatch(
                    seen ->
                        seen.isFailure()
                            && seen.name().equals(trace.lookup().name())
                            && seen.client().equals(trace.lookup().client())
                            && !seen.serverChosen()));
  }
}
