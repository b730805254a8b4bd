package dev.whydns.packet;

import com.google.common.base.Joiner;
import dev.whydns.netfilter.Hook;
import dev.whydns.netfilter.TableKind;
import dev.whydns.netfilter.Target;
import dev.whydns.nftables.NftTable;
import dev.whydns.source.Span;
import dev.whydns.text.Printable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A step. A fleet keeps dozens for each node, so absent parts are null, and words are put together
 * only when asked for.
 *
 * @param site where among the rules it happens
 * @param what the words. At a site, {@value #CHAIN} stands for the chain's name.
 */
record Happening(
    Kind kind,
    Leg leg,
    @Nullable Span line,
    @Nullable Site site,
    @Nullable Target goal,
    @Nullable RoutingDecision route,
    CharSequence what)
    implements PacketStep {
  static final String CHAIN = "{chain}";

  /** A chain that a packet reached from a base chain, and the element of a map that chose. */
  record Site(Hook hook, BaseChain base, @Nullable String chain, @Nullable Span element) {}

  /** Values that are put into words, one behind the other, only if the step is printed. */
  record Phrase(List<?> parts) implements CharSequence {
    static Phrase of(Object... parts) {
      return new Phrase(Arrays.asList(parts));
    }

    @Override
    public int length() {
      return toString().length();
    }

    @Override
    public char charAt(int index) {
      return toString().charAt(index);
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return toString().subSequence(start, end);
    }

    @Override
    public String toString() {
      return Joiner.on("").join(parts);
    }
  }

  static Happening of(Kind kind, Leg leg, CharSequence what) {
    return at(kind, leg, Optional.empty(), what);
  }

  static Happening at(Kind kind, Leg leg, Optional<Span> span, CharSequence what) {
    return new Happening(kind, leg, span.orElse(null), null, null, null, what);
  }

  @Override
  public Optional<Span> span() {
    return Optional.ofNullable(line);
  }

  @Override
  public Optional<Target> target() {
    return Optional.ofNullable(goal);
  }

  @Override
  public Optional<RoutingDecision> routing() {
    return Optional.ofNullable(route);
  }

  private Optional<Site> inRules() {
    return Optional.ofNullable(site);
  }

  @Override
  public Optional<Hook> hook() {
    return inRules().map(Site::hook);
  }

  @Override
  public Optional<TableKind> table() {
    return inRules().map(at -> at.base.kind());
  }

  @Override
  public Optional<NftTable> nftTable() {
    return inRules().flatMap(at -> at.base.table().nft());
  }

  @Override
  public Optional<String> chain() {
    return inRules().map(Site::chain);
  }

  @Override
  public Optional<String> baseChain() {
    return inRules().flatMap(at -> at.base.chain()).map(ReadChain::name);
  }

  @Override
  public Optional<Span> element() {
    return inRules().map(Site::element);
  }

  @Override
  public String toString() {
    return Printable.of(
        leg
            + inRules().map(at -> ", in " + at.base.table()).orElse("")
            + ": "
            + what.toString().replace(CHAIN, chain().orElse(CHAIN))
            + span().map(at -> " (" + at + ")").orElse(""));
  }
}
