package dev.whydns.parsers.netfilter;

import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.Counters;
import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.PortRange;
import dev.whydns.parsers.names.WellKnown;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import dev.whydns.text.Numbers;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the values of options. A name that only the machine's own databases hold gives nothing. */
final class Values {
  private static final long MAX_MARK = 0xffffffffL;
  private static final Pattern NAME = Pattern.compile("(?=[\\d.-]*+[A-Za-z_])\\w[\\w.-]*+");

  /** A mark and the bits of it that count. */
  record Masked(int value, int mask) {}

  private Values() {}

  static boolean isPlaceholder(Word word) {
    // Most values are plain numbers and addresses, and large dumps hold a million of them.
    for (int at = 0; at < word.text().length(); at++) {
      char c = word.text().charAt(at);
      if (c < '.' || c > ':') {
        return Placeholders.isIn(word.text());
      }
    }
    return false;
  }

  static List<Word> split(Word word, char separator) {
    List<Word> parts = new ArrayList<>();
    int from = 0;
    for (int at; (at = word.text().indexOf(separator, from)) >= 0; from = at + 1) {
      parts.add(word.part(from, at));
    }
    parts.add(from == 0 ? word : word.part(from, word.text().length()));
    return parts;
  }

  private static List<Word> oneOrTwo(Word word, char separator, String expected) {
    List<Word> parts = split(word, separator);
    if (parts.size() > 2) {
      throw RejectedLine.of(word, expected);
    }
    return parts;
  }

  static int number(Word word, long max) {
    return Numbers.cStyle(word.text(), max)
        .orElseThrow(() -> RejectedLine.of(word, "a number from 0 to " + max))
        .intValue();
  }

  static int bits(Word word) {
    return number(word, MAX_MARK);
  }

  static Masked mark(Word word) {
    List<Word> parts = oneOrTwo(word, '/', "a mark");
    return new Masked(bits(parts.get(0)), parts.size() == 2 ? bits(parts.get(1)) : -1);
  }

  static Match protocol(Word word) {
    Optional<Integer> known = WellKnown.protocol(word.text().toLowerCase(Locale.ROOT));
    if (known.isPresent()) {
      return new Match.Protocol(known.get());
    }
    return isName(word) ? new Match.Unknown("protocol") : new Match.Protocol(number(word, 255));
  }

  static boolean isProtocol(String text) {
    return WellKnown.protocol(text).isPresent() || Numbers.decimal(text, 255).isPresent();
  }

  static Optional<PortRange> ports(Word word, char separator) {
    List<Word> ends =
        WellKnown.port(word.text()).isPresent()
            ? List.of(word)
            : oneOrTwo(word, separator, "a port range");
    Optional<Integer> first = port(ends.get(0), 0);
    Optional<Integer> last = port(ends.get(ends.size() - 1), Endpoint.MAX_PORT);
    if (first.isEmpty() || last.isEmpty()) {
      return Optional.empty();
    }
    if (first.get() > last.get()) {
      throw RejectedLine.of(word, "a port range: it ends before it starts");
    }
    return Optional.of(new PortRange(first.get(), last.get()));
  }

  private static Optional<Integer> port(Word word, int ifEmpty) {
    if (word.text().isEmpty()) {
      return Optional.of(ifEmpty);
    }
    Optional<Integer> number = Numbers.cStyle(word.text(), Endpoint.MAX_PORT).map(Long::intValue);
    if (number.isEmpty() && !isName(word)) {
      throw RejectedLine.of(word, "a port");
    }
    return number.or(() -> WellKnown.port(word.text()));
  }

  static Match network(Match.Side side, Word word) {
    List<Word> parts = oneOrTwo(word, '/', "an address or network");
    Optional<IpAddress> parsed = shortAddress(parts.get(0));
    if (parsed.isEmpty()) {
      if (!isName(parts.get(0))) {
        throw RejectedLine.of(word, "an address or network");
      }
      return new Match.Unknown("host name");
    }
    IpAddress address = parsed.get();
    IpAddress mask = address.netmask(address.bitLength());
    if (parts.size() == 2) {
      Word length = parts.get(1);
      mask =
          Numbers.cStyle(length.text(), address.bitLength())
              .map(bits -> address.netmask(bits.intValue()))
              .or(
                  () ->
                      IpAddress.parse(length.text())
                          .filter(dotted -> dotted.isV6() == address.isV6()))
              .orElseThrow(() -> RejectedLine.of(length, "a netmask"));
    }
    return new Match.Address(side, address.and(mask), mask);
  }

  /** iptables fills a short address from the right: 10.1/16 is 10.1.0.0/16. */
  private static Optional<IpAddress> shortAddress(Word word) {
    return IpAddress.parse(word.text())
        .or(
            () -> {
              int parts = split(word, '.').size();
              return parts > 4
                  ? Optional.empty()
                  : IpAddress.parseLenient(word.text() + ".0".repeat(4 - parts));
            });
  }

  static IpAddress address(Word word) {
    return shortAddress(word).orElseThrow(() -> RejectedLine.of(word, "an address"));
  }

  static Match.AddressRange range(Match.Side side, Word word) {
    List<Word> ends = oneOrTwo(word, '-', "an address range");
    return new Match.AddressRange(side, address(ends.get(0)), address(ends.get(ends.size() - 1)));
  }

  /** Reads a list of constants, each of which may be abbreviated and in any case. */
  static <E extends Enum<E>> Set<E> constants(Word word, Class<E> type, String expected) {
    Set<E> found = EnumSet.noneOf(type);
    for (Word part : split(word, ',')) {
      String name = part.text().toUpperCase(Locale.ROOT);
      found.add(
          Stream.of(type.getEnumConstants())
              .filter(constant -> !name.isEmpty() && constant.name().startsWith(name))
              .findFirst()
              .orElseThrow(() -> RejectedLine.of(part, expected)));
    }
    return found;
  }

  static Optional<Counters> counters(String text) {
    int colon = text.indexOf(':');
    return text.startsWith("[") && text.endsWith("]") && colon > 0
        ? counters(text.substring(1, colon), text.substring(colon + 1, text.length() - 1))
        : Optional.empty();
  }

  static Optional<Counters> counters(String packets, String bytes) {
    try {
      return Optional.of(
          new Counters(Long.parseUnsignedLong(packets), Long.parseUnsignedLong(bytes)));
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  private static boolean isName(Word word) {
    return NAME.matcher(word.text()).matches();
  }
}
