package dev.whydns.simulation.policy;

import com.google.common.collect.Streams;
import dev.whydns.cluster.PolicyVerdict;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.kubernetes.Port;
import dev.whydns.net.Endpoint;
import dev.whydns.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Applies a snapshot's NetworkPolicies to queries. It remembers where each server leads. */
public final class Policies {
  /** Orders verdicts from sure to doubtful. */
  private static final Comparator<PolicyVerdict> BY_DOUBT =
      Comparator.comparing(verdict -> verdict.doubt().isPresent());

  private record Asked(Endpoint server, Port.Transport transport, boolean clusterDns) {}

  private final Snapshot snapshot;
  private final Map<Asked, List<Destination>> destinations = new HashMap<>();

  public Policies(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  public boolean isEmpty() {
    return Cluster.of(snapshot).all(NetworkPolicy.class).isEmpty();
  }

  /**
   * Returns what stops a query on its way to every pod behind a server, or may.
   *
   * @param clusterDns whether the address is that of the cluster's DNS service
   */
  public Optional<PolicyVerdict> judge(
      Party sender, Endpoint server, Port.Transport transport, boolean clusterDns) {
    if (server.address().isSelf() || sender.addresses().contains(server.address())) {
      return Optional.empty();
    }
    List<Destination> behind =
        destinations.computeIfAbsent(
            new Asked(server, transport, clusterDns),
            key -> Destination.of(snapshot, server, transport, clusterDns));
    List<PolicyVerdict> verdicts = new ArrayList<>();
    for (Destination to : behind) {
      Optional<PolicyVerdict> surest =
          Streams.concat(
                  Isolation.egress(snapshot, sender, to).stream(),
                  Isolation.ingress(snapshot, sender, to).stream())
              .min(BY_DOUBT);
      if (surest.isEmpty()) {
        return Optional.empty();
      }
      verdicts.add(surest.get());
    }
    return verdicts.stream().max(BY_DOUBT);
  }
}
