package dev.whydns.rules.cluster;

import dev.whydns.diagnosis.Rule;
import java.util.List;

/** The rules about the kubelet and the cluster's DNS service. */
public final class ClusterRules {
  private ClusterRules() {}

  /**
   * Returns this family.
   *
   * @deprecated Families are no stable grouping. Use {@code WhyDns.rules()}, and select by id.
   */
  @Deprecated
  public static List<Rule> all() {
    return List.of(
        SelinuxExecDenied.RULE,
        ClusterDomainMismatch.RULE,
        ClusterDnsMismatch.RULE,
        DnsWithoutEndpoints.RULE,
        PolicyBypassesCluster.RULE,
        KubeletResolvConfMissing.RULE,
        PolicyBlocksDns.RULE,
        ClusterDnsMissing.RULE,
        ResolverPacketLimit.RULE);
  }
}
