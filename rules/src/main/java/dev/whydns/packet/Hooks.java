package dev.whydns.packet;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.whydns.netfilter.Hook;
import dev.whydns.netfilter.Match;
import dev.whydns.nftables.NftHook;
import dev.whydns.packet.BaseChain.Level;
import dev.whydns.packet.PacketStep.Kind;
import dev.whydns.packet.Stations.Station;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Takes a packet through the base chains of a hook, in the order of their priorities. */
final class Hooks {
  /** Looks for a packet's route again, after a chain has changed its mark or its destination. */
  interface Rerouting {
    Spread<Progress> after(Flight before, Flight changed);
  }

  /** Takes a packet past one station. */
  private interface Meeting {
    Spread<Progress> past(Station station, Flight flight);
  }

  private record Walk(Crossing crossing, BaseChain base) {}

  private record Remaining(Set<Station> stations, Flight flight) {}

  /** Trying one more order of chains costs about as much as so many outcomes. */
  private static final int PER_ORDER = 50 * Budget.PER_OUTCOME;

  private static final Rerouting KEEP_ROUTE = (before, changed) -> Progress.goesOn(changed);

  private final Packet packet;
  private final Machine machine;
  private final Firewall firewall;
  private final boolean unseenIsEmpty;
  private final Budget budget;
  private final Router router;
  private final Map<Walk, TableWalk> walks = new HashMap<>();

  Hooks(Packet packet, Machine machine, Firewall firewall, boolean unseenIsEmpty, Budget budget) {
    this.budget = budget;
    this.packet = packet;
    this.machine = machine;
    this.firewall = firewall;
    this.unseenIsEmpty = unseenIsEmpty;
    router = new Router(machine, packet, budget);
  }

  Router router() {
    return router;
  }

  Spread<Progress> cross(Crossing crossing, Flight flight) {
    return cross(crossing, flight, KEEP_ROUTE);
  }

  Spread<Progress> cross(Crossing crossing, Flight flight, Rerouting rerouting) {
    Stations stations = stations(Level.IP, NftHook.of(crossing.hook()));
    return inOrder(
        crossing,
        stations.inOrder(),
        flight,
        (station, each) -> pass(crossing, stations, station, each, rerouting));
  }

  private Spread<Progress> pass(
      Crossing crossing, Stations all, Station station, Flight flight, Rerouting rerouting) {
    BaseChain base = station.base;
    if (station == Station.TRACKING) {
      return Progress.goesOn(flight.track(crossing.leg(), packet, machine));
    } else if (base == null) {
      return Progress.then(
          inOrder(
              crossing,
              all.translators(),
              flight,
              (chain, each) -> pass(crossing, all, chain, each, rerouting)),
          bound -> translate(crossing, bound, rerouting));
    }
    return switch (base.type()) {
      case FILTER -> walk(crossing, base, flight);
      case NAT ->
          flight.isUnbound(crossing.translates())
              ? walk(crossing, base, flight)
              : Progress.goesOn(flight);
      case ROUTE ->
          Progress.then(walk(crossing, base, flight), marked -> rerouting.after(flight, marked));
    };
  }

  /** Takes a packet through the ingress or egress chains of the interface that it crosses. */
  Spread<Progress> crossDevice(Crossing crossing, Flight flight) {
    boolean incoming = crossing.hook() == Hook.PREROUTING;
    Link link = incoming ? crossing.in() : crossing.out();
    return inOrder(
        crossing,
        stations(Level.DEVICE, incoming ? NftHook.INGRESS : NftHook.EGRESS).inOrder(),
        flight,
        (station, each) -> {
          BaseChain base = requireNonNull(station.base);
          Truth attached =
              base.devices().stream()
                  .map(device -> machine.passesBy(link, device))
                  .reduce(Truth.NO, Truth::or);
          return walkIf(attached, crossing, base, each);
        });
  }

  /** Takes a packet through some hooks of the bridge family, if a link is a bridge. */
  Spread<Progress> crossBridge(Truth onBridge, Leg leg, Flight flight, Hook... hooks) {
    Spread<Progress> spread = Progress.goesOn(flight);
    for (Hook hook : hooks) {
      List<List<Station>> stations = stations(Level.BRIDGE, NftHook.of(hook)).inOrder();
      if (stations.isEmpty()) {
        continue;
      }
      // These chains see the ports of the bridge, which nothing names.
      Link in = hook == Hook.OUTPUT || hook == Hook.POSTROUTING ? Link.NONE : Link.UNKNOWN;
      Link out = hook == Hook.PREROUTING || hook == Hook.INPUT ? Link.NONE : Link.UNKNOWN;
      Crossing crossing = new Crossing(leg, hook, in, out, false, Truth.YES, Truth.MAYBE);
      Meeting meeting =
          (station, each) -> walkIf(onBridge, crossing, requireNonNull(station.base), each);
      spread = Progress.then(spread, each -> inOrder(crossing, stations, each, meeting));
    }
    return spread;
  }

