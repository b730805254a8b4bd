package dev.whydns.packet;

import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.Ruleset;
import dev.whydns.nftables.NftChain;
import dev.whydns.nftables.NftHook;
import dev.whydns.nftables.NftRuleset;
import dev.whydns.packet.BaseChain.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Stream;

/** One set of hooks, filled from iptables and from nftables. Thread-safe. */
final class Firewall {
  private static final int HOOKS = NftHook.all().size();
  private static final int POINTS = 2 * IpFamily.values().length * Level.values().length * HOOKS;

  private final IptablesChains iptables;
  private final NftChains nftables;
  private final AtomicReferenceArray<Stations> hooks = new AtomicReferenceArray<>(POINTS);

  Firewall(List<Ruleset> rulesets) {
    this(new IptablesChains(rulesets), new NftChains(List.of()));
  }

  private Firewall(IptablesChains iptables, NftChains nftables) {
    this.iptables = iptables;
    this.nftables = nftables;
  }

  Firewall withNftables(List<NftRuleset> rulesets) {
    return new Firewall(iptables, new NftChains(rulesets));
  }

  /** Returns what a packet meets at a hook. */
  @SuppressWarnings("EnumOrdinal") // Only an index of this object.
  Stations at(IpFamily family, Level level, NftHook hook, boolean unseenIsEmpty) {
    if (level != Level.IP && nftables.isEmpty()) {
      return Stations.NONE;
    }
    int point =
        ((level.ordinal() * HOOKS + NftHook.all().indexOf(hook)) * 2 + family.ordinal()) * 2
            + (unseenIsEmpty ? 1 : 0);
    if (hooks.get(point) == null) {
      hooks.compareAndSet(
          point, null, Stations.of(level, hook, chains(family, level, hook, unseenIsEmpty)));
    }
    return hooks.get(point);
  }

  private List<BaseChain> chains(
      IpFamily family, Level level, NftHook hook, boolean unseenIsEmpty) {
    List<BaseChain> chains =
        new ArrayList<>(nftables.at(family, level, hook, iptables, unseenIsEmpty));
    if (level == Level.IP) {
      chains.addAll(iptables.at(family, hook.inIptables().orElseThrow(), nftables, unseenIsEmpty));
    }
    return chains;
  }

  boolean showsTranslation(IpFamily family) {
    return !nftables.hidesTables()
        && Stream.of(NftHook.PREROUTING, NftHook.POSTROUTING)
            .flatMap(hook -> chains(family, Level.IP, hook, false).stream())
            .allMatch(
                base ->
                    base.chain().isEmpty()
                        ? base.type() != NftChain.Type.NAT && base.table().nft().isEmpty()
                        : base.type() != NftChain.Type.NAT || base.chain().get().showsAllRules());
  }

  @Override
  public String toString() {
    return iptables.toString() + nftables;
  }
}
