package dev.whydns.nftables;

import dev.whydns.netfilter.IpFamily;
import java.util.Locale;

/** Which packets the chains of a table see. */
public enum NftFamily {
  IP,
  IP6,
  INET,
  ARP,
  BRIDGE,
  NETDEV;

  /** Tells whether a table of this family can see packets of an IP version. */
  public boolean sees(IpFamily version) {
    return this != ARP && this != (version == IpFamily.IPV4 ? IP6 : IP);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
