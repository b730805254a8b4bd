package dev.whydns.podnet;

import dev.whydns.cluster.NetworkComponent;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.Optional;

/**
 * How pods are attached to their node.
 *
 * @param bridge the Linux bridge that they share; empty if each is routed
 * @param masquerades whether what leaves the pod range gets the node's address, if that is shown
 */
public record Cni(
    NetworkComponent plugin,
    Optional<String> bridge,
    Optional<Located<Boolean>> masquerades,
    Span span) {
  public boolean isBridged() {
    return bridge.isPresent();
  }
}
