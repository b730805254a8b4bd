package dev.whydns.rules.cluster;

import dev.whydns.cluster.GivenToPods;
import dev.whydns.cluster.KubeletView;
import dev.whydns.cluster.PodFailure;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.edits.ManifestEdits;
import dev.whydns.rules.topic.ClusterTopics;
import dev.whydns.rules.topic.Topic;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.source.Word;
import dev.whydns.symptom.Symptom;
import dev.whydns.view.View;
import dev.whydns.view.cluster.ClusterDns;
import dev.whydns.view.cluster.ClusterView;
import dev.whydns.view.cluster.ServiceView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The kubelet's DNS address is neither the DNS service's nor a node-local cache's, or it has none.
 */
public final class ClusterDnsMismatch extends Diagnosis {
  static final Rule RULE =
      ClusterTopics.OBJECTS
          .or(ClusterTopics.GIVEN_TO_PODS)
          .or(Topic.of(PodFailure.NoClusterDns.class))
          .rule("cluster-dns-mismatch", ClusterDnsMismatch::check);

  private static final Need SERVICE = new Need("kubectl -n kube-system get svc");
  private static final int MOST_EVENTS = 3;

  private final Optional<IpAddress> given;
  private final List<IpAddress> serviceAddresses;

  private ClusterDnsMismatch(Draft draft, Optional<IpAddress> given, View view) {
    super(draft);
    this.given = given;
    this.serviceAddresses =
        ClusterView.of(view).dns().services().stream()
            .flatMap(service -> Located.values(service.addresses()).stream())
            .toList();
  }

  /** Returns the address that pods are given, or nothing if the kubelet has none. */
  public Optional<IpAddress> given() {
    return given;
  }

  /** Returns the addresses of the DNS service, as far as they are known. */
  public List<IpAddress> serviceAddresses() {
    return serviceAddresses;
  }

  private static List<ClusterDnsMismatch> check(Context context) {
    ClusterDns dns = ClusterView.of(context.view()).dns();
    Optional<ServiceView> service =
        dns.services().stream().filter(each -> !each.addresses().isEmpty()).findFirst();
    List<ClusterDnsMismatch> found = new ArrayList<>();
    for (GivenToPods<IpAddress> given : dns.givenNameservers()) {
      service.flatMap(shown -> checkAddress(context, given, shown)).ifPresent(found::add);
    }
    checkNoAddress(context, service).ifPresent(found::add);
    if (found.isEmpty() && service.isEmpty() != dns.givenNameservers().isEmpty()) {
      context.unchecked(service.isEmpty() ? SERVICE : KubeletView.SETTINGS);
    }
    return found;
  }

  private static Optional<ClusterDnsMismatch> checkAddress(
      Context context, GivenToPods<IpAddress> given, ServiceView service) {
    View view = context.view();
    PodLookups asked = PodLookups.all(view).where(lookup -> PodLookups.asks(lookup, given.value()));
    Fact<Boolean> taken = ClusterView.of(view).dns().mayTakeQueriesAt(given.value());
    if (asked.forClusterNames().anyAnswered() || context.require(taken).orElse(true)) {
      return Optional.empty();
    }
    Draft draft = describe(given, service).citing(taken.evidence()).explaining(asked.failures());
    asked.failed().forEach(lookup -> draft.breaking(lookup.trace()));
    addFixes(draft, context.snapshot(), given, service);
    return Optional.of(new ClusterDnsMismatch(draft, Optional.of(given.value()), view));
  }

  private static Optional<ClusterDnsMismatch> checkNoAddress(
      Context context, Optional<ServiceView> service) {
    View view = context.view();
    Optional<Fact<List<Word>>> unset =
        ClusterView.of(view).kubelets().stream()
            .map(KubeletView::clusterDns)
            .filter(setting -> setting.isAbsent() || setting.is(List.of()))
            .findFirst();
    List<Evidence> events =
        context
            .places()
            .flatMap(place -> place.all(PodFailure.NoClusterDns.class).stream())
            .map(Symptom::evidence)
            .limit(MOST_EVENTS)
            .toList();
    // A kubelet that runs only static pods needs no cluster DNS.
    if (events.isEmpty() && (unset.isEmpty() || service.isEmpty())) {
      return Optional.empty();
    }
    Draft draft =
        error(
                "the kubelet has no clusterDNS, so it gives every pod the node's resolver, which"
                    + " does not know the cluster's names")
            .about("none")
            .citing(unset.map(Fact::evidence).orElse(List.of()))
            .explaining(events)
            .explaining(PodLookups.all(view).throughResolvConf().forClusterNames().failures())
            .fix(
                setClusterDns(
                    service.isEmpty()
                        ? "the address of the DNS service"
                        : addressOf(service.get())));
    return Optional.of(new ClusterDnsMismatch(draft, Optional.empty(), view));
  }

  private static Draft describe(GivenToPods<IpAddress> given, ServiceView service) {
    String effect =
        given.isFirst()
            ? "their lookups do not reach the cluster's DNS"
            : "cluster names fail whenever a pod falls back on it";
    String message =
        "pods are given the nameserver %s, but %s is at %s, so %s"
            .formatted(given.value(), service, addressOf(service), effect);
    return draft(given.isFirst() ? Severity.ERROR : Severity.WARNING, message)
        .about(given.value())
        .citing(given.evidence())
        .citing(addressOf(service).span(), "this is the address of " + service);
  }

  private static void addFixes(
      Draft draft, Snapshot snapshot, GivenToPods<IpAddress> given, ServiceView service) {
    IpAddress right = addressOf(service).value();
    draft.fix(
        setClusterDns(right)
            .editing(ManifestEdits.replaceKubeletValue(snapshot, given.word(), right)));
    draft.fix(
        given.value().isLinkLocal()
            ? Fix.of("run a node-local cache on " + given.value())
                .costing("one more pod on every node")
            : Fix.of("recreate " + service + " with clusterIP " + given.value())
                .costing("the address must lie in the service range, and lookups fail meanwhile"));
  }

  private static Fix setClusterDns(Object address) {
    return Fix.of(
        "set the kubelet's clusterDNS to "
            + address
            + ", restart the kubelet and recreate the pods");
  }

  private static Located<IpAddress> addressOf(ServiceView service) {
    return service.addresses().get(0);
  }
}
