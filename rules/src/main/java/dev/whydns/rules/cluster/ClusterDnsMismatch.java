package dev.whydns.rules.cluster;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.PodFailure;
import dev.whydns.kubernetes.Port;
import dev.whydns.kubernetes.Service;
import dev.whydns.kubernetes.Workload;
import dev.whydns.machine.SocketTable;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.edits.ManifestEdits;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.kubernetes.DnsPods;
import dev.whydns.simulation.kubernetes.Kubelet;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.source.Word;
import dev.whydns.symptom.Symptom;
import dev.whydns.view.Sighting;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The kubelet's DNS address is neither the DNS service's nor a node-local cache's, or it has none.
 */
public final class ClusterDnsMismatch extends Diagnosis {
  static final Rule RULE = Rule.of("cluster-dns-mismatch", ClusterDnsMismatch::check);

  private static final Need SERVICE = new Need("kubectl -n kube-system get svc");
  private static final String RESTART = ", restart the kubelet and recreate the pods";

  private final Optional<IpAddress> given;
  private final List<IpAddress> serviceAddresses;

  private ClusterDnsMismatch(
      Draft draft, Optional<IpAddress> given, List<Located<IpAddress>> serviceAddresses) {
    super(draft);
    this.given = given;
    this.serviceAddresses = Located.values(serviceAddresses);
  }

  /** Returns the address that pods are given, or nothing if the kubelet has none. */
  public Optional<IpAddress> given() {
    return given;
  }

  /** Returns the addresses of the DNS service, as far as they are known. */
  public List<IpAddress> serviceAddresses() {
    return serviceAddresses;
  }

  private static Stream<ClusterDnsMismatch> check(Context context) {
    List<Service> services = Cluster.of(context.snapshot()).dnsServices();
    List<Located<IpAddress>> addresses =
        services.stream().flatMap(service -> service.addresses().stream()).toList();
    List<GivenToPods> given = GivenToPods.nameservers(context.snapshot());
    if (addresses.isEmpty() != given.isEmpty()) {
      context.unchecked(given.isEmpty() ? Kubelet.SETTINGS : SERVICE);
    }
    Stream<ClusterDnsMismatch> wrong =
        given.stream()
            .filter(any -> !addresses.isEmpty())
            .flatMap(
                server ->
                    IpAddress.parse(server.value().text())
                        .flatMap(
                            address -> wrong(context, server, address, services.get(0), addresses))
                        .stream());
    return Stream.concat(wrong, none(context, addresses).stream());
  }

