package dev.whydns.view.cluster;

import dev.whydns.cluster.ApiObject;
import dev.whydns.cluster.KubeletView;
import dev.whydns.cluster.PolicyCutOff;
import dev.whydns.cluster.ResolverCut;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.Service;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.cluster.CutOffs;
import dev.whydns.simulation.cluster.ResolverCuts;
import dev.whydns.simulation.kubernetes.Kubelet;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.view.View;
import java.util.List;
import java.util.Optional;

/**
 * The Kubernetes cluster that the input shows, as it is in effect. Any set of objects is partial
 * unless {@link #listsAll} says otherwise.
 */
public final class ClusterView {
  private final Snapshot snapshot;
  private final Cluster objects;
  private final ClusterDns dns;
  private final ClusterNaming names;
  private final PodNetworkView network;

  private ClusterView(View view) {
    snapshot = view.snapshot();
    objects = Cluster.of(snapshot);
    dns = new ClusterDns(snapshot);
    names = new ClusterNaming(snapshot);
    network = new PodNetworkView(view, dns);
  }

  public static ClusterView of(View view) {
    return view.part(ClusterView.class, ClusterView::new);
  }

  /** Returns every pod. A workload whose pods are not shown counts as one. */
  public List<PodView> pods() {
    return snapshot.places().stream().flatMap(place -> pod(place).stream()).toList();
  }

  /** Returns the pod at a place, if it is one. */
  public Optional<PodView> pod(Place place) {
    return Pod.of(place).map(pod -> new PodView(snapshot, names, place, pod));
  }

  public List<ServiceView> services() {
    return objects.all(Service.class).stream().map(this::view).toList();
  }

  public Optional<ServiceView> service(String namespace, String name) {
    return objects.service(namespace, name).map(this::view);
  }

  /** Returns the Service that has a cluster address. */
  public Optional<ServiceView> serviceAt(IpAddress address) {
    return objects.serviceAt(address).map(this::view);
  }

  /** Returns the kubelets whose settings are shown. */
  public List<KubeletView> kubelets() {
    return List.copyOf(Kubelet.all(snapshot));
  }

  /** Tells whether a node shows a kubelet: its settings, or that it runs. */
  public boolean hasKubelet(Place node) {
    return Kubelet.isShownOn(node);
  }

  /** Returns the kubelet of a node, or of the node on which a pod runs. */
  public KubeletView kubelet(Place place) {
    return Kubelet.of(snapshot, place);
  }

  /** Tells whether the input holds every object of a kind, such as Pod, in a namespace. */
  public boolean listsAll(String kind, String namespace) {
    return kind.equals(ApiObject.NETWORK_POLICY)
        ? objects.unlistedPolicies(namespace).isEmpty()
        : objects.listing(kind, namespace).isPresent();
  }

  /** Returns the cluster's DNS service, its pods, and what pods are told of it. */
  public ClusterDns dns() {
    return dns;
  }

  /** Returns what tells the cluster's names from others. */
  public ClusterNaming names() {
    return names;
  }

  /** Returns the address ranges of pods, Services and containers. */
  public PodNetworkView network() {
    return network;
  }

  /** Returns the pods that NetworkPolicies leave no way to any of their nameservers, or may. */
  public List<PolicyCutOff> policyCutOffs() {
    return CutOffs.all(snapshot);
  }

  /**
   * Returns what the kubelet's limits cut: one for each set of alike pods, then one for each node
   * that runs a kubelet, for the pods to come.
   */
  public List<ResolverCut> resolverCuts() {
    return ResolverCuts.all(snapshot);
  }

  private ServiceView view(Service service) {
    return new ServiceView(snapshot, service);
  }
}
