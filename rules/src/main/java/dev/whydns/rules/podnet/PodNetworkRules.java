package dev.whydns.rules.podnet;

import dev.whydns.diagnosis.Rule;
import java.util.List;

/** The rules about the ranges of pods, services and containers. */
public final class PodNetworkRules {
  private PodNetworkRules() {}

  /**
   * Returns this family.
   *
   * @deprecated Families are no stable grouping. Use {@code WhyDns.rules()}, and select by id.
   */
  @Deprecated
  public static List<Rule> all() {
    return List.of(PodRangeMismatch.RULE, RangeOverlap.RULE);
  }
}
