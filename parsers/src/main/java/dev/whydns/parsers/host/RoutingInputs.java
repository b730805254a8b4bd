package dev.whydns.parsers.host;

import com.google.common.collect.Iterables;
import dev.whydns.machine.RouteTable;
import dev.whydns.machine.RouteTable.Listing;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.routing.IpRule;
import dev.whydns.routing.Routing;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The commands that show or change routes and routing rules. */
final class RoutingInputs {
  private static final Pattern ROUTE_LINE =
      Pattern.compile(
          "(?m)^default via \\S++ dev |^Kernel IP routing table| proto kernel ++scope link ");
  private static final Set<String> SHOWING = Set.of("show", "sh", "s", "list", "ls", "l", "lst");
  private static final Set<String> CHANGING =
      Set.of("add", "a", "append", "prepend", "del", "d", "delete", "replace", "change", "flush");

  private RoutingInputs() {}

  /** Reads {@code ip route} and {@code ip rule}, given the words that are no options. */
  static boolean readIp(Invocation ip, List<String> words, SnapshotDraft snapshot) {
    boolean routes = "route".startsWith(words.get(0));
    boolean otherNamespace = ip.args().contains("-n") || ip.args().contains("-netns");
    if ((!routes && !"rule".startsWith(words.get(0))) || otherNamespace) {
      return false;
    }
    String verb = words.size() > 1 ? words.get(1) : "show";
    List<String> rest = words.subList(Math.min(2, words.size()), words.size());

    Optional<IpFamily> family =
        ip.args().contains("-6")
            ? Optional.of(IpFamily.IPV6)
            : Optional.of(IpFamily.IPV4).filter(v4 -> ip.args().contains("-4"));
    if (CHANGING.contains(verb)) {
      return change(ip, routes ? RouteTable::withoutRoutes : RouteTable::withoutRules);
    } else if ("get".startsWith(verb)) {
      return routes && readAnswer(ip, rest);
    } else if (!SHOWING.contains(verb)) {
      return false;
    }
    return routes
        ? readRoutes(ip, family, rest, snapshot)
        : readRules(ip, family.orElse(IpFamily.IPV4), rest);
  }

  /** Reads {@code route} and {@code netstat -r}, which print names unless they are told not to. */
  static boolean readTable(Invocation command) {
    if (command.args().stream().anyMatch(CHANGING::contains)) {
      return change(command, RouteTable::withoutRoutes);
    }
    Routes.Shown shown = Routes.read(command.output(), Optional.of(IpFamily.IPV4), Routing.MAIN);
    boolean whole = command.isWhole() && command.arguments().has("-n") && shown.unread().isEmpty();
    List<Listing> tables = whole ? List.of(new Listing(IpFamily.IPV4, Routing.MAIN)) : List.of();
    return !shown.routes().isEmpty() && record(shown, tables, command.command(), command.place());
  }

  /** A VPN that comes up or goes down changes both routes and rules. */
  static void readTunnel(Invocation command) {
    if (command.args().contains("up") || command.args().contains("down")) {
      command.place().forget(RouteTable.class);
    }
  }

  /** A change prints nothing unless it fails. */
  private static boolean change(Invocation command, UnaryOperator<RouteTable> left) {
    if (command.output().text().isBlank()) {
      command.place().observe(left.apply(known(command.place())));
      command.place().changed();
    }
    return true;
  }

  static boolean readText(Source text, PlaceDraft place) {
    if (!ROUTE_LINE.matcher(text.text()).find()) {
      return false;
    }
    Routes.Shown shown = Routes.read(text, Optional.empty(), Routing.MAIN);
    return !shown.routes().isEmpty() && record(shown, List.of(), text.lines().get(0), place);
  }

  private static boolean readRoutes(
      Invocation ip, Optional<IpFamily> family, List<String> rest, SnapshotDraft snapshot) {
    int named = Iterables.indexOf(rest, word -> "table".startsWith(word));
    boolean hasTable = named >= 0 && named + 1 < rest.size();
    if (rest.contains("vrf") || rest.contains("cache")) {
      return false;
    }
    String table = hasTable ? Routes.tableName(rest.get(named + 1)) : Routing.MAIN;
    boolean all = table.equals(Listing.ALL);
    // With no family, only 'table all' shows IPv6 too.
    Optional<IpFamily> asked = all ? family : family.or(() -> Optional.of(IpFamily.IPV4));
    Routes.Shown shown = Routes.read(ip.output(), asked, all ? Routing.MAIN : table);
    if (shown.routes().isEmpty() && !shown.unread().isEmpty()) {
      return false;
    }
    shown.unread().forEach(line -> snapshot.passOver(line, "this line was not read as a route"));
    List<Listing> whole = new ArrayList<>();
    if (ip.isWhole() && rest.size() == (hasTable ? 2 : 0) && shown.unread().isEmpty()) {
      for (IpFamily each : IpFamily.values()) {
        // BusyBox lists only IPv4 here, and so does a machine without IPv6.
        boolean listed =
            each == IpFamily.IPV4
                || shown.routes().stream().anyMatch(route -> route.destination().network().isV6());
        if (asked.map(each::equals).orElse(listed)) {
          whole.add(new Listing(each, table));
        }
      }
    }
    return record(shown, whole, ip.command(), ip.place());
  }

  private static boolean readRules(Invocation ip, IpFamily family, List<String> selection) {
    // The rule for the main table comes near the end, so a paste without it has been cut short.
    boolean whole =
        ip.isWhole() && selection.isEmpty() && ip.output().text().contains("lookup main");
    Optional<List<IpRule>> rules = IpRules.read(ip.output()).filter(any -> whole);
    rules.ifPresent(all -> ip.place().observe(known(ip.place()).withRules(family, all)));
    return rules.isPresent();
  }

  /** An answer for another source, mark or interface is not that for a resolver's query. */
  private static boolean readAnswer(Invocation ip, List<String> rest) {
    List<String> asked = rest.stream().filter(word -> !word.equals("to")).toList();
    Optional<RouteTable.Route> answer =
        asked.size() == 1
            ? IpAddress.parse(asked.get(0)).flatMap(address -> Routes.answer(ip.output(), address))
            : Optional.empty();
    answer.ifPresent(route -> ip.place().observe(known(ip.place()).withAnswer(route)));
    return answer.isPresent();
  }

  private static boolean record(
      Routes.Shown shown, List<Listing> whole, Span command, PlaceDraft place) {
    place.observe(known(place).withRoutes(shown.routes(), whole, command));
    return true;
  }

  private static RouteTable known(PlaceDraft place) {
    return place.latest(RouteTable.class).orElse(RouteTable.UNKNOWN);
  }
}
