package dev.whydns.rules.packet;

import dev.whydns.diagnosis.Rule;
import java.util.List;

/** The rules about the packet's way. */
public final class PacketRules {
  private PacketRules() {}

  /**
   * Returns this family.
   *
   * @deprecated Families are no stable grouping. Use {@code WhyDns.rules()}, and select by id.
   */
  @Deprecated
  public static List<Rule> all() {
    return List.of(
        BridgeNetfilterOff.RULE,
        ForwardingOff.RULE,
        PacketDropped.RULE,
        TcpBlocked.RULE,
        MasqueradeMissing.RULE,
        ServiceNotTranslated.RULE,
        RedirectLoop.RULE,
        BackendSplit.RULE,
        TableFull.RULE,
        InsertRace.RULE,
        StaleEntry.RULE,
        NoRoute.RULE,
        NameserverCaptured.RULE,
        ReversePathDrop.RULE,
        NeighbourDiscoveryDropped.RULE,
        ReplyTooLarge.RULE,
        OverlayChecksum.RULE);
  }
}