  private Stations stations(Level level, NftHook hook) {
    return firewall.at(packet.family(), level, hook, unseenIsEmpty);
  }

  private Spread<Progress> inOrder(
      Crossing crossing, List<List<Station>> stations, Flight flight, Meeting meeting) {
    Spread<Progress> spread = Progress.goesOn(flight);
    for (int at = 0; at < stations.size(); at++) {
      List<Station> tied = stations.get(at);
      if (tied.size() == 1) {
        spread = Progress.then(spread, each -> meeting.past(tied.get(0), each));
      } else {
        Map<Remaining, Spread<Progress>> tried = new HashMap<>();
        spread =
            Progress.then(
                spread,
                each ->
                    inAnyOrder(
                        crossing, new Remaining(new LinkedHashSet<>(tied), each), meeting, tried));
      }
      spread = Progress.blurred(spread);
      budget.spend(Budget.PER_OUTCOME * spread.size());
    }
    return spread;
  }

  /**
   * Which of the chains of one priority goes first depends on the order in which they were loaded,
   * and no listing shows that. It matters only if one of them changes the packet.
   */
  private Spread<Progress> inAnyOrder(
      Crossing crossing, Remaining left, Meeting meeting, Map<Remaining, Spread<Progress>> tried) {
    Flight flight = left.flight;
    Map<Station, Spread<Progress>> results =
        Maps.toMap(left.stations, station -> meeting.past(station, flight));
    if (results.size() == 1
        || results.values().stream().allMatch(result -> Progress.leaveAlone(result, flight))) {
      return results.values().stream()
          .reduce((first, next) -> Progress.then(first, same -> next))
          .orElseThrow();
    }
    Spread<Progress> known = tried.get(left);
    if (known != null) {
      return known;
    }
    budget.spend(PER_ORDER * results.size());
    PacketStep doubt =
        Happening.of(
            Kind.UNDECIDED,
            crossing.leg(),
            "chains of one priority at " + crossing.hook() + " may come in either order");
    List<Spread<Progress>> orders = new ArrayList<>();
    results.forEach(
        (first, result) -> {
          Set<Station> others = Sets.difference(left.stations, Set.of(first)).immutableCopy();
          orders.add(
              Progress.then(
                  result,
                  next -> inAnyOrder(crossing, new Remaining(others, next), meeting, tried)));
        });
    Spread<Progress> any =
        orders.stream().reduce((one, other) -> Spread.either(doubt, one, other)).orElseThrow();
    tried.put(left, any);
    return any;
  }

  private static Spread<Progress> translate(Crossing crossing, Flight flight, Rerouting rerouting) {
    Match.Side side = crossing.translates();
    Flight translated = flight.translate(side);
    if (translated.header().equals(flight.header())) {
      return Progress.goesOn(translated);
    }
    Happening.Phrase change =
        Happening.Phrase.of(
            side == Match.Side.SOURCE ? "the source becomes " : "the destination becomes ",
            translated.header().at(side));
    return rerouting
        .after(flight, translated)
        .after(Happening.of(Kind.TRANSLATED, crossing.leg(), change));
  }

  private Spread<Progress> walkIf(Truth meets, Crossing crossing, BaseChain base, Flight flight) {
    return Spread.decide(
        meets,
        step(
            Kind.UNDECIDED,
            crossing,
            base,
            base.chain().map(ReadChain::span),
            "the packet may meet this chain"),
        () -> walk(crossing, base, flight),
        () -> Progress.goesOn(flight));
  }

  private Spread<Progress> walk(Crossing crossing, BaseChain base, Flight flight) {
    if (base.chain().isPresent()) {
      return walks
          .computeIfAbsent(
              new Walk(crossing, base),
              key -> new TableWalk(base, new Conditions(packet, machine, router, crossing, budget)))
          .enter(base.chain().get(), flight);
    }
    boolean legacy = base.hint().isPresent() && base.table().nft().isEmpty();
    String unseen = crossing.hook() + (legacy ? " of the legacy backend" : "") + " is not shown";
    return Spread.either(
        step(Kind.UNDECIDED, crossing, base, base.hint(), unseen),
        Progress.stopped(
            Fate.UNKNOWN, step(Kind.UNKNOWN, crossing, base, base.hint(), unseen), flight),
        Progress.goesOn(flight));
  }

  private static PacketStep step(
      Kind kind, Crossing crossing, BaseChain base, Optional<Span> line, String what) {
    Happening.Site site = new Happening.Site(crossing.hook(), base, null, null);
    return new Happening(kind, crossing.leg(), line.orElse(null), site, null, null, what);
  }
}
