package dev.whydns.rules.nss;

import dev.whydns.diagnosis.Rule;
import java.util.List;

/** The rules about nsswitch.conf. */
public final class NssRules {
  private NssRules() {}

  /**
   * Returns this family.
   *
   * @deprecated Families are no stable grouping. Use {@code WhyDns.rules()}, and select by id.
   */
  @Deprecated
  public static List<Rule> all() {
    return List.of(
        DnsNeverAsked.RULE,
        NscdStale.RULE,
        NsswitchRejected.RULE,
        HostsFileBypassed.RULE,
        ResolveShadowsDns.RULE,
        MdnsShadowsDns.RULE,
        MyHostnameShadowsDns.RULE);
  }
}
