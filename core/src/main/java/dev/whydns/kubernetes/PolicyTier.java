package dev.whydns.kubernetes;

/**
 * One of Calico's tiers, which others' policies fit into as well.
 *
 * @param passes whether what no rule matches goes on to the next tier
 */
public record PolicyTier(Metadata metadata, double order, boolean passes) implements ClusterObject {
  public static final String ADMIN = "kube-admin";
  public static final String DEFAULT = "default";
  public static final String BASELINE = "kube-baseline";
}
