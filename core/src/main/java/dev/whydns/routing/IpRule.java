package dev.whydns.routing;

import dev.whydns.netfilter.Match;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** One line of {@code ip rule}. One with no table, jump or discarding does nothing. */
public interface IpRule {
  /** Returns the priority. The lowest is tried first. */
  long priority();

  /** Returns the conditions. To a rule, the machine's own packets come in by {@code lo}. */
  List<Match> selectors();

  /** Tells whether it starts with {@code not}, and so applies unless all conditions hold. */
  boolean isInverted();

  /** Returns the table to look in. If that has no route, the next rule is tried. */
  Optional<String> table();

  /** Returns {@code suppress_prefixlength}: a route with no longer a prefix is passed over. */
  OptionalInt suppressedLength();

  /** Returns the priority at which {@code goto} goes on. */
  OptionalLong jump();

  /** Tells whether its action is blackhole, unreachable or prohibit. */
  boolean discards();

  /** Returns its line. */
  Span span();
}
