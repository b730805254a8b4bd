package dev.whydns.packet;

import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.TableKind;
import dev.whydns.nftables.NftChain;
import dev.whydns.nftables.NftFamily;
import dev.whydns.nftables.NftHook;
import dev.whydns.nftables.NftRuleset;
import dev.whydns.nftables.NftTable;
import dev.whydns.packet.BaseChain.Level;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the base chains of all that is shown of a machine's nftables. Thread-safe. */
final class NftChains {
  private record Name(NftFamily family, String table) {}

  /** One table, put together from its showings. */
  private record Merged(
      NftTable latest, Map<String, NftChain> chains, boolean whole, ReadTable read) {
    static Merged of(NftTable latest, Map<String, NftChain> chains, boolean whole) {
      return new Merged(
          latest,
          chains,
          whole,
          new ReadTable(
              "table " + latest.family() + " " + latest.name(),
              Optional.of(latest),
              name -> Optional.ofNullable(chains.get(name)).map(ReadChain::of)));
    }
  }

  private final Map<Name, Merged> tables = new LinkedHashMap<>();
  private final boolean shown;
  private final boolean whole;

  /** Takes the showings oldest first. A later one replaces what it shows in full. */
  NftChains(List<NftRuleset> rulesets) {
    for (NftRuleset ruleset : rulesets) {
      if (ruleset.showsAllTables()) {
        tables.clear();
      }
      ruleset.tables().forEach(this::add);
    }
    shown = !rulesets.isEmpty();
    whole = rulesets.stream().anyMatch(NftRuleset::showsAllTables);
  }

  private void add(NftTable table) {
    Name name = new Name(table.family(), table.name());
    Merged earlier = table.showsAllChains() ? null : tables.get(name);
    Map<String, NftChain> chains = new LinkedHashMap<>(earlier == null ? Map.of() : earlier.chains);
    for (NftChain chain : table.chains()) {
      chains.merge(
          chain.name(),
          chain,
          (old, later) -> later.showsAllRules() || !old.showsAllRules() ? later : old);
    }
    tables.put(
        name, Merged.of(table, chains, earlier == null ? table.showsAllChains() : earlier.whole));
  }

  boolean isEmpty() {
    return tables.isEmpty();
  }

  boolean showsAllTables() {
    return whole;
  }

  /** Tells whether some tables are shown, and there may be others. */
  boolean hidesTables() {
    return shown && !whole;
  }

  /** Tells whether the table in which iptables-nft keeps one of its own is shown in full. */
  boolean showsTable(IpFamily family, TableKind kind) {
    Merged table =
        tables.get(
            new Name(family == IpFamily.IPV4 ? NftFamily.IP : NftFamily.IP6, kind.toString()));
    return table != null && table.whole;
  }

  /**
   * Returns the chains at a hook, less those that iptables shows with the options of their
   * extensions.
   *
   * @param unseenIsEmpty whether to leave out the tables that are not shown at all
   */
  List<BaseChain> at(
      IpFamily family, Level level, NftHook hook, IptablesChains iptables, boolean unseenIsEmpty) {
    List<BaseChain> chains = new ArrayList<>();
    for (Merged table : tables.values()) {
      if (!table.latest.family().sees(family) || table.latest.isDormant()) {
        continue;
      }
      for (NftChain chain : table.chains.values()) {
        Optional<NftChain.Base> base =
            chain
                .base()
                .filter(at -> at.hook() == hook && level(table.latest.family(), hook) == level);
        if (base.isPresent()
            && table
                .latest
                .iptablesKind()
                .filter(kind -> iptables.shows(family, kind, chain.name()))
                .isEmpty()) {
          chains.add(
              new BaseChain(
                  table.read,
                  kind(base.get()),
                  base.get().type(),
                  base.get().priority(),
                  table.read.chain(chain.name()),
                  Optional.empty(),
                  base.get().devices()));
        }
      }
      if (!table.whole
          && level == Level.IP
          && chains.stream()
              .noneMatch(chain -> chain.table().equals(table.read) && unseenIsEmpty)) {
        chains.add(unseen(table.read, Optional.of(table.latest.span())));
      }
    }
    if (hidesTables() && !unseenIsEmpty && level == Level.IP) {
      chains.add(unseen(ReadTable.unseen("nftables"), Optional.empty()));
    }
    return chains;
  }

  private static BaseChain unseen(ReadTable table, Optional<Span> hint) {
    return new BaseChain(
        table, TableKind.FILTER, NftChain.Type.FILTER, 0, Optional.empty(), hint, List.of());
  }

  private static Level level(NftFamily family, NftHook hook) {
    if (hook == NftHook.INGRESS || hook == NftHook.EGRESS) {
      return Level.DEVICE;
    }
    return family == NftFamily.BRIDGE ? Level.BRIDGE : Level.IP;
  }

  private static TableKind kind(NftChain.Base base) {
    if (base.type() == NftChain.Type.NAT) {
      return TableKind.NAT;
    } else if (base.priority() < BaseChain.TRACKING || base.hook() == NftHook.INGRESS) {
      return TableKind.RAW;
    }
    return base.priority() < BaseChain.DESTINATION_NAT ? TableKind.MANGLE : TableKind.FILTER;
  }

  @Override
  public String toString() {
    return shown ? tables.values().stream().map(Merged::read).toList().toString() : "";
  }
}
