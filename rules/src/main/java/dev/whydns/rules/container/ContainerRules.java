package dev.whydns.rules.container;

import dev.whydns.diagnosis.Rule;
import java.util.List;

/** The rules about containers. */
public final class ContainerRules {
  private ContainerRules() {}

  /**
   * Returns this family.
   *
   * @deprecated Families are no stable grouping. Use {@code WhyDns.rules()}, and select by id.
   */
  @Deprecated
  public static List<Rule> all() {
    return List.of(
        LoopbackNameserver.RULE, ContainerServerUnreachable.RULE, OutdatedResolvConf.RULE);
  }
}