  private static Optional<ClusterDnsMismatch> wrong(
      Context context,
      GivenToPods server,
      IpAddress address,
      Service service,
      List<Located<IpAddress>> addresses) {
    Snapshot snapshot = context.snapshot();
    List<Sighting> asked =
        PodLookups.where(context, sighting -> PodLookups.asks(sighting, address));
    boolean works =
        PodLookups.anyAnswered(
            asked.stream()
                .filter(sighting -> PodLookups.isForClusterName(context, sighting))
                .toList());
    if (works || Located.values(addresses).contains(address) || mayServeDns(snapshot, address)) {
      return Optional.empty();
    }
    List<Place> caches = DnsPods.caches(snapshot);
    List<Word> bound = caches.stream().flatMap(cache -> DnsPods.boundBy(cache).stream()).toList();
    boolean cacheRuledOut =
        caches.isEmpty()
            ? Cluster.of(snapshot).listing(Workload.POD, Metadata.SYSTEM_NAMESPACE).isPresent()
            : !bound.isEmpty()
                && bound.stream()
                    .allMatch(
                        word ->
                            IpAddress.parse(word.text())
                                .filter(each -> !each.isUnspecified())
                                .isPresent());
    boolean mayBeCache = !cacheRuledOut && (address.isLinkLocal() || !caches.isEmpty());
    if (mayBeCache) {
      context.unchecked(
          new Need("kubectl -n kube-system get pods,configmap/node-local-dns -o yaml"));
      return Optional.empty();
    }
    IpAddress right = addresses.get(0).value();
    Draft draft =
        Diagnosis.draft(
                server.first() ? Severity.ERROR : Severity.WARNING,
                "pods are given the nameserver "
                    + address
                    + ", but "
                    + service.metadata()
                    + " is at "
                    + right
                    + (server.first()
                        ? ", so their lookups do not reach the cluster's DNS"
                        : ", so cluster names fail whenever a pod falls back on it"))
            .about(address)
            .citing(server.evidence())
            .citing(addresses.get(0).span(), "this is the address of " + service.metadata())
            .explaining(PodLookups.failures(asked))
            .fix(
                Fix.of("set the kubelet's clusterDNS to " + right + RESTART)
                    .editing(ManifestEdits.replaceKubeletValue(snapshot, server.value(), right)));
    bound.stream()
        .limit(1)
        .forEach(word -> draft.citing(word.span(), "the node-local cache listens here"));
    asked.stream()
        .filter(sighting -> sighting.seen().isFailure())
        .forEach(sighting -> draft.breaking(sighting.trace()));
    draft.fix(
        address.isLinkLocal()
            ? Fix.of("run a node-local cache on " + address).costing("one more pod on every node")
            : Fix.of("recreate " + service.metadata() + " with clusterIP " + address)
                .costing("the address must lie in the service range, and lookups fail meanwhile"));
    return Optional.of(new ClusterDnsMismatch(draft, Optional.of(address), addresses));
  }

  /** Another service on port 53, a cache, or a program on a node may well pass queries on. */
  private static boolean mayServeDns(Snapshot snapshot, IpAddress address) {
    Optional<Service> other = Cluster.of(snapshot).serviceAt(address);
    if (other.isPresent()) {
      return other.get().ports().stream().anyMatch(Port::isUdpDns);
    }
    Place anywhere = snapshot.places().get(0);
    return address.isLoopback()
        || DnsPods.cacheAt(snapshot, anywhere, address).isPresent()
        || Network.hostOf(snapshot, anywhere, address)
            .filter(
                host ->
                    !SocketTable.listenerAt(host, SocketTable.Protocol.UDP, Endpoint.dns(address))
                        .isAbsent())
            .isPresent();
  }

  private static Optional<ClusterDnsMismatch> none(
      Context context, List<Located<IpAddress>> addresses) {
    List<Fact<List<Word>>> settings =
        Kubelet.all(context.snapshot()).stream().map(Kubelet::clusterDns).toList();
    Optional<Fact<List<Word>>> empty =
        settings.stream()
            .filter(setting -> setting.isAbsent() || setting.is(List.of()))
            .findFirst();
    List<Evidence> events =
        context
            .places()
            .flatMap(place -> place.all(PodFailure.NoClusterDns.class).stream())
            .map(Symptom::evidence)
            .limit(3)
            .toList();
    // A kubelet that runs only static pods needs no cluster DNS.
    if (events.isEmpty() && (empty.isEmpty() || addresses.isEmpty())) {
      return Optional.empty();
    }
    Draft draft =
        Diagnosis.error(
                "the kubelet has no clusterDNS, so it gives every pod the node's resolver, which"
                    + " does not know the cluster's names")
            .about("none")
            .citing(empty.map(Fact::evidence).orElse(List.of()))
            .explaining(events)
            .explaining(
                PodLookups.failures(
                    PodLookups.where(
                        context,
                        sighting ->
                            !sighting.seen().serverChosen()
                                && PodLookups.isForClusterName(context, sighting))))
            .fix(
                "set the kubelet's clusterDNS to "
                    + (addresses.isEmpty()
                        ? "the address of the DNS service"
                        : addresses.get(0).value())
                    + RESTART);
    return Optional.of(new ClusterDnsMismatch(draft, Optional.empty(), addresses));
  }
}
