package dev.whydns.nftables;

import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.Target;
import dev.whydns.source.Span;
import java.util.List;

/** One step of an nftables rule. Later releases add kinds, so a caller needs a default case. */
public interface NftStatement {
  /**
   * The rule goes on only if this holds. What nft implies is spelt out: {@code udp dport 53} gives
   * one condition for the protocol, and one for the port.
   */
  record Condition(Match match) implements NftStatement {}

  /** A verdict, a translation or a change to the packet. */
  record Action(Target target) implements NftStatement {}

  /**
   * A {@code vmap} or {@code map}: the first case that matches acts. If none does, the rule ends.
   */
  record MapLookup(List<Case> cases) implements NftStatement {
    public MapLookup {
      cases = List.copyOf(cases);
    }
  }

  /**
   * One element of a map. Under {@code numgen} its key is a {@link Match.Chance}: the share that it
   * takes of the packets which the earlier cases left.
   */
  record Case(Match key, Target target, Span span) {}
}
