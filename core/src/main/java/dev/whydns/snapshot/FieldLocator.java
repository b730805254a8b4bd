package dev.whydns.snapshot;

import dev.whydns.source.Span;
import java.util.Optional;

/** What stands behind {@link Snapshot#fieldAt}. It is for whydns to implement. */
public interface FieldLocator {
  Optional<ObjectField> fieldAt(Span span);
}
