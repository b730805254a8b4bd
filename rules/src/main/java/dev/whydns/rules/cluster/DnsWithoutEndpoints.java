package dev.whydns.rules.cluster;

import dev.whydns.cluster.NoEndpoints;
import dev.whydns.cluster.NoEndpoints.Reason;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Endpoint;
import dev.whydns.rules.edits.ManifestEdits;
import dev.whydns.rules.topic.ClusterTopics;
import dev.whydns.snapshot.Assumption;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Printable;
import dev.whydns.trace.Trace;
import dev.whydns.view.Sighting;
import dev.whydns.view.View;
import dev.whydns.view.cluster.ClusterView;
import dev.whydns.view.cluster.ServiceView;
import dev.whydns.view.programs.Servers;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The DNS service has no ready endpoint for UDP port 53. */
public final class DnsWithoutEndpoints extends Diagnosis {
  static final Rule RULE =
      ClusterTopics.OBJECTS
          .or(ClusterTopics.PODS)
          .rule("cluster-dns-no-endpoints", DnsWithoutEndpoints::check);

  private static final Set<SeenLookup.Result> DENIALS =
      Set.of(SeenLookup.Result.NXDOMAIN, SeenLookup.Result.NO_DATA);

  /** What to do for each reason. {@code %s} stands for the service's namespace. */
  private static final Map<Reason, String> ADVICE =
      Map.of(
          Reason.NO_SUCH_PORT,
          "give the service a port 53 with protocol UDP",
          Reason.TARGET_PORT_UNMATCHED,
          "set the UDP port's targetPort to the number on which the server listens, or to the name"
              + " of its UDP port",
          Reason.SELECTOR_UNMATCHED,
          "make the service's selector match the labels of the DNS pods",
          Reason.SCALED_TO_ZERO,
          "scale the DNS server up to at least one replica",
          Reason.NOT_READY,
          "find out why the pods are not ready, with 'kubectl -n %s describe pods' and their logs",
          Reason.NO_PODS,
          "see that the DNS pods run and match the selector: kubectl -n %s get pods --show-labels");

  private final String service;

  private DnsWithoutEndpoints(Draft draft, String service) {
    super(draft);
    this.service = service;
  }

  /** Returns the service, as {@code namespace/name}. */
  public String service() {
    return service;
  }

  private static List<DnsWithoutEndpoints> check(Context context) {
    View view = context.view();
    List<DnsWithoutEndpoints> found = new ArrayList<>();
    for (ServiceView service : servicesAsked(view)) {
      service.dnsOutage().flatMap(outage -> diagnose(view, service, outage)).ifPresent(found::add);
    }
    view.plannedTraces().stream()
        .filter(trace -> trace.outcome().isFailure())
        .flatMap(trace -> onSendersNode(view, trace).stream())
        .findFirst()
        .ifPresent(found::add);
    return found;
  }

  private static Optional<DnsWithoutEndpoints> onSendersNode(View view, Trace trace) {
    PodLookups seen = PodLookups.at(view, trace.origin()).throughResolvConf();
    Optional<NoEndpoints> outage =
        trace
            .decisions(NoEndpoints.class)
            .filter(step -> step.reason() == Reason.NONE_ON_NODE)
            .findFirst();
    if (outage.isEmpty() || seen.anyAnswered()) {
      return Optional.empty();
    }
    String name = outage.get().service().qualifiedName();
    Span policy = outage.get().evidence().get(0).span();
    Draft draft =
        error(
                "%s drops the queries of %s, because %s"
                    .formatted(outage.get().service(), trace.origin(), outage.get().cause()))
            .about(name)
            .citing(outage.get().evidence())
            .explaining(seen.failures())
            .assuming(
                trace.assumptions().stream()
                    .filter(Assumption.ONLY_SHOWN_DNS_PODS::equals)
                    .toList())
            .fix(
                Fix.of("set internalTrafficPolicy to Cluster")
                    .editing(Edit.replace(policy, "Cluster")))
            .fix("run a DNS pod on every node");
    return Optional.of(new DnsWithoutEndpoints(draft, name));
  }

