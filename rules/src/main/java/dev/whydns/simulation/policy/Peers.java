package dev.whydns.simulation.policy;

import dev.whydns.cluster.NetworkComponent;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.kubernetes.NetworkPolicy.Peer;
import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.podnet.PodNetwork;
import dev.whydns.simulation.kubernetes.DnsPods;
import dev.whydns.snapshot.Snapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Matches the other end of a query against the peers of a policy's rule.
 *
 * @param asked the address that the client used
 */
record Peers(Snapshot snapshot, Party party, IpAddress asked, boolean egress) {
  private static final String NAME_LABEL = "kubernetes.io/metadata.name";
  private static final List<Cidr> PRIVATE =
      Stream.of("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")
          .flatMap(text -> Cidr.parse(text).stream())
          .toList();

  /** A rule with no peers takes all. */
  Allowed include(List<Peer> peers, NetworkPolicy policy) {
    return peers.isEmpty()
        ? Allowed.YES
        : Allowed.any(peers.stream().map(peer -> match(peer, policy)));
  }

  private Allowed match(Peer peer, NetworkPolicy policy) {
    if (peer instanceof Peer.Pods pods) {
      return matchPods(pods, policy);
    }
    return peer instanceof Peer.Block block ? matchBlock(block) : Allowed.MAYBE;
  }

  private Allowed matchPods(Peer.Pods pods, NetworkPolicy policy) {
    if (party.namespace().isEmpty()) {
      return Allowed.NO;
    }
    String namespace = party.namespace().get();
    Allowed inNamespace =
        pods.namespaces().isPresent()
            ? labelsOf(namespace).meet(pods.namespaces().get())
            : Allowed.of(namespace.equals(policy.namespace()));
    // Whether a selector matches a pod on the host's network is up to the plugin.
    Allowed asPod = party.onHostNetwork() ? Allowed.MAYBE : Allowed.YES;
    return asPod.and(inNamespace).and(party.labels().meet(pods.pods()));
  }

  /** The API server gives every namespace its name as a label. A table's row shows no others. */
  private Labels labelsOf(String namespace) {
    Map<String, String> labels = new HashMap<>(Cluster.of(snapshot).namespaceLabels(namespace));
    boolean whole = !labels.isEmpty();
    labels.put(NAME_LABEL, namespace);
    return new Labels(labels, whole, Map.of());
  }

  private Allowed matchBlock(Peer.Block block) {
    // The usual address only stands in for one that is not shown, and says nothing of its family.
    boolean familyShown =
        !asked.equals(DnsPods.usualAddress(snapshot)) || DnsPods.shownAddress(snapshot).isPresent();
    if (familyShown && block.cidr().network().isV6() != asked.isV6()) {
      return Allowed.NO;
    }
    boolean everything = block.cidr().prefixLength() == 0 && block.except().isEmpty();
    if (everything || party.addresses().stream().anyMatch(block::covers)) {
      // Cilium matches pods by identity alone, and never by an ipBlock.
      boolean byIdentity =
          party.namespace().isPresent() && PodNetwork.of(snapshot).uses(NetworkComponent.CILIUM);
      return byIdentity ? Allowed.MAYBE : Allowed.YES;
    }
    // A few plugins apply policies before the service address is translated.
    boolean untranslated = egress && block.covers(asked);
    return untranslated || (party.addresses().isEmpty() && mayHoldPods(block))
        ? Allowed.MAYBE
        : Allowed.NO;
  }

  private static boolean mayHoldPods(Peer.Block block) {
    return block.cidr().prefixLength() < block.cidr().network().bitLength()
        && PRIVATE.stream()
            .filter(block.cidr()::overlaps)
            .anyMatch(range -> block.except().stream().noneMatch(cidr -> cidr.contains(range)));
  }
}
