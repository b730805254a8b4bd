package dev.whydns.simulation.policy;

import com.google.common.collect.Multimaps;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.kubernetes.NetworkPolicy.Clause;
import dev.whydns.kubernetes.NetworkPolicy.Dialect;
import dev.whydns.kubernetes.PolicyTier;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * The clauses of one tier, in the order in which a connection meets them.
 *
 * @param passes whether what no rule matches goes on to the next tier
 * @param placed false if the tier's own object is not shown, so that it may come anywhere
 */
record Tier(double order, boolean passes, boolean placed, List<Entry> entries) {
  private static final Map<String, Double> BUILT_IN =
      Map.of(
          PolicyTier.ADMIN,
          1e3,
          "adminnetworkpolicy",
          1e3,
          PolicyTier.DEFAULT,
          1e6,
          PolicyTier.BASELINE,
          1e7,
          "baselineadminnetworkpolicy",
          1e7);

  /** Calico breaks a tie by name. */
  private static final Comparator<Entry> ORDER =
      Comparator.<Entry>comparingDouble(entry -> entry.clause.order())
          .thenComparing(
              entry -> entry.policy.dialect() == Dialect.CALICO ? entry.policy.name() : "");

  record Entry(NetworkPolicy policy, Clause clause) {}

  /** Returns the tiers that one direction of a namespace's pods meets, in order. */
  static List<Tier> all(Cluster cluster, String namespace, boolean egress) {
    List<Entry> entries =
        cluster.policiesFor(namespace).stream()
            .flatMap(
                policy -> policy.clauses(egress).stream().map(clause -> new Entry(policy, clause)))
            .sorted(ORDER)
            .toList();
    return Multimaps.asMap(Multimaps.index(entries, entry -> entry.clause.tier()))
        .entrySet()
        .stream()
        .map(tier -> named(cluster, tier.getKey(), tier.getValue()))
        .sorted(Comparator.comparingDouble(Tier::order))
        .toList();
  }

  private static Tier named(Cluster cluster, String name, List<Entry> entries) {
    Double order = BUILT_IN.get(name);
    if (order != null) {
      return new Tier(order, !name.equals(PolicyTier.DEFAULT), true, entries);
    }
    return cluster.all(PolicyTier.class).stream()
        .filter(tier -> tier.name().equals(name))
        .findFirst()
        .map(tier -> new Tier(tier.order(), tier.passes(), true, entries))
        .orElseGet(() -> new Tier(Double.NEGATIVE_INFINITY, false, false, entries));
  }
}
