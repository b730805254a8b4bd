package dev.whydns.assertions;

import com.google.common.collect.Lists;
import dev.whydns.diagnosis.Diff;
import dev.whydns.net.DomainName;
import dev.whydns.render.TextRenderer;
import dev.whydns.source.Severity;
import dev.whydns.text.Prose;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import dev.whydns.view.SampleNames;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.assertj.core.api.AbstractAssert;

/**
 * Assertions on what a change does. Each fails if no lookup could be compared, or if some were left
 * out.
 */
@SuppressWarnings("exports") // AssertJ is optional, so it cannot be passed on.
public final class DiffAssert extends AbstractAssert<DiffAssert, Diff> {
  DiffAssert(Diff diff) {
    super(diff, DiffAssert.class);
    isNotNull();
  }

  /** Demands that no lookup breaks, may break or becomes undecided, and that no error comes. */
  public DiffAssert breaksNothing() {
    List<String> reasons =
        changes(
            change ->
                change.effect() == Diff.Effect.BREAKS
                    || change.effect() == Diff.Effect.MAY_BREAK
                    || (isUndecided(change.after()) && !isUndecided(change.before())));
    reasons.addAll(faults(Severity.ERROR));
    return expect("the change to break nothing", reasons);
  }

  /**
   * Demands that both sides have the same places, that no name goes differently, and no fault
   * comes.
   */
  public DiffAssert changesNothing() {
    return changesOnly("the change to affect nothing", change -> false, Severity.INFO);
  }

  /**
   * Demands that both sides have the same places, that only names in these zones go differently,
   * and that no error comes.
   */
  public DiffAssert changesOnlyUnder(String zone, String... more) {
    List<DomainName> zones = Lists.asList(zone, more).stream().map(Names::zone).toList();
    return changesOnly(
        "the change to affect only names under " + Prose.list(zones),
        change -> zones.stream().anyMatch(nameOf(change)::isIn),
        Severity.ERROR);
  }

  private DiffAssert changesOnly(String expected, Predicate<Diff.Change> allowed, Severity least) {
    List<String> reasons = changes(allowed.negate());
    reasons.addAll(faults(least));
    actual.unmatchedPlaces().forEach(place -> reasons.add("only one side has " + place));
    return expect(expected, reasons);
  }

  private List<String> changes(Predicate<Diff.Change> unwanted) {
    List<String> reasons = new ArrayList<>();
    for (Diff.Change change : actual.changes()) {
      if (unwanted.test(change)) {
        reasons.add(
            change.lineAfter().or(change::lineBefore).map(Object::toString).orElse("it")
                + " "
                + change.effect().toString().replace('-', ' ')
                + " "
                + SampleNames.describe(nameOf(change), "names in")
                + " from "
                + change.after().origin().name()
                + change.condition().map(condition -> " " + condition).orElse(""));
      }
    }
    return reasons;
  }

  private List<String> faults(Severity least) {
    return Expectation.faults(actual.came(), actual.newProblems(), least);
  }

  private static DomainName nameOf(Diff.Change change) {
    return DomainName.of(change.after().lookup().name());
  }

  private static boolean isUndecided(Trace trace) {
    return trace.outcome() == Outcome.UNDECIDED;
  }

  private DiffAssert expect(String expected, List<String> reasons) {
    int skipped = actual.lookupsSkipped();
    reasons.addAll(Expectation.unless(skipped == 0, skipped + " lookups were too many to follow"));
    reasons.addAll(Expectation.unless(actual.lookupsCompared() > 0, "no lookup could be compared"));
    Expectation.check(info, expected, reasons, () -> TextRenderer.plain().render(actual));
    return this;
  }
}
