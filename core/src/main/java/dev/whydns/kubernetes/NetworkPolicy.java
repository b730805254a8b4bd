package dev.whydns.kubernetes;

import dev.whydns.cluster.ApiObject;
import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;

/**
 * A NetworkPolicy. A pod that some policies isolate in a direction may do only what one of their
 * rules allows.
 *
 * @param ingress the rules, at the line that isolates the pods; empty if this policy does not
 * @param span the whole specification
 */
public record NetworkPolicy(
    Metadata metadata,
    LabelSelector pods,
    Optional<Located<List<Allowance>>> ingress,
    Optional<Located<List<Allowance>>> egress,
    Span span)
    implements ClusterObject {
  public static final String KIND = ApiObject.NETWORK_POLICY;

  /** One rule. An empty list of peers or of ports stands for all. */
  public record Allowance(List<Peer> peers, List<Ports> ports, Span span) {}

  /** The other end of a connection. */
  public sealed interface Peer {
    /** Pods in the policy's own namespace, or in those that a selector picks. */
    record Pods(Optional<LabelSelector> namespaces, LabelSelector pods) implements Peer {}

    /** An ipBlock. */
    record Block(Cidr cidr, List<Cidr> except) implements Peer {
      public boolean covers(IpAddress address) {
        return cidr.contains(address) && except.stream().noneMatch(hole -> hole.contains(address));
      }
    }

    /** A peer that a template leaves open. */
    record Unknown() implements Peer {}
  }

  /**
   * Ports of one protocol.
   *
   * @param port a number or the name of a container's port; empty for every port
   */
  public record Ports(Port.Transport transport, Optional<Word> port, Optional<Integer> endPort) {}
}
