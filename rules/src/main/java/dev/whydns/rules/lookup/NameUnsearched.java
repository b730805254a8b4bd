package dev.whydns.rules.lookup;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.ClusterTopics;
import dev.whydns.view.names.NameFault;
import java.util.List;

/** A short name of a Service is needed where no search list completes it. */
public final class NameUnsearched extends Diagnosis {
  static final Rule RULE =
      ClusterTopics.NEEDED_NAMES.rule("name-not-searched", NameUnsearched::find);

  private NameUnsearched(Draft draft) {
    super(draft);
  }

  private static List<NameUnsearched> find(Context context) {
    return NameFaults.describeAll(
        context,
        NameFault.Kind.UNSEARCHED,
        "use the Service's full name",
        (draft, fault) -> new NameUnsearched(draft));
  }
}
