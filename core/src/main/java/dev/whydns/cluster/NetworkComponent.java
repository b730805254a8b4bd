package dev.whydns.cluster;

/** A part of a cluster or a machine that has a say in the pods' or containers' network. */
public final class NetworkComponent {
  public static final NetworkComponent KUBEADM = new NetworkComponent("KUBEADM", "kubeadm");

  /** The controller manager or the API server. */
  public static final NetworkComponent CONTROL_PLANE =
      new NetworkComponent("CONTROL_PLANE", "the control plane");

  /** A Node object. */
  public static final NetworkComponent NODE = new NetworkComponent("NODE", "the Node object");

  public static final NetworkComponent KUBE_PROXY =
      new NetworkComponent("KUBE_PROXY", "kube-proxy");

  /** k3s or RKE2. */
  public static final NetworkComponent K3S = new NetworkComponent("K3S", "k3s");

  /** The kind of cluster, where no setting is shown. */
  public static final NetworkComponent PLATFORM =
      new NetworkComponent("PLATFORM", "the platform's defaults");

  public static final NetworkComponent ACS_ENGINE =
      new NetworkComponent("ACS_ENGINE", "the API model");
  public static final NetworkComponent DOCKER = new NetworkComponent("DOCKER", "Docker");
  public static final NetworkComponent FLANNEL = new NetworkComponent("FLANNEL", "flannel");
  public static final NetworkComponent CALICO = new NetworkComponent("CALICO", "Calico");
  public static final NetworkComponent CILIUM = new NetworkComponent("CILIUM", "Cilium");
  public static final NetworkComponent WEAVE = new NetworkComponent("WEAVE", "Weave Net");
  public static final NetworkComponent KUBE_ROUTER =
      new NetworkComponent("KUBE_ROUTER", "kube-router");

  /** Any other CNI plugin, such as bridge or ptp. */
  public static final NetworkComponent CNI_PLUGIN =
      new NetworkComponent("CNI_PLUGIN", "the CNI plugin");

  private final String name;
  private final String title;

  private NetworkComponent(String name, String title) {
    this.name = name;
    this.title = title;
  }

  /** Returns the name of the constant, which never changes. */
  public String name() {
    return name;
  }

  @Override
  public String toString() {
    return title;
  }
}
