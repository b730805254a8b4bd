package dev.whydns.rules.lookup;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.ClusterTopics;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.source.FilePath;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.view.Sighting;
import dev.whydns.view.names.NameFault;
import java.util.List;

/** An image, a volume or a probe has a cluster name, which the node must resolve. */
public final class NameAskedByNode extends Diagnosis {
  static final Rule RULE =
      ClusterTopics.NEEDED_NAMES
          .or(HostTopics.SEEN_LOOKUPS)
          .rule("name-asked-by-node", NameAskedByNode::find);

  private static final String ADVICE =
      "use the Service's address, or a name that the nodes can resolve";

  private NameAskedByNode(Draft draft) {
    super(draft);
  }

  private static List<NameAskedByNode> find(Context context) {
    List<NameAskedByNode> found =
        NameFaults.describeAll(
            context,
            NameFault.Kind.ASKED_BY_NODE,
            ADVICE,
            (draft, fault) -> new NameAskedByNode(draft));
    for (Sighting failure : NameFaults.otherDenials(context)) {
      SeenLookup seen = failure.seen();
      if (seen.program().equals(SeenLookup.IMAGE_PULL)) {
        String message =
            "the node pulls images with its own resolver, which does not know the cluster name %s";
        found.add(
            new NameAskedByNode(
                Diagnosis.error(message.formatted(seen.name()))
                    .at(failure.place())
                    .about(seen.name())
                    .explaining(seen.evidence())
                    .toBeConfirmedBy(Need.file(FilePath.RESOLV_CONF))
                    .fix(ADVICE)));
      }
    }
    return found;
  }
}
