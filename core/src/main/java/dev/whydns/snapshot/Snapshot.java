package dev.whydns.snapshot;

import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;

/** Everything that is known about some machines at one moment. Immutable and safe to share. */
public interface Snapshot {
  /** Returns the nodes, then their pods and containers. */
  List<Place> places();

  /** Finds a place by its name. A pod is also found without its namespace, if only one fits. */
  Optional<Place> place(String name);

  /** Returns what belongs to no one place, such as the cluster's objects. */
  <T> List<T> shared(Class<T> type);

  /** Returns what could not be read, or would be ignored by the real program. */
  List<Problem> problems();

  /** Returns the sources from which something was read. */
  List<Source> sourcesRead();

  /** Returns how each source ended: read, partly read or skipped. */
  default List<InputReading> inputs() {
    return shared(InputReading.class);
  }

  /** Returns the field of a Kubernetes object in which a span, such as that of evidence, lies. */
  default Optional<ObjectField> fieldAt(Span span) {
    return shared(FieldLocator.class).stream()
        .flatMap(objects -> objects.fieldAt(span).stream())
        .findFirst();
  }

  /**
   * Returns the snapshots that this one consists of: itself, unless it holds a repository's roles
   * or environments. No lookup passes from one part to another.
   */
  default List<Snapshot> parts() {
    return List.of(this);
  }
}
