package dev.whydns.rules.lookup;

import dev.whydns.cluster.ApiObject;
import dev.whydns.cluster.NoEndpoints;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.ClusterTopics;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.source.Evidence;
import dev.whydns.view.Sighting;
import dev.whydns.view.Sightings;
import dev.whydns.view.cluster.ClusterView;
import dev.whydns.view.cluster.ServiceView;
import dev.whydns.view.names.NameFault;
import java.util.List;

/** A name that is needed or denied stands for pods, and its Service publishes none under it. */
public final class PodsUnpublished extends Diagnosis {
  static final Rule RULE =
      ClusterTopics.NEEDED_NAMES
          .or(HostTopics.SEEN_LOOKUPS)
          .rule("name-pods-unpublished", PodsUnpublished::find);

  private static final String ADVICE =
      "have the Service select ready pods, each with the Service's name for its subdomain";

  private PodsUnpublished(Draft draft) {
    super(draft);
  }

  private static List<PodsUnpublished> find(Context context) {
    List<PodsUnpublished> found =
        NameFaults.describeAll(
            context,
            NameFault.Kind.UNPUBLISHED,
            ADVICE,
            (draft, fault) -> new PodsUnpublished(draft));
    Sightings denials = NameFaults.otherDenials(context);
    for (ServiceView service : ClusterView.of(context.view()).services()) {
      List<Evidence> failures =
          denials.stream()
              .filter(it -> asksFor(it, service.object()))
              .map(it -> it.seen().evidence())
              .toList();
      if (!failures.isEmpty()) {
        service
            .unpublished()
            .ifPresent(lack -> found.add(new PodsUnpublished(describe(lack, failures))));
      }
    }
    return found;
  }

  private static boolean asksFor(Sighting lookup, ApiObject service) {
    String name = lookup.seen().domainName().toString();
    String qualified = service.name() + "." + service.namespace();
    return name.equals(qualified)
        || (name + ".").startsWith(qualified + ".svc.")
        || (name.equals(service.name())
            && lookup.place().name().startsWith(service.namespace() + "/"));
  }

  private static Draft describe(NoEndpoints lack, List<Evidence> failures) {
    return error(lack.service() + " is headless and has no records, because " + lack.cause())
        .about(lack.service().qualifiedName())
        .citing(lack.evidence())
        .explaining(failures)
        .fix(ADVICE);
  }
}
