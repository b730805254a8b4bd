package dev.whydns.rules.resolved;

import dev.whydns.diagnosis.Rule;
import java.util.List;

/** The rules about systemd-resolved and the programs that manage resolv.conf. */
public final class ResolvedRules {
  private ResolvedRules() {}

  /**
   * Returns this family.
   *
   * @deprecated Families are no stable grouping. Use {@code WhyDns.rules()}, and select by id.
   */
  @Deprecated
  public static List<Rule> all() {
    return List.of(
        SettingIgnored.RULE,
        ResolvedNoUpstream.RULE,
        ResolvedForwardLoop.RULE,
        LocalDomainUnrouted.RULE,
        SingleLabelRefused.RULE,
        DomainMisrouted.RULE,
        ValidationFails.RULE,
        TlsFails.RULE,
        PortConflict.RULE,
        ResolvConfOverwritten.RULE);
  }
}
