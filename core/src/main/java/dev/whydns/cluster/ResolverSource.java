package dev.whydns.cluster;

/** Whose nameservers and search list the kubelet gives a pod. */
public final class ResolverSource {
  /** The cluster's DNS: ClusterFirst, or ClusterFirstWithHostNet. */
  public static final ResolverSource CLUSTER = new ResolverSource("the cluster's DNS");

  /** The node's resolver: Default, or ClusterFirst with hostNetwork. */
  public static final ResolverSource NODE = new ResolverSource("the node's resolver");

  /** Nothing but the pod's own dnsConfig: None. */
  public static final ResolverSource DNS_CONFIG = new ResolverSource("only its dnsConfig");

  private final String title;

  private ResolverSource(String title) {
    this.title = title;
  }

  @Override
  public String toString() {
    return title;
  }
}
