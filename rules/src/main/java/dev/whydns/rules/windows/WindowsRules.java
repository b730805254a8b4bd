package dev.whydns.rules.windows;

import dev.whydns.diagnosis.Rule;
import java.util.List;

/** The rules about Windows pods. */
public final class WindowsRules {
  private WindowsRules() {}

  /**
   * Returns this family.
   *
   * @deprecated Families are no stable grouping. Use {@code WhyDns.rules()}, and select by id.
   */
  @Deprecated
  public static List<Rule> all() {
    return List.of(DnsNotApplied.RULE, DnsUnreachable.RULE, SuffixMissing.RULE);
  }
}
