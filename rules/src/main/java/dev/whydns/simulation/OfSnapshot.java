package dev.whydns.simulation;

import dev.whydns.kubernetes.ShownPlatform;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Snapshot;

/** A trace or a diff that knows what it was made of, so that its commands can fit the platform. */
public interface OfSnapshot {
  Snapshot snapshot();

  default Need fit(Need need) {
    return ShownPlatform.fit(snapshot(), need);
  }
}
