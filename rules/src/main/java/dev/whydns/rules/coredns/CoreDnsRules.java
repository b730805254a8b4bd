package dev.whydns.rules.coredns;

import dev.whydns.diagnosis.Rule;
import java.util.List;

/** The rules about what CoreDNS does with a name. */
public final class CoreDnsRules {
  private CoreDnsRules() {}

  /**
   * Returns this family.
   *
   * @deprecated Families are no stable grouping. Use {@code WhyDns.rules()}, and select by id.
   */
  @Deprecated
  public static List<Rule> all() {
    return List.of(
        ForwardLoop.RULE,
        DuplicateZone.RULE,
        MissingFallthrough.RULE,
        NxdomainForOtherType.RULE,
        NoUpstream.RULE,
        ForwardShadowed.RULE,
        ForwardFailure.RULE,
        CannotStart.RULE,
        RewriteAnswerMismatch.RULE,
        UpstreamUnreachable.RULE,
        ApiUnreachable.RULE,
        NodeLocalBypass.RULE);
  }
}
