package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Rule;
import java.util.List;

/** The rules about resolv.conf. */
public final class ResolvRules {
  private ResolvRules() {}

  /**
   * Returns this family.
   *
   * @deprecated Families are no stable grouping. Use {@code WhyDns.rules()}, and select by id.
   */
  @Deprecated
  public static List<Rule> all() {
    return List.of(
        NoNameserver.RULE,
        InvalidNameserver.RULE,
        TooManyNameservers.RULE,
        SearchOverridden.RULE,
        SearchTooLong.RULE,
        OptionIgnored.RULE,
        RefusedByDnsTools.RULE,
        WslResolvConf.RULE,
        VpnLeftBehind.RULE,
        DanglingLink.RULE,
        UnreadableResolvConf.RULE,
        LocalServerAbsent.RULE,
        NameserverFails.RULE,
        MixedNameservers.RULE,
        RotateSplitView.RULE,
        SearchStopsEarly.RULE,
        NdotsDisablesSearch.RULE,
        SearchCapturesName.RULE,
        SearchDomainMissing.RULE);
  }
}
