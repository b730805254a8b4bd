package dev.whydns.rules.hosts;

import dev.whydns.diagnosis.Rule;
import java.util.List;

/** The rules about the hosts file. */
public final class HostsRules {
  private HostsRules() {}

  /**
   * Returns this family.
   *
   * @deprecated Families are no stable grouping. Use {@code WhyDns.rules()}, and select by id.
   */
  @Deprecated
  public static List<Rule> all() {
    return List.of(
        MalformedHostsLine.RULE,
        HostsOverridesDns.RULE,
        HostNameUnresolvable.RULE,
        OnlyInHostsFile.RULE);
  }
}
