package dev.whydns.packet;

import dev.whydns.netfilter.Hook;
import dev.whydns.netfilter.TableKind;
import dev.whydns.netfilter.Target;
import dev.whydns.nftables.NftTable;
import dev.whydns.source.Span;
import dev.whydns.text.Printable;
import java.util.Optional;

/**
 * A step. Its words are put together only when asked for.
 *
 * @param site where among the rules it happens
 */
record Happening(
    Kind kind,
    Leg leg,
    Optional<Span> span,
    Optional<Site> site,
    Optional<Target> target,
    Optional<RoutingDecision> routing,
    String what)
    implements PacketStep {
  /** A chain that a packet reached from a base chain, and the element of a map that chose. */
  record Site(Hook hook, BaseChain base, Optional<String> chain, Optional<Span> element) {}

  static Happening of(Kind kind, Leg leg, String what) {
    return at(kind, leg, Optional.empty(), what);
  }

  static Happening at(Kind kind, Leg leg, Optional<Span> span, String what) {
    return new Happening(
        kind, leg, span, Optional.empty(), Optional.empty(), Optional.empty(), what);
  }

  @Override
  public Optional<Hook> hook() {
    return site.map(Site::hook);
  }

  @Override
  public Optional<TableKind> table() {
    return site.map(at -> at.base.kind());
  }

  @Override
  public Optional<NftTable> nftTable() {
    return site.flatMap(at -> at.base.table().nft());
  }

  @Override
  public Optional<String> chain() {
    return site.flatMap(Site::chain);
  }

  @Override
  public Optional<String> baseChain() {
    return site.flatMap(at -> at.base.chain()).map(ReadChain::name);
  }

  @Override
  public Optional<Span> element() {
    return site.flatMap(Site::element);
  }

  @Override
  public String toString() {
    return Printable.of(
        leg
            + site.map(at -> ", in " + at.base.table()).orElse("")
            + ": "
            + what
            + span.map(line -> " (" + line + ")").orElse(""));
  }
}
