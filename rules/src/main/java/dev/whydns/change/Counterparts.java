package dev.whydns.change;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.whydns.kubernetes.Pod;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells which place of one snapshot is which of another.
 *
 * @param earlierNames for each later place that has a counterpart, the name of that one
 */
record Counterparts(
    Map<String, String> earlierNames, Map<String, String> laterNames, List<String> unmatched) {

  /**
   * Places pair by name. So do two that are the only ones left of their kind, such as renamed pods.
   */
  static Counterparts of(Snapshot before, Snapshot after) {
    List<Place> gone = new ArrayList<>(before.places());
    Map<String, String> earlierNames = new HashMap<>();
    Set<String> added = new LinkedHashSet<>();
    after.places().forEach(place -> earlierNames.put(place.name(), place.name()));
    List<Place> fresh = Novelty.unmatched(gone, after.places(), Place::name);
    ListMultimap<Object, Place> goneByRole = Multimaps.index(gone, Counterparts::roleOf);
    ListMultimap<Object, Place> freshByRole = Multimaps.index(fresh, Counterparts::roleOf);
    for (Place place : fresh) {
      List<Place> candidates = goneByRole.get(roleOf(place));
      if (candidates.size() == 1 && List.of(place).equals(freshByRole.get(roleOf(place)))) {
        earlierNames.put(place.name(), candidates.get(0).name());
        gone.remove(candidates.get(0));
      } else {
        earlierNames.remove(place.name());
        added.add(place.name());
      }
    }
    return new Counterparts(
        earlierNames,
        earlierNames.entrySet().stream().collect(toMap(Map.Entry::getValue, Map.Entry::getKey)),
        Stream.concat(gone.stream().map(Place::name), added.stream()).toList());
  }

  private static Object roleOf(Place place) {
    return List.of(
        place.kind(),
        Pod.of(place)
            .map(
                pod ->
                    List.of(
                        pod.namespace(),
                        pod.labels().map(labels -> labels.get("app")),
                        pod.isDnsServer())));
  }

  String nameBefore(String later) {
    return earlierNames.getOrDefault(later, later);
  }

  /** Returns the later name of a place of either side. */
  String nameAfter(Place place) {
    return nameAfter(place.name());
  }

  String nameAfter(String name) {
    return laterNames.getOrDefault(name, name);
  }

  boolean isPaired(String later) {
    return earlierNames.containsKey(later);
  }
}
