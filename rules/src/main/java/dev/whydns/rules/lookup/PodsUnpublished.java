package dev.whydns.rules.lookup;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.ClusterTopics;
import dev.whydns.view.names.NameFault;
import java.util.List;

/** A needed name stands for pods, and its Service publishes none under it. */
public final class PodsUnpublished extends Diagnosis {
  static final Rule RULE =
      ClusterTopics.NEEDED_NAMES.rule("name-pods-unpublished", PodsUnpublished::find);

  private PodsUnpublished(Draft draft) {
    super(draft);
  }

  private static List<PodsUnpublished> find(Context context) {
    return NameFaults.describeAll(
        context,
        NameFault.Kind.UNPUBLISHED,
        "have the Service select ready pods, each with the Service's name for its subdomain",
        (draft, fault) -> new PodsUnpublished(draft));
  }
}
