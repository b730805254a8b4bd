package dev.whydns.nftables;

import dev.whydns.netfilter.TableKind;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;

/** One table of an nftables ruleset. */
public interface NftTable {
  /** Returns which packets its chains see. */
  NftFamily family();

  /** Returns the name, which is unique within the family. */
  String name();

  /** Returns the words that first name the table. */
  Span span();

  /** Tells whether it has the flag {@code dormant}, so that no packet meets its chains. */
  boolean isDormant();

  /** Returns the chains in the order in which they were made. */
  List<NftChain> chains();

  /** Returns the chain of a name, in which case matters. */
  Optional<NftChain> chain(String name);

  /** Returns the named sets and maps. */
  List<NftSet> sets();

  /** Tells whether these are all of its chains. That is unknown after {@code nft list chain}. */
  boolean showsAllChains();

  /** Returns the iptables table that iptables-nft would keep under this family and name. */
  default Optional<TableKind> iptablesKind() {
    return family() == NftFamily.IP || family() == NftFamily.IP6
        ? TableKind.named(name())
        : Optional.empty();
  }
}
