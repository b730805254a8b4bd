package dev.whydns.nftables;

import dev.whydns.netfilter.Counters;
import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.Target;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** One nftables rule, with its variables and sets filled in. */
public interface NftRule {
  /** Returns the rule as it is written. */
  Span span();

  /** Returns what the kernel does from left to right, up to the first condition that fails. */
  List<Located<NftStatement>> statements();

  /** Returns the handle that {@code nft -a} prints. */
  OptionalLong handle();

  /** Returns what its first {@code counter} has counted, if the text says. */
  Optional<Counters> counters();

  /** Returns the conditions, including the comment. */
  default List<Match> matches() {
    List<Match> matches = new ArrayList<>();
    for (Located<NftStatement> statement : statements()) {
      if (statement.value() instanceof NftStatement.Condition condition) {
        matches.add(condition.match());
      }
    }
    return List.copyOf(matches);
  }

  /** Returns all that it can do to a packet, including each choice of a map. */
  default List<Target> targets() {
    List<Target> targets = new ArrayList<>();
    for (Located<NftStatement> statement : statements()) {
      if (statement.value() instanceof NftStatement.Action action) {
        targets.add(action.target());
      } else if (statement.value() instanceof NftStatement.MapLookup lookup) {
        lookup.cases().forEach(each -> targets.add(each.target()));
      }
    }
    return List.copyOf(targets);
  }
}
