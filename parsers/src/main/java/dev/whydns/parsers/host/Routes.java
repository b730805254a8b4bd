package dev.whydns.parsers.host;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.whydns.machine.RouteTable;
import dev.whydns.machine.RouteTable.Route;
import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.Match.RouteType;
import dev.whydns.routing.Routing;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads the lines of {@code ip route}, and the table of {@code route -n} and {@code netstat -rn}.
 */
public final class Routes {
  /**
   * The routes of a text.
   *
   * @param unread the lines that are neither a route nor a heading
   */
  public record Shown(List<Route> routes, List<Span> unread) {}

  private static final Map<String, RouteType> TYPES =
      Maps.uniqueIndex(List.of(RouteType.values()), type -> type.name().toLowerCase(Locale.ROOT));
  private static final Map<String, String> TABLE_NAMES =
      Map.of(
          "254", Routing.MAIN, "255", Routing.LOCAL, "253", "default", "0", RouteTable.Listing.ALL);
  private static final Map<String, RouteType> FAILURES =
      Map.of(
          "Network is unreachable", RouteType.UNSPEC,
          "Network unreachable", RouteType.UNSPEC,
          "No route to host", RouteType.UNREACHABLE,
          "Host is unreachable", RouteType.UNREACHABLE,
          "Invalid argument", RouteType.BLACKHOLE);
  private static final Pattern HEADING =
      Pattern.compile(
          "Kernel IP routing table|Destination ++Gateway.*|cache\\b.*|Dump terminated|Error:"
              + " ipv[46]: FIB table does not exist\\.");
  private static final int TABLE_COLUMNS = 8;

  private Routes() {}

  /**
   * Reads routes.
   *
   * @param family the family that the command asked for, if it chose one
   * @param table the table of a line that names none
   */
  public static Shown read(Source output, Optional<IpFamily> family, String table) {
    List<Route> routes = new ArrayList<>();
    List<Span> unread = new ArrayList<>();
    Optional<Route> last = Optional.empty();
    for (Span raw : output.lines()) {
      Span line = raw.trim();
      List<String> words = Lists.transform(line.words(), Word::text);
      if (words.isEmpty() || HEADING.matcher(line.text()).matches()) {
        continue;
      }
      if (words.get(0).equals("nexthop") && last.isPresent()) {
        Route head = last.get();
        if (!routes.isEmpty() && routes.get(routes.size() - 1).equals(head)) {
          routes.remove(routes.size() - 1);
        }
        if (!words.contains("dead")) {
          routes.add(nextHop(head, words));
        }
        continue;
      }
      last = tableRow(words, line).or(() -> route(words, family, table, line));
      if (last.isEmpty()) {
        unread.add(line);
      } else if (!words.contains("dead") && !words.contains("tos") && !words.contains("from")) {
        routes.add(last.get());
      } else if (!words.contains("dead")) {
        // A route for one source or type of service is not modelled.
        unread.add(line);
      }
    }
    return new Shown(routes, unread);
  }

  /** Reads the output of {@code ip route get}. */
  static Optional<Route> answer(Source output, IpAddress asked) {
    Span line = output.whole().trim().wholeLine().trim();
    Cidr only = new Cidr(asked, asked.bitLength());
    RouteType failure = FAILURES.get(line.text().replaceFirst("^(?:ip: )?RTNETLINK answers: ", ""));
    if (failure != null) {
      return Optional.of(
          new Route(
              only,
              failure,
              Routing.MAIN,
              Optional.empty(),
              Optional.empty(),
              Optional.empty(),
              0,
              false,
              line));
    }
    List<String> words = Lists.transform(line.words(), Word::text);
    return words.isEmpty()
        ? Optional.empty()
        : route(words, Optional.of(IpFamily.of(asked)), Routing.MAIN, line)
            .filter(route -> route.destination().equals(only));
  }

  /** Returns the name by which iproute2 prints a table. */
  static String tableName(String written) {
    return TABLE_NAMES.getOrDefault(written, written);
  }

  private static Optional<Route> route(
      List<String> words, Optional<IpFamily> family, String table, Span line) {
    RouteType named = words.size() > 1 ? TYPES.get(words.get(0)) : null;
    String target = words.get(named == null ? 0 : 1);
    // Only IPv6 routes have a preference, and only IPv4 routes can name their gateway's family.
    boolean v6 =
        family
            .map(IpFamily.IPV6::equals)
            .orElseGet(
                () ->
                    words.contains("pref")
                        || (!words.contains("inet6")
                            && gateway(words).filter(IpAddress::isV6).isPresent()));
    Optional<Cidr> destination =
        target.equals("default")
            ? Optional.of(new Cidr(v6 ? IpAddress.ANY_V6 : IpAddress.ANY, 0))
            : range(target);
    boolean isRoute =
        named != null
            || target.equals("default")
            || Stream.of("dev", "via", "proto", "table", "metric").anyMatch(words::contains);
    return destination
        .filter(any -> isRoute)
        .map(
            range ->
                new Route(
                    range,
                    named == null ? RouteType.UNICAST : named,
                    after("table", words).map(Routes::tableName).orElse(table),
                    gateway(words),
                    after("dev", words),
                    after("src", words).flatMap(IpAddress::parse),
                    after("metric", words).map(Numbers::leading).orElse(0),
                    words.contains("linkdown"),
                    line));
  }

  private static Route nextHop(Route head, List<String> words) {
    return new Route(
        head.destination(),
        head.type(),
        head.table(),
        gateway(words),
        after("dev", words),
        head.source(),
        head.metric(),
        words.contains("linkdown"),
        head.span());
  }

  private static Optional<IpAddress> gateway(List<String> words) {
    return after("inet6", words).or(() -> after("via", words)).flatMap(IpAddress::parse);
  }

  /** Reads a range, or an address as a range of one. */
  static Optional<Cidr> range(String text) {
    return Cidr.parse(text)
        .or(() -> IpAddress.parse(text).map(host -> new Cidr(host, host.bitLength())));
  }

  private static Optional<Route> tableRow(List<String> words, Span line) {
    if (words.size() != TABLE_COLUMNS || !words.get(3).matches("[UGH!DM]++")) {
      return Optional.empty();
    }
    Optional<IpAddress> network =
        words.get(0).equals("default") ? Optional.of(IpAddress.ANY) : IpAddress.parse(words.get(0));
    Optional<Integer> length = Interfaces.lengthOf(words.get(2));
    if (network.isEmpty() || length.isEmpty()) {
      return Optional.empty();
    }
    Optional<String> device =
        Optional.of(words.get(TABLE_COLUMNS - 1)).filter(name -> !name.equals("*"));
    return Optional.of(
        new Route(
            new Cidr(network.get(), length.get()),
            words.get(3).contains("!")
                ? RouteType.UNREACHABLE
                : device.isEmpty() ? RouteType.BLACKHOLE : RouteType.UNICAST,
            Routing.MAIN,
            IpAddress.parse(words.get(1)).filter(address -> !address.isUnspecified()),
            device,
            Optional.empty(),
            Numbers.leading(words.get(4)),
            false,
            line));
  }

  private static Optional<String> after(String keyword, List<String> words) {
    int at = words.indexOf(keyword);
    return at >= 0 && at + 1 < words.size() ? Optional.of(words.get(at + 1)) : Optional.empty();
  }
}
