package dev.whydns.parsers.symptom;

import dev.whydns.clue.NameShape;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.snapshot.Place;
import dev.whydns.source.FilePath;
import dev.whydns.source.Span;
import dev.whydns.symptom.SeenLookup;
import java.util.List;

/** Finds the place behind a log line that was pasted without its command. */
final class Askers {
  private Askers() {}

  /** Returns the container that Compose names before a line, or the place that printed it. */
  static PlaceDraft writerOf(Span line, PlaceDraft reader, SnapshotDraft snapshot) {
    return reader.kind() == Place.Kind.NODE
        ? ContainerNames.writerOf(line).map(snapshot::container).orElse(reader)
        : reader;
  }

  /**
   * A program that asks for a Service runs in a pod. If the only resolv.conf in a report is one
   * pod's, that is the pod which the report is about.
   */
  static void moveIntoTheOnlyPod(SnapshotDraft snapshot) {
    List<PlaceDraft> shown =
        snapshot.places().stream().filter(it -> it.file(FilePath.RESOLV_CONF).isPresent()).toList();
    if (shown.size() != 1 || shown.get(0).kind() != Place.Kind.POD) {
      return;
    }
    for (PlaceDraft node : snapshot.nodes()) {
      List<SeenLookup> quoted =
          node.all(SeenLookup.class).stream().filter(Askers::isOfAPod).toList();
      node.forget(SeenLookup.class, quoted::contains);
      quoted.forEach(shown.get(0)::observe);
    }
  }

  private static boolean isOfAPod(SeenLookup seen) {
    return seen.isFailure()
        && !seen.isDirect()
        && !seen.program().matches("ping|getent|curl|mount")
        && !seen.program().equals(SeenLookup.IMAGE_PULL)
        && NameShape.of(seen.domainName()) == NameShape.CLUSTER;
  }
}
