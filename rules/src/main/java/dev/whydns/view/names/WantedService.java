package dev.whydns.view.names;

import java.util.List;
import java.util.Optional;

/**
 * One reading of a name, as the Service that it asks for.
 *
 * @param pod the label in front that picks one of its pods, as db-0 in db-0.db
 */
record WantedService(Optional<String> pod, String name, String namespace) {
  /** Reads {@code SERVICE.NAMESPACE} or {@code POD.SERVICE.NAMESPACE}. */
  static Optional<WantedService> of(List<String> labels) {
    return switch (labels.size()) {
      case 2 -> Optional.of(new WantedService(Optional.empty(), labels.get(0), labels.get(1)));
      case 3 ->
          Optional.of(new WantedService(Optional.of(labels.get(0)), labels.get(1), labels.get(2)));
      default -> Optional.empty();
    };
  }

  /** Tells whether this asks for a pod of a StatefulSet. */
  boolean hasOrdinal() {
    return pod.filter(label -> label.matches(".+-\\d++")).isPresent();
  }
}
