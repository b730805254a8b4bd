package dev.whydns.machine;

import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Span;

/** Whether a pod or container shares the network namespace of its node. */
public record NetworkMode(boolean host, Span span) implements Observation {
  public static boolean isHost(Place place) {
    return place.latest(NetworkMode.class).filter(NetworkMode::host).isPresent();
  }

  /** Returns the place whose network namespace a place uses: its node's with host networking. */
  public static Place namespaceOf(Place place) {
    return isHost(place) ? place.node().orElse(place) : place;
  }
}
