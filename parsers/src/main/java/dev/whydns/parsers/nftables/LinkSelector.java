package dev.whydns.parsers.nftables;

import dev.whydns.netfilter.Match;
import dev.whydns.template.Placeholders;
import java.util.Optional;

/**
 * The interface by which a packet comes or goes.
 *
 * @param byIndex whether a number is the index of an interface, which the rules do not explain
 */
record LinkSelector(Match.Direction direction, boolean byIndex) implements Selector {
  @Override
  public Optional<Match> is(Term value) {
    if (!(value instanceof Term.Symbol name) || (byIndex && name.text().matches("\\d++"))) {
      return Optional.empty();
    }
    // The plus of iptables is no wildcard here, and no interface has one in its name.
    return name.text().endsWith("+")
        ? Optional.of(NEVER)
        : pattern(value).map(pattern -> new Match.Interface(direction, pattern));
  }

  /** Returns a name with its wildcard written as iptables does. */
  static Optional<String> pattern(Term value) {
    return value instanceof Term.Symbol name && !Placeholders.isIn(name.text())
        ? Optional.of(name.text().replaceFirst("(?<!\\\\)\\*$", "+"))
        : Optional.empty();
  }
}
