package dev.whydns.rules.coredns.release;

import dev.whydns.diagnosis.Rule;
import java.util.List;

/** The rules about what each release of CoreDNS accepts. */
public final class ReleaseRules {
  private ReleaseRules() {}

  /**
   * Returns this family.
   *
   * @deprecated Families are no stable grouping. Use {@code WhyDns.rules()}, and select by id.
   */
  @Deprecated
  public static List<Rule> all() {
    return List.of(PluginUnavailable.RULE, OptionRemoved.RULE, InvalidSetting.RULE);
  }
}
