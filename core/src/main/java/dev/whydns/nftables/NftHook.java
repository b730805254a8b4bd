package dev.whydns.nftables;

import dev.whydns.netfilter.Hook;
import java.util.Locale;

/** Where a base chain is attached: at a hook of iptables, or directly at a device. */
public enum NftHook {
  INGRESS,
  PREROUTING,
  INPUT,
  FORWARD,
  OUTPUT,
  POSTROUTING,
  EGRESS;

  /** Returns the same hook as iptables names it. */
  public static NftHook of(Hook hook) {
    return valueOf(hook.name());
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
