package dev.whydns.parsers.netfilter;

import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.Match.Direction;
import dev.whydns.netfilter.Match.RouteType;
import dev.whydns.netfilter.Match.Side;
import dev.whydns.netfilter.PortRange;
import dev.whydns.parsers.names.WellKnown;
import dev.whydns.source.Located;
import dev.whydns.source.Word;
import dev.whydns.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives types to the conditions of a rule. */
final class Matches {
  private static final int MAX_INTERFACE = 15;
  private static final int MAX_MULTIPORT = 15;
  private static final List<String> TCP_FLAGS = List.of("FIN", "SYN", "RST", "PSH", "ACK", "URG");
  private static final Match SYN = new Match.TcpFlags(0x17, 0x02);
  private static final Set<String> NEED_AN_OPTION =
      Set.of(
          "multiport",
          "comment",
          "state",
          "conntrack",
          "mark",
          "connmark",
          "addrtype",
          "iprange",
          "set",
          "owner",
          "physdev",
          "pkttype",
          "nfacct");

  private static final int MOST_HOPS = 255;

  private Matches() {}

  static List<Located<Match>> of(Extension module) {
    if (NEED_AN_OPTION.contains(module.name())) {
      module.first();
    }
    Match whole =
        switch (module.name()) {
          case "conntrack" ->
              new Match.Connection(eachOption(module).stream().map(Located::value).toList());
          case "statistic" -> statistic(module);
          case "rpfilter" -> reversePath(module);
          case "limit", "hashlimit", "connlimit" -> limit(module);
          case "recent" -> recent(module);
          case "rt", "frag", "hbh", "dst", "mh" -> new Match.ExtensionHeader(module.name());
          default -> module.table().isEmpty() ? new Match.Unknown(module.name()) : null;
        };
    return whole == null ? eachOption(module) : List.of(new Located<>(whole, module.span()));
  }

  static List<Located<Match>> eachOption(Extension module) {
    List<Located<Match>> matches = new ArrayList<>();
    for (RuleOption option : module.options()) {
      Match match =
          !option.name().equals("comment") && option.hasPlaceholder()
              ? new Match.Unknown(option.name())
              : read(module, option);
      if (match != null) {
        matches.add(new Located<>(option.signed(match), option.span()));
      }
    }
    return matches;
  }

