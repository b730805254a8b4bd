package dev.whydns.rules.cluster;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.Endpoints;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.Port;
import dev.whydns.kubernetes.Service;
import dev.whydns.net.Endpoint;
import dev.whydns.rules.edits.ManifestEdits;
import dev.whydns.simulation.coredns.CoreDnsServer;
import dev.whydns.simulation.kubernetes.Backends;
import dev.whydns.simulation.kubernetes.DnsPods;
import dev.whydns.simulation.kubernetes.NoEndpoints;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Printable;
import dev.whydns.view.Sighting;
import dev.whydns.view.View;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The DNS service has no ready endpoint for UDP port 53. */
public final class DnsWithoutEndpoints extends Diagnosis {
  static final Rule RULE = Rule.of("cluster-dns-no-endpoints", DnsWithoutEndpoints::check);

  private static final Set<SeenLookup.Result> REPLIED =
      Set.of(SeenLookup.Result.ANSWERED, SeenLookup.Result.NXDOMAIN, SeenLookup.Result.NO_DATA);

  private final String service;

  private DnsWithoutEndpoints(Draft draft, String service) {
    super(draft);
    this.service = service;
  }

  /** Returns the service, as {@code namespace/name}. */
  public String service() {
    return service;
  }

  private static Stream<DnsWithoutEndpoints> check(Context context) {
    Cluster cluster = Cluster.of(context.snapshot());
    Stream<Service> reached =
        context
            .plannedTraces()
            .filter(trace -> trace.outcome().isFailure())
            .flatMap(trace -> trace.decisions(NoEndpoints.class))
            .map(NoEndpoints::service);
    List<Service> own =
        cluster.dnsServices().isEmpty()
            ? implied(context, cluster).stream().toList()
            : cluster.dnsServices();
    return Stream.concat(own.stream(), reached)
        .distinct()
        .flatMap(service -> diagnose(context, service).stream());
  }

  /** A paste often shows the endpoints or the pods, and not the service itself. */
  private static Optional<Service> implied(Context context, Cluster cluster) {
    Stream<Metadata> endpoints =
        cluster.all(Endpoints.class).stream()
            .map(
                set ->
                    new Metadata(
                        Service.KIND,
                        set.namespace(),
                        set.service(),
                        Map.of(),
                        set.metadata().span()));
    boolean failing =
        !PodLookups.failures(PodLookups.where(context, DnsWithoutEndpoints::gotNoReply)).isEmpty();
    Stream<Metadata> pods =
        DnsPods.servers(context.snapshot()).stream()
            .filter(any -> failing)
            .flatMap(place -> Pod.of(place).stream())
            .map(
                pod ->
                    new Metadata(
                        Service.KIND,
                        pod.namespace(),
                        "kube-dns",
                        Map.of(),
                        pod.metadata().span()));
    return Stream.concat(endpoints, pods)
        .map(
            metadata ->
                new Service(
                    metadata,
                    List.of(),
                    false,
                    Optional.empty(),
                    List.of(
                        new Port(
                            "",
                            Endpoint.DNS_PORT,
                            Port.Transport.UDP,
                            Optional.empty(),
                            metadata.span())),
                    Optional.empty(),
                    false,
                    false))
        .filter(Service::isClusterDns)
        .findFirst();
  }

  private static boolean gotNoReply(Sighting sighting) {
    return !REPLIED.contains(sighting.seen().result());
  }

  private static Optional<DnsWithoutEndpoints> diagnose(Context context, Service service) {
    Backends backends =
        new Backends(context.snapshot(), service, Endpoint.DNS_PORT, Port.Transport.UDP);
    if (backends.lack().isEmpty()) {
      return Optional.empty();
    }
    Backends.Lack lack = backends.lack().get();
    List<Sighting> through =
        PodLookups.where(
            context, sighting -> !sighting.seen().tcp() && goesThrough(sighting, service));
    List<Evidence> symptoms =
        PodLookups.failures(through.stream().filter(DnsWithoutEndpoints::gotNoReply).toList());
    boolean unproven = lack.need().isPresent();
    if (unproven
        && (PodLookups.anyAnswered(through)
            || (symptoms.isEmpty() && lack.decision().reason() == NoEndpoints.Reason.NO_PODS))) {
      return Optional.empty();
    }
    Draft draft =
        Diagnosis.error(
                service.metadata()
                    + " has no ready endpoint for UDP port 53, because "
                    + lack.decision().cause()
                    + ", so lookups sent to it fail")
            .about(service.metadata().qualifiedName())
            .citing(lack.evidence())
            .explaining(symptoms)
            .fix(Fix.of(fix(lack.decision())).editing(edits(lack, backends)));
    lack.need().ifPresent(draft::toBeConfirmedBy);
    // What keeps CoreDNS from running lies on the way of its own queries, and is then the cause of
    // this.
    backends.pods().stream()
        .filter(any -> lack.decision().reason() == NoEndpoints.Reason.NOT_READY)
        .flatMap(pod -> CoreDnsServer.at(context.snapshot(), pod).stream())
        .flatMap(server -> server.probe(View.OUTSIDE_NAME).stream())
        .limit(1)
        .map(context::trace)
        .forEach(draft::breaking);
    return Optional.of(new DnsWithoutEndpoints(draft, service.metadata().qualifiedName()));
  }

  private static boolean goesThrough(Sighting sighting, Service service) {
    return sighting
            .trace()
            .decisions(NoEndpoints.class)
            .anyMatch(step -> step.service().equals(service))
        || (service.addresses().isEmpty()
            ? !sighting.seen().serverChosen()
            : service.addresses().stream()
                .anyMatch(address -> PodLookups.asks(sighting, address.value())));
  }

  private static String fix(NoEndpoints step) {
    String namespace = Printable.shellWord(step.service().namespace());
    return switch (step.reason()) {
      case NO_SUCH_PORT -> "give the service a port 53 with protocol UDP";
      case TARGET_PORT_UNMATCHED ->
          "set the UDP port's targetPort to the number on which the server listens, or to the name"
              + " of its UDP port";
      case SELECTOR_UNMATCHED -> "make the service's selector match the labels of the DNS pods";
      case SCALED_TO_ZERO -> "scale the DNS server up to at least one replica";
      case NOT_READY ->
          "find out why the pods are not ready, with 'kubectl -n "
              + namespace
              + " describe pods' and their logs";
      case NO_PODS ->
          "see that the DNS pods run and match the selector: kubectl -n "
              + namespace
              + " get pods --show-labels";
    };
  }

  private static List<Edit> edits(Backends.Lack lack, Backends backends) {
    Span blamed = lack.evidence().get(0).span();
    return switch (lack.decision().reason()) {
      case TARGET_PORT_UNMATCHED ->
          ManifestEdits.setNumber(
              blamed,
              backends.pods().stream()
                  .flatMap(place -> Pod.of(place).stream())
                  .flatMap(pod -> pod.containers().stream())
                  .flatMap(container -> container.ports().stream())
                  .filter(port -> port.transport() == Port.Transport.UDP)
                  .map(Port::number)
                  .findFirst()
                  .orElse(Endpoint.DNS_PORT));
      case SCALED_TO_ZERO -> ManifestEdits.setNumber(blamed, 1);
      default -> List.of();
    };
  }
}
