package dev.whydns.kubernetes;

import dev.whydns.cluster.ApiObject;
import dev.whydns.source.Span;
import java.util.List;

/**
 * A policy of any dialect. A connection meets tiers, and in each the clauses that select its pod,
 * in order. The first rule that matches decides. If none does, a tier that isolates the pod denies
 * it.
 *
 * @param span the whole specification
 */
public record NetworkPolicy(Metadata metadata, Dialect dialect, List<Clause> clauses, Span span)
    implements ClusterObject {
  public static final String KIND = ApiObject.NETWORK_POLICY;

  /** Where Calico puts Kubernetes' own policies among those of the default tier. */
  public static final double USUAL_ORDER = 1000;

  /** Whose policy it is. */
  @SuppressWarnings("ImmutableEnumChecker") // The list is immutable.
  public enum Dialect {
    KUBERNETES(KIND),
    CILIUM("CiliumNetworkPolicy", "CiliumClusterwideNetworkPolicy"),
    CALICO("NetworkPolicy.projectcalico.org", "GlobalNetworkPolicy"),
    ADMIN("AdminNetworkPolicy", "BaselineAdminNetworkPolicy");

    private final List<String> kinds;

    Dialect(String... kinds) {
      this.kinds = List.of(kinds);
    }

    /** Returns the kinds that must be listed to see all such policies. */
    public List<String> kinds() {
      return kinds;
    }
  }

  /**
   * The rules for one direction of some pods.
   *
   * @param pods those of the policy's namespace, or of all if it has none, that it applies to
   * @param line the line that makes it apply to this direction
   * @param isolates whether what no rule of the tier allows is denied
   */
  public record Clause(
      boolean egress,
      PolicyMatch pods,
      String tier,
      double order,
      Span line,
      boolean isolates,
      List<PolicyRule> rules) {
    /** Makes a clause of Kubernetes' own kind. */
    public Clause(boolean egress, PolicyMatch pods, Span line, List<PolicyRule> rules) {
      this(egress, pods, PolicyTier.DEFAULT, USUAL_ORDER, line, true, rules);
    }
  }

  public List<Clause> clauses(boolean egress) {
    return clauses.stream().filter(clause -> clause.egress == egress).toList();
  }
}
