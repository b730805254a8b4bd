package dev.whydns.view.cluster;

import dev.whydns.cluster.ApiObject;
import dev.whydns.cluster.ResolverSource;
import dev.whydns.coredns.log.LogEntry;
import dev.whydns.kubernetes.ClusterResolver;
import dev.whydns.kubernetes.NeededHost;
import dev.whydns.kubernetes.NeededHosts;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.PodSpec;
import dev.whydns.kubernetes.Port;
import dev.whydns.machine.Release;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.addresses.AddressOwners;
import dev.whydns.simulation.cluster.PodClasses;
import dev.whydns.simulation.files.EffectiveFiles;
import dev.whydns.simulation.kubernetes.Kubelet;
import dev.whydns.simulation.kubernetes.PodResolver;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One pod, or any pod of a workload. */
public final class PodView {

  private final Snapshot snapshot;
  private final ClusterNaming names;
  private final Place place;
  private final Pod pod;

  PodView(Snapshot snapshot, ClusterNaming names, Place place, Pod pod) {
    this.snapshot = snapshot;
    this.names = names;
    this.place = place;
    this.pod = pod;
  }

  public Place place() {
    return place;
  }

  public ApiObject object() {
    return pod.metadata();
  }

  /** Returns the object that holds the specification: the pod itself, or its workload. */
  public ApiObject specifiedBy() {
    return pod.specifiedBy();
  }

  /** Returns the command that prints the specification. */
  public Need manifest() {
    return pod.manifest();
  }

  /** Returns whose resolver the pod gets, by its {@code dnsPolicy} and {@code hostNetwork}. */
  public Fact<ResolverSource> resolverSource() {
    return PodResolver.source(place, pod);
  }

  /**
   * Returns the pod's nameservers, search list and options: from its resolv.conf if that is shown,
   * and else as the kubelet writes them.
   */
  public Fact<ResolverSettings> resolver() {
    return EffectiveFiles.resolvConf(snapshot, place).map(ResolvReader.go()::read);
  }

  /** Returns the nameservers that the pod's own {@code dnsConfig} adds. */
  public List<Word> ownNameservers() {
    return pod.spec().map(spec -> spec.dnsConfig().nameservers()).orElse(List.of());
  }

  /**
   * Tells whether the pod is known to be given another resolver than the cluster's, by its
   * specification or by its resolv.conf.
   */
  public Fact<Boolean> bypassesClusterDns() {
    Fact<ResolverSource> source = resolverSource();
    if (source.isKnown()) {
      return source.map(
          given -> given != ResolverSource.CLUSTER && ClusterResolver.seenIn(place).isEmpty());
    }
    Optional<ResolvConf> shown = place.file(FilePath.RESOLV_CONF, ResolvConf.class).value();
    // A kubelet with no cluster DNS gives every pod such a file, whatever the pod's policy.
    if (shown.isEmpty()
        || hasClusterSearch(shown.get())
        || Kubelet.of(snapshot, place).clusterDns().is(List.of())) {
      return Fact.unknown(manifest());
    }
    Evidence[] line =
        shown.get().lines("nameserver").stream()
            .limit(1)
            .map(first -> new Evidence(first.span(), "this file lacks the cluster's search list"))
            .toArray(Evidence[]::new);
    return Fact.known(true, Origin.observed(line));
  }

  private boolean hasClusterSearch(ResolvConf file) {
    ResolverSettings settings = ResolvReader.go().read(file);
    return settings.searchUnknown()
        || settings.searchWords().stream()
            .anyMatch(domain -> names.isUnderServices(DomainName.of(domain.text())));
  }

  /**
   * Returns the hosts that its containers' commands, variables and ConfigMaps tell it to connect
   * to.
   */
  public List<Word> neededNames() {
    List<Word> names = new ArrayList<>();
    for (NeededHosts needs : place.all(NeededHosts.class)) {
      needs.hosts().stream()
          .filter(NeededHost::isAskedInPod)
          .map(NeededHost::name)
          .forEach(names::add);
    }
    return List.copyOf(names);
  }

  public boolean usesHostNetwork() {
    return Network.sharesHostNetwork(place);
  }

  /** Returns its addresses on the pod network. It has none if it uses the host's. */
  public List<Located<IpAddress>> addresses() {
    return usesHostNetwork()
        ? List.of()
        : pod.status().addresses().stream().filter(address -> !isOfNode(address.value())).toList();
  }

  /** A table does not show hostNetwork, but such a pod has its node's address. */
  private boolean isOfNode(IpAddress address) {
    return AddressOwners.hostOf(snapshot, place.node().orElse(place), address)
        .filter(host -> host.kind() == Place.Kind.NODE)
        .isPresent();
  }

  /** Tells whether it is shown to have more than one container. */
  public boolean hasSidecars() {
    return pod.containers().size() > 1;
  }

  /** Returns the UDP ports that its containers declare. */
  public List<Integer> udpPorts() {
    return pod.ports().stream()
        .filter(port -> port.transport() == Port.Transport.UDP)
        .map(Port::number)
        .toList();
  }

  /** Returns whether it is ready, if that is shown. */
  public Optional<Located<Boolean>> ready() {
    return pod.status().ready();
  }

  /** Returns the STATUS column, such as Running or CrashLoopBackOff, if that is shown. */
  public Optional<Word> state() {
    return pod.status().state();
  }

  /** Tells whether the pod's log shows that CoreDNS got as far as to start. */
  public boolean hasStartedCoreDns() {
    return !place.all(LogEntry.class).isEmpty() || Release.of(place, Program.COREDNS).isPresent();
  }

  /** Tells whether one of its containers has {@code allowPrivilegeEscalation: false}. */
  public Fact<Boolean> forbidsPrivilegeEscalation() {
    if (pod.spec().filter(PodSpec::isWhole).isEmpty()) {
      return Fact.unknown(manifest());
    }
    String note =
        "securityContext of " + specifiedBy() + " forbids the SELinux transition at start";
    return pod.containers().stream()
        .flatMap(container -> container.allowPrivilegeEscalation().stream())
        .filter(allowed -> !allowed.value())
        .findFirst()
        .map(line -> Fact.known(true, Origin.configured(new Evidence(line.span(), note))))
        .orElseGet(() -> Fact.known(false, Origin.configured()));
  }

  /** Returns the line that takes NET_BIND_SERVICE from an official CoreDNS image that needs it. */
  public Optional<Evidence> droppedBindCapability() {
    return pod.containers().stream()
        .filter(
            each ->
                each.image().filter(image -> image.text().contains("coredns/coredns:")).isPresent())
        .filter(
            each -> each.imageVersion().filter(tag -> tag.value().isAtLeast(1, 11, 0)).isPresent())
        .flatMap(each -> each.droppedBindCapability().stream())
        .map(line -> new Evidence(line, "this drops NET_BIND_SERVICE, and nothing adds it"))
        .findFirst();
  }

  /** Tells whether this is CoreDNS, kube-dns or a node-local cache, by its image or its name. */
  public boolean isDnsServer() {
    return pod.isDnsServer();
  }

  /** Tells whether one of its containers may take queries on the pod's loopback. */
  public boolean mayServeDns() {
    return PodClasses.mayServeDns(pod);
  }

  /** Returns the pods whose lookups take the same way, this one included. */
  public List<Place> alikePods() {
    return PodClasses.peers(snapshot, place);
  }

  @Override
  public String toString() {
    return place.toString();
  }
}
