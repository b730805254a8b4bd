package dev.whydns.rules.lookup;

import dev.whydns.cluster.PolicyVerdict;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.ClusterTopics;
import dev.whydns.view.Sighting;
import dev.whydns.view.names.NameFault;
import dev.whydns.view.names.NeededNames;
import java.util.List;

/** Cilium's DNS rules refuse a name that a pod needs, or was seen to ask for. */
public final class NameRefused extends Diagnosis {
  static final Rule RULE =
      ClusterTopics.POLICIES.rule("network-policy-refuses-name", NameRefused::find);

  private static final String ADVICE =
      "add the name to the DNS rules, and each form of it that the search list makes";

  private NameRefused(Draft draft) {
    super(draft);
  }

  private static List<NameRefused> find(Context context) {
    List<NameRefused> found =
        NameFaults.describeAll(
            context, NameFault.Kind.REFUSED, ADVICE, (draft, fault) -> new NameRefused(draft));
    NeededNames needed = NeededNames.of(context.view());
    for (Sighting failure :
        context.view().sightings().where(it -> it.seen().isFailure() && !needed.explains(it))) {
      PolicyVerdict.refusalIn(failure.trace())
          .ifPresent(verdict -> found.add(new NameRefused(describe(failure, verdict))));
    }
    return found;
  }

  private static Draft describe(Sighting failure, PolicyVerdict verdict) {
    Draft draft =
        error(
                "the DNS rules of %s refuse a query for %s"
                    .formatted(verdict.policy(), failure.seen().name()))
            .at(failure.place())
            .about(failure.seen().name())
            .citing(verdict.evidence())
            .explaining(failure.seen().evidence())
            .fix(ADVICE);
    verdict.otherPolicies().ifPresent(draft::toBeConfirmedBy);
    return draft;
  }
}
