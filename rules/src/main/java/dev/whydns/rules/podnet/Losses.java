package dev.whydns.rules.podnet;

import dev.whydns.coredns.log.LogEntry;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.symptom.Symptom;
import dev.whydns.view.View;
import dev.whydns.view.cluster.ClusterView;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The symptoms that lost packets leave. */
final class Losses {
  private static final Set<LogEntry.Cause> LOST =
      Set.of(LogEntry.Cause.TIMEOUT, LogEntry.Cause.NO_ROUTE, LogEntry.Cause.UNSTATED);

  private Losses() {}

  /** Returns the losses in pods, and in CoreDNS's log wherever that was pasted. */
  static List<Evidence> inPods(View view) {
    List<Evidence> losses = new ArrayList<>();
    for (Place place : view.snapshot().places()) {
      boolean pod =
          place.kind() == Place.Kind.POD || ClusterView.of(view).dns().isResolverOf(place);
      for (Symptom symptom : place.all(Symptom.class)) {
        if (isLoss(symptom) && (pod || symptom instanceof LogEntry)) {
          losses.add(symptom.evidence());
        }
      }
    }
    return losses;
  }

  static boolean isLoss(Symptom symptom) {
    if (symptom instanceof SeenLookup seen) {
      return seen.mayHaveGotNoReply() || seen.result() == SeenLookup.Result.SERVFAIL;
    }
    return (symptom instanceof LogEntry.UpstreamFailure upstream && LOST.contains(upstream.cause()))
        || (symptom instanceof LogEntry.ApiFailure api && LOST.contains(api.cause()));
  }
}
