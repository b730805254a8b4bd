package dev.whydns.simulation.policy;

import dev.whydns.cluster.PolicyVerdict;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.kubernetes.Port;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies a snapshot's NetworkPolicies to queries. It remembers where each server leads. */
public final class Policies {
  /** Orders verdicts from sure to doubtful. */
  private static final Comparator<PolicyVerdict> BY_DOUBT =
      Comparator.comparing(verdict -> verdict.doubt().isPresent());

  record Asked(Endpoint server, Port.Transport transport, boolean clusterDns) {}

  private final Snapshot snapshot;
  private final Map<Asked, List<Destination>> destinations = new HashMap<>();
  private final Map<Map.Entry<String, Boolean>, List<Tier>> tiers = new HashMap<>();

  public Policies(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  public boolean isEmpty() {
    return Cluster.of(snapshot).all(NetworkPolicy.class).isEmpty();
  }

  /**
   * Returns what stops every query on its way to every pod behind a server, or may.
   *
   * @param clusterDns whether the address is that of the cluster's DNS service
   */
  public Optional<PolicyVerdict> judge(
      Party sender, Endpoint server, Port.Transport transport, boolean clusterDns) {
    return judge(sender, new Asked(server, transport, clusterDns), Optional.empty());
  }

  /** Returns what stops a query for one name, or may. */
  Optional<PolicyVerdict> judge(Party sender, Asked asked, Optional<DomainName> name) {
    if (asked.server.address().isSelf() || sender.addresses().contains(asked.server.address())) {
      return Optional.empty();
    }
    List<PolicyVerdict> verdicts = new ArrayList<>();
    for (Destination to : behind(asked)) {
      Optional<PolicyVerdict> surest =
          Stream.of(true, false)
              .flatMap(
                  egress ->
                      new Isolation(snapshot, sender, to, name, egress)
                          .judge(tiersOf(egress ? sender : to.party(), egress)).stream())
              .min(BY_DOUBT);
      if (surest.isEmpty()) {
        return Optional.empty();
      }
      verdicts.add(surest.get());
    }
    return verdicts.stream().max(BY_DOUBT);
  }

  /** Tells whether a clause may apply to a pod that asks a server. */
  public boolean maySelect(NetworkPolicy.Clause clause, Party pod, Endpoint server) {
    Destination to = behind(new Asked(server, Port.Transport.UDP, true)).get(0);
    return new Matching(snapshot, pod, to).meets(clause.pods()) != Allowed.NO;
  }

  private List<Destination> behind(Asked asked) {
    return destinations.computeIfAbsent(
        asked, key -> Destination.of(snapshot, key.server, key.transport, key.clusterDns));
  }

  private List<Tier> tiersOf(Party party, boolean egress) {
    return party
        .namespace()
        .filter(namespace -> !party.onHostNetwork())
        .map(
            namespace ->
                tiers.computeIfAbsent(
                    Map.entry(namespace, egress),
                    key -> Tier.all(Cluster.of(snapshot), namespace, egress)))
        .orElse(List.of());
  }
}