  /** Returns null for an option that only qualifies another. */
  private static @Nullable Match read(Extension module, RuleOption option) {
    String name = option.name();
    Side side = name.startsWith("s") || name.contains("src") ? Side.SOURCE : Side.DESTINATION;
    return switch (name) {
      case "source", "destination" -> networks(side, option);
      case "protocol", "ctproto" -> protocol(option);
      case "in-interface" -> new Match.Interface(Direction.IN, interfaceName(option.value()));
      case "out-interface" -> new Match.Interface(Direction.OUT, interfaceName(option.value()));
      case "fragments" -> new Match.Fragment();
      case "ipv4" -> new Match.Family(IpFamily.IPV4);
      case "ipv6" -> new Match.Family(IpFamily.IPV6);
      case "sport", "dport" -> ports(side, List.of(option.value()));
      case "sports", "dports" -> multiport(side, option.value());
      case "ports" ->
          new Match.AnyOf(
              List.of(
                  multiport(Side.SOURCE, option.value()),
                  multiport(Side.DESTINATION, option.value())));
      case "syn" -> SYN;
      case "tcp-flags" -> new Match.TcpFlags(flags(option.value()), flags(option.values().get(1)));
      case "comment" -> new Match.Comment(option.value().text());
      case "state", "ctstate" ->
          new Match.State(
              Values.constants(option.value(), Match.ConnectionState.class, "a connection state"));
      case "ctorigsrc", "ctorigdst", "ctreplsrc", "ctrepldst" ->
          new Match.Tuple(name.contains("repl"), Values.network(side, option.value()));
      case "ctorigsrcport", "ctorigdstport", "ctreplsrcport", "ctrepldstport" ->
          new Match.Tuple(name.contains("repl"), ports(side, List.of(option.value())));
      case "ctdir" ->
          option.value().text().equalsIgnoreCase("REPLY")
              ? new Match.Reply()
              : new Match.Not(new Match.Reply());
      case "mark" -> mark(module, Values.mark(option.value()));
      case "src-type", "dst-type" ->
          new Match.AddressType(
              side,
              Values.constants(option.value(), RouteType.class, "an address type"),
              module
                  .option("limit-iface-in")
                  .map(limit -> Direction.IN)
                  .or(() -> module.option("limit-iface-out").map(limit -> Direction.OUT)));
      case "src-range", "dst-range" -> Values.range(side, option.value());
      case "match-set" -> module.has("return-nomatch") ? new Match.Unknown("set") : inSet(option);
      case "uid-owner" -> new Match.User(option.value().text());
      case "gid-owner" ->
          module.has("suppl-groups")
              ? new Match.Unknown(name)
              : new Match.Group(option.value().text());
      case "physdev-in" -> new Match.BridgePort(Direction.IN, interfaceName(option.value()));
      case "physdev-out" -> new Match.BridgePort(Direction.OUT, interfaceName(option.value()));
      case "physdev-is-in" -> new Match.BridgePort(Direction.IN, "+");
      case "physdev-is-out", "physdev-is-bridged" -> new Match.BridgePort(Direction.OUT, "+");
      case "pkt-type" -> packetType(option.value());
      case "icmpv6-type" -> icmpType(option.value().text());
      case "hl-eq", "hl-lt", "hl-gt" -> hopLimit(name, Values.number(option.value(), MOST_HOPS));
      case "nfacct-name" -> new Match.Accounting(option.value().text());
      case "limit-iface-in",
          "limit-iface-out",
          "update-counters",
          "update-subcounters",
          "return-nomatch",
          "suppl-groups" ->
          null;
      default -> new Match.Unknown(name);
    };
  }

  private static Match reversePath(Extension module) {
    Match found =
        module.has("loose") || module.has("validmark")
            ? new Match.RouteBack(!module.has("loose"), module.has("validmark"), true)
            : new Match.ReversePath();
    return module.has("invert") ? new Match.Not(found) : found;
  }

  /** A code other than zero, or its name, picks messages that are not modelled. */
  private static Match icmpType(String text) {
    return WellKnown.icmpv6Type(text)
        .or(() -> Numbers.decimal(text.replaceFirst("/0$", ""), 255))
        .<Match>map(Match.IcmpType::new)
        .orElse(new Match.Unknown("icmpv6-type"));
  }

  private static Match hopLimit(String option, int value) {
    return switch (option) {
      case "hl-lt" -> new Match.HopLimit(0, value - 1);
      case "hl-gt" -> new Match.HopLimit(value + 1, MOST_HOPS);
      default -> new Match.HopLimit(value, value);
    };
  }

  private static Match protocol(RuleOption option) {
    Match protocol = Values.protocol(option.value());
    if (option.negated() && protocol.equals(new Match.Protocol(0))) {
      throw new RejectedLine(option.span(), "no packet is outside all protocols");
    }
    return protocol;
  }

  private static Match networks(Side side, RuleOption option) {
    List<Word> words = Values.split(option.value(), ',');
    if (words.size() == 1) {
      return Values.network(side, option.value());
    }
    if (option.negated()) {
      throw new RejectedLine(option.span(), "'!' cannot go with a list of addresses");
    }
    return new Match.AnyOf(words.stream().map(word -> Values.network(side, word)).toList());
  }

  private static String interfaceName(Word word) {
    if (word.text().isEmpty() || word.text().length() > MAX_INTERFACE) {
      throw RejectedLine.of(word, "an interface name of 1 to " + MAX_INTERFACE + " characters");
    }
    return word.text();
  }

  private static Match multiport(Side side, Word word) {
    List<Word> ranges = Values.split(word, ',');
    if (ranges.stream().anyMatch(range -> range.text().isEmpty())
        || ranges.size() + word.text().chars().filter(c -> c == ':').count() > MAX_MULTIPORT) {
      throw RejectedLine.of(
          word, "a list of up to " + MAX_MULTIPORT + " ports, in which a range counts as two");
    }
    return ports(side, ranges);
  }

