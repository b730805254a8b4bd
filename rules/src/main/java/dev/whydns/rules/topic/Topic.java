package dev.whydns.rules.topic;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.DiagnosisId;
import dev.whydns.diagnosis.Rule;
import dev.whydns.kubernetes.NotablePlaces;
import dev.whydns.machine.AssembledSnapshot;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.view.PlaceView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A kind of input that a rule looks at. */
public interface Topic {
  boolean isShownBy(Snapshot snapshot);

  /** Returns the topic that is shown by any one of these, at a place or shared by all. */
  static Topic of(Class<?>... types) {
    return snapshot -> Stream.of(types).anyMatch(type -> shows(snapshot, type));
  }

  /** The test sees the {@link NotablePlaces}, so it cannot ask what a pod's manifest says. */
  static Topic anyPlace(Predicate<Place> test) {
    return snapshot -> NotablePlaces.of(snapshot).stream().anyMatch(test);
  }

  /** Returns the places that may show a file, a log, a lookup or a server. */
  static List<Place> placesToSearch(Snapshot snapshot) {
    return NotablePlaces.of(snapshot);
  }

  default Topic or(Topic other) {
    return snapshot -> isShownBy(snapshot) || other.isShownBy(snapshot);
  }

  /** Makes a rule that runs only where this topic is shown. */
  default Rule rule(String id, Function<Context, Collection<? extends Diagnosis>> check) {
    return new TopicalRule(DiagnosisId.of(id), this, check);
  }

  /** Makes a rule that looks at one place at a time, and runs only where this topic is shown. */
  default Rule ruleAtEachPlace(
      String id, Function<PlaceView, Optional<? extends Diagnosis>> check) {
    return rule(id, context -> findAt(context.view().places(), check));
  }

  /** Like {@link #ruleAtEachPlace}, but one pod stands for all that are alike. */
  default Rule ruleAtEachOrigin(
      String id, Function<PlaceView, Optional<? extends Diagnosis>> check) {
    return rule(id, context -> findAt(context.view().origins(), check));
  }

  private static List<Diagnosis> findAt(
      List<PlaceView> places, Function<PlaceView, Optional<? extends Diagnosis>> check) {
    List<Diagnosis> found = new ArrayList<>();
    places.forEach(place -> check.apply(place).ifPresent(found::add));
    return found;
  }

  private static boolean shows(Snapshot snapshot, Class<?> type) {
    boolean atPlace =
        snapshot instanceof AssembledSnapshot own
            ? own.anyPlaceHas(type)
            : snapshot.places().stream().anyMatch(place -> !place.all(type).isEmpty());
    return atPlace || !snapshot.shared(type).isEmpty();
  }
}
