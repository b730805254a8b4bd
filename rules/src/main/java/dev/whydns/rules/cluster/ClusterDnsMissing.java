package dev.whydns.rules.cluster;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.ClusterTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.view.cluster.ClusterDns;
import dev.whydns.view.cluster.ClusterView;
import java.util.List;

/** The cluster has no DNS Service, and no DNS pod. */
public final class ClusterDnsMissing extends Diagnosis {
  static final Rule RULE =
      ClusterTopics.LISTINGS.rule("cluster-dns-missing", ClusterDnsMissing::find);

  private ClusterDnsMissing(Draft draft) {
    super(draft);
  }

  private static List<ClusterDnsMissing> find(Context context) {
    ClusterDns dns = ClusterView.of(context.view()).dns();
    List<Evidence> lists = dns.listsThatLackIt();
    PodLookups lookups = PodLookups.all(context.view()).throughResolvConf();
    List<Evidence> failures =
        lookups.where(lookup -> !lookup.seen().result().provesReply(true)).failures();
    // A cloud may serve the cluster's names from outside it, as EKS's Auto Mode does.
    if (lists.isEmpty() || failures.isEmpty() || lookups.anyAnswered()) {
      return List.of();
    }
    Draft draft =
        error("the cluster has no DNS server, so nothing answers the pods' queries")
            .about("cluster")
            .citing(lists)
            .explaining(failures)
            .fix("install CoreDNS, or turn the platform's DNS add-on on, and recreate the pods");
    if (lists.size() == 1) {
      draft.toBeConfirmedBy(new Need("kubectl get services,pods -A"));
    }
    return List.of(new ClusterDnsMissing(draft));
  }
}
