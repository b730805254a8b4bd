package dev.whydns.parsers.nftables;

import dev.whydns.netfilter.Match;
import java.util.List;
import java.util.Optional;

/** A property of a packet that is modelled. It turns a comparison into a {@link Match}. */
interface Selector {
  Match NEVER = new Match.AnyOf(List.of());
  Match ALWAYS = new Match.AllOf(List.of());

  /** Returns the condition that it equals a value, or lies in a range or prefix. */
  Optional<Match> is(Term value);

  /** Returns the condition that is meant where no operator is written. */
  default Optional<Match> has(Term value) {
    return is(value);
  }

  /** Returns the condition that it is no more than a value. */
  default Optional<Match> atMost(Term value) {
    return Optional.empty();
  }

  /** Returns the selector for {@code this & operand}, or for another operation on bits. */
  default Optional<Selector> combined(String sign, Term operand) {
    return Optional.empty();
  }

  static Match not(Match match) {
    return match instanceof Match.Not not ? not.match() : new Match.Not(match);
  }

  static Match anyOf(List<Match> choices) {
    return choices.size() == 1 ? choices.get(0) : new Match.AnyOf(choices);
  }

  static Match allOf(List<Match> parts) {
    return parts.size() == 1 ? parts.get(0) : new Match.AllOf(parts);
  }
}
