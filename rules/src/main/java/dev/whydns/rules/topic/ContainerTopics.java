package dev.whydns.rules.topic;

import dev.whydns.docker.ComposeService;
import dev.whydns.snapshot.Place;
import dev.whydns.symptom.SeenLookup;

/** What the rules about containers look at. */
public final class ContainerTopics {
  public static final Topic COMPOSE = Topic.of(ComposeService.class);

  /** A lookup that failed, beside a container or in one. */
  public static final Topic FAILURE_AND_CONTAINERS =
      snapshot ->
          Topic.anyPlace(place -> place.kind() == Place.Kind.CONTAINER).isShownBy(snapshot)
              && HostTopics.anyLookup(SeenLookup::isFailure).isShownBy(snapshot);

  private ContainerTopics() {}
}
