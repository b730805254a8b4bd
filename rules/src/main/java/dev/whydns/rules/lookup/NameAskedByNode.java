package dev.whydns.rules.lookup;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.ClusterTopics;
import dev.whydns.view.names.NameFault;
import java.util.List;

/** An image, a volume or a probe has a cluster name, which the node must resolve. */
public final class NameAskedByNode extends Diagnosis {
  static final Rule RULE =
      ClusterTopics.NEEDED_NAMES.rule("name-asked-by-node", NameAskedByNode::find);

  private NameAskedByNode(Draft draft) {
    super(draft);
  }

  private static List<NameAskedByNode> find(Context context) {
    return NameFaults.describeAll(
        context,
        NameFault.Kind.ASKED_BY_NODE,
        "use the Service's address, or a name that the nodes can resolve",
        (draft, fault) -> new NameAskedByNode(draft));
  }
}