  private static Match ports(Side side, List<Word> words) {
    List<PortRange> ranges = new ArrayList<>();
    words.forEach(word -> Values.ports(word, ':').ifPresent(ranges::add));
    Match known = new Match.Ports(side, ranges);
    return ranges.size() == words.size()
        ? known
        : new Match.AnyOf(List.of(known, new Match.Unknown("service name")));
  }

  /** Returns the names of some flags, as {@code --tcp-flags} takes them. */
  static String flagNames(long bits) {
    return IntStream.range(0, TCP_FLAGS.size())
        .filter(bit -> (bits >> bit & 1) == 1)
        .mapToObj(TCP_FLAGS::get)
        .reduce((first, second) -> first + "," + second)
        .orElse("NONE");
  }

  private static int flags(Word list) {
    int bits = 0;
    for (Word word : Values.split(list, ',')) {
      String name = word.text().toUpperCase(Locale.ROOT);
      if (TCP_FLAGS.contains(name)) {
        bits |= 1 << TCP_FLAGS.indexOf(name);
      } else if (name.equals("ALL")) {
        bits |= 0x3f;
      } else if (!name.equals("NONE")) {
        throw RejectedLine.of(word, "a TCP flag");
      }
    }
    return bits;
  }

  private static Match mark(Extension module, Values.Masked mark) {
    return new Match.Mark(
        module.name().equals("mark") ? Match.MarkHolder.PACKET : Match.MarkHolder.CONNECTION,
        mark.value(),
        mark.mask());
  }

  private static Match inSet(RuleOption option) {
    return new Match.InSet(
        option.value().text(),
        Values.split(option.values().get(1), ',').stream()
            .map(
                word ->
                    switch (word.text()) {
                      case "src" -> Side.SOURCE;
                      case "dst" -> Side.DESTINATION;
                      default -> throw RejectedLine.of(word, "src or dst");
                    })
            .toList());
  }

  private static Match packetType(Word word) {
    return switch (word.text().toLowerCase(Locale.ROOT)) {
      case "unicast", "host" -> new Match.PacketType(RouteType.UNICAST);
      case "broadcast", "bcast" -> new Match.PacketType(RouteType.BROADCAST);
      case "multicast", "mcast" -> new Match.PacketType(RouteType.MULTICAST);
      default -> new Match.Unknown("pkttype");
    };
  }

  private static Match statistic(Extension module) {
    Word mode = module.required("mode").value();
    if (!mode.is("random") && !mode.is("nth")) {
      throw RejectedLine.of(mode, "random or nth");
    }
    RuleOption option = module.required(mode.is("nth") ? "every" : "probability");
    if (option.hasPlaceholder()) {
      return new Match.Unknown("statistic");
    }
    double share;
    try {
      share =
          mode.is("nth")
              ? 1.0 / Values.number(option.value(), Integer.MAX_VALUE)
              : Double.parseDouble(option.value().text());
    } catch (NumberFormatException e) {
      share = Double.NaN;
    }
    if (!(share >= 0 && share <= 1)) {
      throw RejectedLine.of(
          option.value(), mode.is("nth") ? "1 or more" : "a probability from 0 to 1");
    }
    return new Match.Chance(option.negated() ? 1 - share : share);
  }

  private static Match limit(Extension module) {
    Match within = new Match.WithinLimit(module.name());
    boolean above =
        module.options().stream()
            .anyMatch(option -> option.name().endsWith("-above") != option.negated());
    return above ? new Match.Not(within) : within;
  }

  private static Match recent(Extension module) {
    RuleOption action =
        Stream.of("set", "rcheck", "update", "remove")
            .flatMap(name -> module.option(name).stream())
            .findFirst()
            .orElseThrow(
                () ->
                    new RejectedLine(
                        module.span(), "recent needs --set, --rcheck, --update or --remove"));
    return action.signed(
        new Match.Recent(
            module.value("name").map(Word::text).orElse("DEFAULT"), action.name().equals("set")));
  }
}
