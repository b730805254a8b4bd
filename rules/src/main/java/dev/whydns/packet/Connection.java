package dev.whydns.packet;

import dev.whydns.netfilter.Match;
import java.util.EnumSet;
import java.util.Set;

/**
 * An entry of the connection table.
 *
 * @param translated the first packet after translation
 * @param bound the ends whose translation, or lack of one, is settled
 * @param missedQuery whether the data of a TCP query went past the entry
 */
record Connection(
    Header original,
    Header translated,
    Set<Match.Side> bound,
    int zone,
    boolean replied,
    boolean missedQuery) {
  static Connection open(Header header, int zone) {
    return new Connection(header, header, Set.of(), zone, false, false);
  }

  Connection bind(Match.Side side, End end) {
    Set<Match.Side> sides = EnumSet.of(side);
    sides.addAll(bound);
    return new Connection(original, translated.with(side, end), sides, zone, replied, missedQuery);
  }

  boolean translates(Match.Side side) {
    return !original.at(side).equals(translated.at(side));
  }

  Connection answered() {
    return new Connection(original, translated, bound, zone, true, missedQuery);
  }

  /** Until it has seen the SYN-ACK, an entry does not check what is acknowledged. */
  Connection bypassed() {
    return new Connection(original, translated, bound, zone, replied, replied);
  }
}
