package dev.whydns.kubernetes;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.whydns.machine.Memo;
import dev.whydns.machine.NetworkMode;
import dev.whydns.machine.Release;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The places worth searching for files, logs, lookups and servers. A dump has thousands of pods
 * that show only what their manifests say; of those, one stays for each set of types observed.
 */
public final class NotablePlaces {
  private static final Memo<List<Place>> PLACES = new Memo<>();
  private static final Set<Class<?>> FROM_MANIFEST =
      Set.of(Pod.class, NetworkMode.class, NeededHosts.class, QueryTaker.class, Release.class);

  private NotablePlaces() {}

  /** Returns them in the order of the snapshot. */
  public static List<Place> of(Snapshot snapshot) {
    return PLACES.in(snapshot, () -> find(snapshot));
  }

  private static List<Place> find(Snapshot snapshot) {
    List<Place> notable = new ArrayList<>();
    Set<List<Class<?>>> seen = new HashSet<>();
    for (Place place : snapshot.places()) {
      if (!isPlainPod(place)
          || seen.add(Lists.transform(place.all(Object.class), Object::getClass))) {
        notable.add(place);
      }
    }
    return List.copyOf(notable);
  }

  private static boolean isPlainPod(Place place) {
    return place.kind() == Place.Kind.POD
        && Iterables.all(place.all(Object.class), NotablePlaces::isPlain);
  }

  private static boolean isPlain(Object observed) {
    return FROM_MANIFEST.contains(observed.getClass())
        && !(observed instanceof Pod pod && (pod.isDnsServer() || pod.isNodeLocalCache()));
  }
}
