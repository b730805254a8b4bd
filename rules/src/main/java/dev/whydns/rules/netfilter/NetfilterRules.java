package dev.whydns.rules.netfilter;

import dev.whydns.diagnosis.Rule;
import java.util.List;

/** The rules about iptables files. */
public final class NetfilterRules {
  private NetfilterRules() {}

  /**
   * Returns this family.
   *
   * @deprecated Families are no stable grouping. Use {@code WhyDns.rules()}, and select by id.
   */
  @Deprecated
  public static List<Rule> all() {
    return List.of(UncommittedTable.RULE);
  }
}