  /** Returns the cluster's DNS service, and any other at which a lookup ends. */
  private static Set<ServiceView> servicesAsked(View view) {
    ClusterView cluster = ClusterView.of(view);
    Set<ServiceView> services = new LinkedHashSet<>(cluster.dns().services());
    cluster.dns().impliedService().ifPresent(services::add);
    view.plannedTraces().stream()
        .filter(trace -> trace.outcome().isFailure())
        .flatMap(trace -> trace.decisions(NoEndpoints.class))
        .map(NoEndpoints::service)
        .forEach(
            asked -> cluster.service(asked.namespace(), asked.name()).ifPresent(services::add));
    return services;
  }

  private static Optional<DnsWithoutEndpoints> diagnose(
      View view, ServiceView service, NoEndpoints outage) {
    PodLookups sent = PodLookups.all(view).where(lookup -> isSentTo(lookup, service));
    List<Evidence> symptoms =
        sent.where(lookup -> !DENIALS.contains(lookup.seen().result())).failures();
    // A list without DNS pods is the weakest sign, since they may go by any name.
    boolean needsSymptom = outage.reason() == Reason.NO_PODS && symptoms.isEmpty();
    if (outage.doubt().isPresent() && (sent.anyAnswered() || needsSymptom)) {
      return Optional.empty();
    }
    String message =
        "%s has no ready endpoint for UDP port 53, because %s, so lookups sent to it fail"
            .formatted(service, outage.cause());
    String name = service.object().qualifiedName();
    Draft draft =
        error(message)
            .about(name)
            .citing(outage.evidence())
            .explaining(symptoms)
            .fix(fix(view, service, outage));
    outage.doubt().ifPresent(draft::toBeConfirmedBy);
    if (outage.reason() == Reason.NOT_READY) {
      queryOfCoreDns(view, service).ifPresent(draft::breaking);
    }
    return Optional.of(new DnsWithoutEndpoints(draft, name));
  }

  private static boolean isSentTo(Sighting lookup, ServiceView service) {
    if (lookup.seen().tcp()) {
      return false;
    }
    if (lookup
        .trace()
        .decisions(NoEndpoints.class)
        .anyMatch(step -> step.service().equals(service.object()))) {
      return true;
    }
    return service.addresses().isEmpty()
        ? !lookup.seen().serverChosen()
        : service.addresses().stream()
            .anyMatch(address -> PodLookups.asks(lookup, address.value()));
  }

  /** A fault that this trace meets, such as a loop, is ranked as the cause of the unready pods. */
  private static Optional<Trace> queryOfCoreDns(View view, ServiceView service) {
    return service.pods().stream()
        .flatMap(pod -> Servers.of(view).coreDnsAt(pod).stream())
        .flatMap(server -> server.probe(View.OUTSIDE_NAME).stream())
        .findFirst()
        .map(view::trace);
  }

  private static Fix fix(View view, ServiceView service, NoEndpoints outage) {
    String namespace = Printable.shellWord(service.object().namespace());
    Fix fix = Fix.of(Objects.requireNonNull(ADVICE.get(outage.reason())).formatted(namespace));
    Span blamed = outage.evidence().get(0).span();
    if (outage.reason() == Reason.SCALED_TO_ZERO) {
      return fix.editing(ManifestEdits.setNumber(blamed, 1));
    }
    if (outage.reason() == Reason.TARGET_PORT_UNMATCHED) {
      int port = udpPortOfPods(view, service);
      return blamed.text().equals(String.valueOf(port))
          ? fix
          : fix.editing(ManifestEdits.setNumber(blamed, port));
    }
    return fix;
  }

  private static int udpPortOfPods(View view, ServiceView service) {
    return service.pods().stream()
        .flatMap(place -> ClusterView.of(view).pod(place).stream())
        .flatMap(pod -> pod.udpPorts().stream())
        .findFirst()
        .orElse(Endpoint.DNS_PORT);
  }
}
