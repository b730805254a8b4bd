package dev.whydns.rules.lookup;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.ClusterTopics;
import dev.whydns.view.names.NameFault;
import java.util.List;

/** A pod is told to connect to a node by its name, which the cluster's DNS does not hold. */
public final class NodeNameUnserved extends Diagnosis {
  static final Rule RULE = ClusterTopics.NEEDED_NAMES.rule("name-of-node", NodeNameUnserved::find);

  private NodeNameUnserved(Draft draft) {
    super(draft);
  }

  private static List<NodeNameUnserved> find(Context context) {
    return NameFaults.describeAll(
        context,
        NameFault.Kind.OF_NODE,
        "use the node's address, as status.hostIP gives it, or add the nodes' names to DNS",
        (draft, fault) -> new NodeNameUnserved(draft));
  }
}
