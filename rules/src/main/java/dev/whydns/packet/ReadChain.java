package dev.whydns.packet;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.Chain;
import dev.whydns.netfilter.FirewallRule;
import dev.whydns.netfilter.Target;
import dev.whydns.nftables.NftChain;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rules of a chain, indexed so that a packet skips those for other addresses. Each is read when
 * the first packet meets it. Thread-safe.
 */
final class ReadChain {
  private static final int FEWEST_INDEXED = 10;
  private static final ImmutableListMultimap<Optional<IpAddress>, Integer> NO_INDEX =
      ImmutableListMultimap.of();

  private final String name;
  private final Span span;
  private final Optional<Located<Target.Standard>> policy;
  private final boolean showsAllRules;
  private final List<ReadRule> rules;

  /** The positions of the rules for each address, and under none those for any. */
  private final ImmutableListMultimap<Optional<IpAddress>, Integer> byDestination;

  /** The list of rules is a view, which reads a rule each time that it is asked for one. */
  private ReadChain(
      String name,
      Span span,
      Optional<Located<Target.Standard>> policy,
      boolean showsAllRules,
      List<ReadRule> rules,
      ImmutableListMultimap<Optional<IpAddress>, Integer> byDestination) {
    this.byDestination = byDestination;
    this.name = name;
    this.span = span;
    this.policy = policy;
    this.showsAllRules = showsAllRules;
    this.rules = new Kept(rules);
  }

  static ReadChain of(Chain chain) {
    return new ReadChain(
        chain.name(),
        chain.span(),
        chain.policy(),
        chain.showsAllRules(),
        Lists.transform(chain.rules(), ReadRule::of),
        chain.rules().size() < FEWEST_INDEXED ? NO_INDEX : index(chain.rules()));
  }

  private static ImmutableListMultimap<Optional<IpAddress>, Integer> index(
      List<FirewallRule> rules) {
    return Multimaps.index(
        IntStream.range(0, rules.size()).iterator(), at -> rules.get(at).onlyDestination());
  }

  /** nftables rulesets put their many addresses in maps, so there is nothing to index. */
  static ReadChain of(NftChain chain) {
    return new ReadChain(
        chain.name(),
        chain.span(),
        chain.policy(),
        chain.showsAllRules(),
        Lists.transform(chain.rules(), ReadRule::of),
        NO_INDEX);
  }

  String name() {
    return name;
  }

  Span span() {
    return span;
  }

  Optional<Located<Target.Standard>> policy() {
    return policy;
  }

  boolean showsAllRules() {
    return showsAllRules;
  }

  boolean isEmpty() {
    return showsAllRules && rules.isEmpty();
  }

  /** Returns, in order, the rules that can match a packet to this end. */
  List<ReadRule> rulesFor(End destination) {
    Optional<IpAddress> address = destination.address();
    if (address.isEmpty() || byDestination.isEmpty()) {
      return rules;
    }
    List<Integer> positions = new ArrayList<>(byDestination.get(Optional.empty()));
    positions.addAll(byDestination.get(address));
    Collections.sort(positions);
    return Lists.transform(positions, rules::get);
  }

  /** A view of a list that takes each rule from it once. */
  private static final class Kept extends AbstractList<ReadRule> {
    private final List<ReadRule> unread;

    // A race reads a rule twice at worst, since a record's fields are final.
    private final @Nullable ReadRule[] read;

    Kept(List<ReadRule> unread) {
      this.unread = unread;
      read = new ReadRule[unread.size()];
    }

    @Override
    public ReadRule get(int position) {
      ReadRule rule = read[position];
      if (rule == null) {
        rule = unread.get(position);
        read[position] = rule;
      }
      return rule;
    }

    @Override
    public int size() {
      return read.length;
    }
  }
}
