package dev.whydns.view.kernel;

import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Fact;
import dev.whydns.source.Located;
import java.util.List;

/** What translates the addresses of a cluster's services on one node. */
public interface ServiceProxy {
  /** Tells whether kube-proxy or the kubelet has left its mark on the node. */
  boolean isPresent();

  /** Returns the addresses for which the node has rules of the cluster's DNS service. */
  List<Located<IpAddress>> dnsRules();

  /** Returns all the endpoints of a service, or none if they are not all known. */
  List<Located<IpAddress>> endpoints(Endpoint service);

  /** Tells whether a cache on the node takes the queries for an address. */
  boolean isCached(IpAddress address);

  /**
   * Tells whether the node's pods share a bridge and reach a service with their own addresses, so
   * that a reply from the same node crosses only that bridge.
   */
  Fact<Boolean> repliesOverBridge();

  /** Tells whether a DNS pod may be on this node without any rule showing it. */
  boolean mayHaveUnseenDnsPod();
}
