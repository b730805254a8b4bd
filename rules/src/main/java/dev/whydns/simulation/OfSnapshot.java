package dev.whydns.simulation;

import dev.whydns.kubernetes.ShownPlatform;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Snapshot;
import java.util.function.UnaryOperator;

/** A trace or a diff that knows what it was made of, so that its commands can fit the platform. */
public interface OfSnapshot {
  Snapshot snapshot();

  /** A trace or a diff that a user has implemented keeps its commands as they are. */
  static UnaryOperator<Need> fitFor(Object result) {
    return need ->
        result instanceof OfSnapshot made ? ShownPlatform.fit(made.snapshot(), need) : need;
  }
}
