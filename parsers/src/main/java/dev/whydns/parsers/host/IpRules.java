package dev.whydns.parsers.host;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.whydns.net.Endpoint;
import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.Match.Direction;
import dev.whydns.netfilter.Match.Side;
import dev.whydns.netfilter.PortRange;
import dev.whydns.parsers.names.WellKnown;
import dev.whydns.routing.IpRule;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Numbers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the lines of {@code ip rule}. */
public final class IpRules {
  private record Line(
      long priority,
      List<Match> selectors,
      boolean isInverted,
      Optional<String> table,
      OptionalInt suppressedLength,
      OptionalLong jump,
      boolean discards,
      Span span)
      implements IpRule {}

  static final Pattern LINE = Pattern.compile("(?m)^[ \\t]*+(\\d{1,10}+):\\s++(?:not )?from ");
  private static final long MOST = 0xffffffffL;
  private static final Set<String> DISCARDING = Set.of("blackhole", "unreachable", "prohibit");
  private static final Match NEVER = new Match.AnyOf(List.of());

  private IpRules() {}

  /** Returns the rules, unless a line is not one: a part of them says nothing of a packet's way. */
  public static Optional<List<IpRule>> read(Source output) {
    List<IpRule> rules = new ArrayList<>();
    for (Span line : output.lines()) {
      Matcher start = LINE.matcher(line.text());
      if (start.lookingAt()) {
        rules.add(rule(Long.parseLong(start.group(1)), line.trim()));
      } else if (!line.text().isBlank()) {
        return Optional.empty();
      }
    }
    return rules.isEmpty() ? Optional.empty() : Optional.of(rules);
  }

  private static IpRule rule(long priority, Span line) {
    Deque<String> words = new ArrayDeque<>(Lists.transform(line.words(), Word::text));
    words.pop();
    boolean inverted = words.remove("not");
    boolean discards = words.removeIf(DISCARDING::contains);
    words.removeAll(Set.of("nop", "[detached]", "[unresolved]"));
    List<Match> selectors = new ArrayList<>();
    Optional<String> table = Optional.empty();
    OptionalInt suppressed = OptionalInt.empty();
    OptionalLong jump = OptionalLong.empty();
    while (!words.isEmpty()) {
      String keyword = words.pop();
      String value = Objects.toString(words.poll(), "");
      switch (keyword) {
        case "lookup" -> table = Optional.of(Routes.tableName(value));
        case "suppress_prefixlength" -> suppressed = OptionalInt.of(Numbers.leading(value));
        case "goto" -> jump = OptionalLong.of(Numbers.inRadix(value, 10, MOST).orElse(0L));
        case "proto", "realms" -> {}
        default -> {
          if (!value.equals("all")) {
            selectors.add(selector(keyword, value).orElse(new Match.Unknown(keyword)));
          }
        }
      }
    }
    return new Line(
        priority, List.copyOf(selectors), inverted, table, suppressed, jump, discards, line);
  }

  private static Optional<Match> selector(String keyword, String value) {
    return switch (keyword) {
      case "from" -> network(Side.SOURCE, value);
      case "to" -> network(Side.DESTINATION, value);
      case "fwmark" -> mark(value);
      case "iif" -> Optional.of(new Match.Interface(Direction.IN, value));
      case "oif" -> Optional.of(new Match.Interface(Direction.OUT, value));
      // A resolver's packet has no tunnel's key.
      case "tun_id" -> Optional.of(NEVER);
      case "uidrange" -> Optional.of(new Match.User(value));
      case "ipproto" ->
          WellKnown.protocol(value).or(() -> Numbers.decimal(value, 255)).map(Match.Protocol::new);
      case "sport" -> ports(Side.SOURCE, value);
      case "dport" -> ports(Side.DESTINATION, value);
      default -> Optional.empty();
    };
  }

  private static Optional<Match> network(Side side, String text) {
    return Routes.range(text)
        .map(
            range ->
                new Match.Address(
                    side, range.network(), range.network().netmask(range.prefixLength())));
  }

  private static Optional<Match> mark(String text) {
    List<String> parts = Splitter.on('/').splitToList(text);
    Optional<Long> mask = parts.size() > 1 ? Numbers.cStyle(parts.get(1), MOST) : Optional.of(MOST);
    return Numbers.cStyle(parts.get(0), MOST)
        .flatMap(
            value ->
                mask.map(
                    bits ->
                        new Match.Mark(
                            Match.MarkHolder.PACKET, (int) (value & bits), bits.intValue())));
  }

  private static Optional<Match> ports(Side side, String text) {
    List<String> ends = Splitter.on('-').splitToList(text);
    Optional<Integer> first = Numbers.decimal(ends.get(0), Endpoint.MAX_PORT);
    Optional<Integer> last = Numbers.decimal(ends.get(ends.size() - 1), Endpoint.MAX_PORT);
    return first.isPresent() && last.isPresent() && first.get() <= last.get()
        ? Optional.of(new Match.Ports(side, List.of(new PortRange(first.get(), last.get()))))
        : Optional.empty();
  }
}
