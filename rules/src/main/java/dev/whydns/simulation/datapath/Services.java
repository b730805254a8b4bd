package dev.whydns.simulation.datapath;

import dev.whydns.cluster.NetworkComponent;
import dev.whydns.kernel.ForeignDatapath;
import dev.whydns.kernel.IpvsTable;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.ClusterDefaults;
import dev.whydns.machine.AddressTable;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.podnet.KubeProxy;
import dev.whydns.podnet.PodNetwork;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.kubernetes.DnsPods;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Located;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Which addresses are the cluster's services, and what translates them on one node. */
public final class Services {
  /** Where kubeadm puts the DNS service, and so where a pod of which nothing is shown asks. */
  private static final IpAddress USUAL_DNS = IpAddress.of("10.96.0.10");

  private final Snapshot snapshot;
  private final Place node;
  private final RuleHints hints;
  private final Set<IpAddress> dns = new LinkedHashSet<>();
  private final Optional<Located<KubeProxy.Mode>> mode;

  Services(Snapshot snapshot, Place node, RuleHints hints) {
    this.snapshot = snapshot;
    this.node = node;
    this.hints = hints;
    mode = PodNetwork.of(snapshot).kubeProxy().flatMap(KubeProxy::mode);
    dns.addAll(Located.values(hints.dnsServices()));
    dns.addAll(dnsAddresses(snapshot));
  }

  /** Returns the addresses that the cluster's objects and the pods give for its DNS service. */
  public static List<IpAddress> dnsAddresses(Snapshot snapshot) {
    Stream<IpAddress> given =
        ClusterDefaults.of(snapshot)
            .dnsAddress()
            .flatMap(word -> IpAddress.parse(word.text()))
            .stream()
            .filter(address -> !address.isSelf() && !address.isLinkLocal() && address.isPrivate())
            .filter(
                address ->
                    snapshot.places().stream()
                        .limit(1)
                        .allMatch(any -> Network.hostOf(snapshot, any, address).isEmpty()));
    return Stream.concat(
            Cluster.of(snapshot).dnsServices().stream()
                .flatMap(service -> Located.values(service.addresses()).stream()),
            given)
        .distinct()
        .toList();
  }

  /** Returns the addresses of the cluster's DNS service. */
  public List<IpAddress> dns() {
    return List.copyOf(dns);
  }

  boolean isNamed(IpAddress address) {
    return dns.contains(address) || Cluster.of(snapshot).serviceAt(address).isPresent();
  }

  boolean has(Endpoint address, Sender sender) {
    return isNamed(address.address())
        || (address.address().equals(USUAL_DNS)
            && (sender.role() == Sender.Role.POD || areProxied()))
        || node.latest(IpvsTable.class).flatMap(table -> table.service(address, false)).isPresent()
        || (areProxied() && address.port() == 443 && address.address().isPrivate());
  }

  /** Tells whether kube-proxy, or the kubelet, has left its mark on the node. */
  public boolean areProxied() {
    return hints.haveChain(RuleHints.SERVICES_CHAIN)
        || hints.haveChain("KUBE-POSTROUTING")
        || useIpvs();
  }

  public boolean useIpvs() {
    return hints.showIpvs()
        || node.latest(IpvsTable.class).filter(table -> !table.services().isEmpty()).isPresent()
        || AddressTable.of(node).stream()
            .anyMatch(entry -> entry.device().equals(Optional.of("kube-ipvs0")))
        // kube-proxy falls back to iptables if the kernel lacks IPVS.
        || (modeIs(KubeProxy.Mode.IPVS) && hints.dnsServices().isEmpty());
  }

  /** Tells whether a node-local cache has an address on this node. */
  public boolean isCached(IpAddress address) {
    return hints.untrackedServers().anyMatch(address::equals)
        || DnsPods.cacheAt(snapshot, node, address).isPresent()
        || address.equals(IpAddress.of("169.254.20.10"))
        || address.equals(IpAddress.of("169.254.25.10"));
  }

  /** Returns what else than iptables and IPVS is shown to handle packets, and pods' above all. */
  public Optional<ForeignDatapath> foreign() {
    Stream<ForeignDatapath> configured =
        Stream.concat(
            PodNetwork.of(snapshot)
                .cni(node)
                .filter(cni -> cni.plugin() == NetworkComponent.CILIUM)
                .map(cni -> new ForeignDatapath(ForeignDatapath.Kind.EBPF, cni.span()))
                .stream(),
            mode
                .filter(any -> modeIs(KubeProxy.Mode.REPLACED) || modeIs(KubeProxy.Mode.NFTABLES))
                .map(
                    shown ->
                        new ForeignDatapath(
                            modeIs(KubeProxy.Mode.NFTABLES)
                                ? ForeignDatapath.Kind.NFTABLES
                                : ForeignDatapath.Kind.EBPF,
                            shown.span()))
                .stream());
    return Stream.concat(node.all(ForeignDatapath.class).stream(), configured)
        .max(Comparator.comparing(ForeignDatapath::kind));
  }

  /** Tells whether pods' packets may never meet iptables at all. */
  public boolean bypassRules() {
    return foreign().filter(other -> other.kind() != ForeignDatapath.Kind.NFTABLES).isPresent();
  }

  private boolean modeIs(KubeProxy.Mode wanted) {
    return mode.filter(shown -> shown.value() == wanted).isPresent();
  }
}
