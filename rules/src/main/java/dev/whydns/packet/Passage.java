package dev.whydns.packet;

import com.google.common.base.Suppliers;
import dev.whydns.net.Cidr;
import dev.whydns.netfilter.Hook;
import dev.whydns.packet.Hop.Result;
import dev.whydns.packet.PacketStep.Kind;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Takes one packet across the machine, with the routing decisions between the hooks. A packet that
 * is delivered to the machine ends as accepted, and one that leaves goes on.
 *
 * @param settled whether an address is the machine's, where an earlier packet has shown it
 * @param client the link on which the client is, unless it is the machine
 */
record Passage(
    Packet packet, Machine machine, Hooks hooks, Leg leg, Map<Cidr, Boolean> settled, Link client) {
  /**
   * Sends a packet of the machine's own.
   *
   * @param chosen the route that its socket already holds
   */
  Spread<Progress> send(Flight flight, Optional<Hop> chosen) {
    Supplier<Spread<Hop>> lookup =
        () -> chosen.map(Spread::of).orElseGet(() -> lookUp(RouteLookup.ofSent(flight, user())));
    return route(
        flight,
        lookup,
        () -> output(flight.via(Hop.LOOPBACK)),
        routed -> fromOwnAddress(routed, () -> output(routed)));
  }

  /** Later chains of the hook still see the interface that was chosen first. */
  private Spread<Progress> output(Flight routed) {
    return Progress.then(
        hooks.cross(local(Hook.OUTPUT, Link.NONE, routed.out()), routed, this::reroute),
        this::leave);
  }

  /** The kernel routes again at once, so a packet that has no way now meets no further chain. */
  private Spread<Progress> reroute(Flight before, Flight changed) {
    boolean moved = isMoved(before, changed);
    if (!moved
        && (changed.mark().equals(before.mark())
            || changed.out().equals(Link.LOOPBACK)
            || !hooks.router().hasRules())) {
      return Progress.goesOn(changed);
    }
    Supplier<Spread<Hop>> hops =
        () -> lookUp(RouteLookup.again(changed, user(), hooks.router().readsPorts()));
    Function<Flight, Spread<Progress>> away =
        routed -> fromOwnAddress(routed, () -> Progress.goesOn(routed));
    return moved
        ? route(changed, hops, () -> Progress.goesOn(changed.via(Hop.LOOPBACK)), away)
        : follow(changed, hops.get(), away);
  }

  /** IPv4 gives a packet from a loopback address no route out, even if it would be translated. */
  private Spread<Progress> fromOwnAddress(Flight routed, Supplier<Spread<Progress>> allowed) {
    End from = routed.header().source();
    // Another host's query got in to loopback, so route_localnet is on.
    boolean cameIn = leg.isBackward() && !client.equals(Link.NONE);
    return from.isV6() || cameIn ? allowed.get() : acrossLoopback(routed, from, allowed);
  }

  private Spread<Progress> leave(Flight flight) {
    Crossing leaving = local(Hook.POSTROUTING, Link.NONE, flight.out());
    Spread<Progress> left =
        Progress.then(hooks.cross(leaving, flight), sent -> transmit(leaving, sent));
    if (!flight.out().equals(Link.LOOPBACK)) {
      return left;
    }
    Crossing looped = local(Hook.PREROUTING, Link.LOOPBACK, Link.NONE);
    left = Progress.then(left, back -> hooks.crossDevice(looped, back));
    return Progress.then(
        left,
        back -> Progress.then(hooks.cross(looped, back), next -> endLoop(looped, back, next)));
  }

  /** A packet that comes round by loopback keeps its route, unless it is translated only now. */
  private Spread<Progress> endLoop(Crossing looped, Flight before, Flight flight) {
    if (!isMoved(before, flight)) {
      return deliver(local(Hook.INPUT, Link.LOOPBACK, Link.NONE), flight);
    }
    return flight.header().source().isV6()
        ? routeIn(looped, flight, true)
        : Progress.stopped(
            Fate.UNROUTABLE,
            routed("it is routed as if from outside, and refused for having the machine's address"),
            flight);
  }

  private static boolean isMoved(Flight before, Flight after) {
    return !after
        .header()
        .destination()
        .addresses()
        .equals(before.header().destination().addresses());
  }

  /** Hands a routed packet to its interface. */
  private Spread<Progress> transmit(Crossing leaving, Flight flight) {
    Link out = leaving.out();
    End to = flight.header().destination();
    Hop hop = flight.hop();
    // The client's own link is up whenever there is a client.
    if (!leg.isBackward() && !out.equals(client) && machine.isDown(hop)) {
      return Progress.stopped(Fate.UNROUTABLE, hop.ending(Result.LINK_DOWN).step(leg, to), flight);
    }
    if (leg.isBackward()
        && out.isKnown()
        && !out.equals(client)
        && machine.isOnlyWayTo(client, to.addresses())) {
      return Progress.stopped(
          Fate.UNROUTABLE, hop.ending(Result.MISSES_CLIENT).step(leg, to), flight);
    }
    return Progress.then(
        hooks.crossDevice(leaving, flight),
        sent ->
            hooks.crossBridge(machine.mayBeBridge(out), leg, sent, Hook.OUTPUT, Hook.POSTROUTING));
  }

  private Crossing local(Hook hook, Link in, Link out) {
    return new Crossing(leg, hook, in, out, true, Truth.NO, Truth.NO);
  }

  /** Takes in a packet from another host. */
  Spread<Progress> receive(Flight flight, Link in) {
    Truth port = Truth.of(machine.filtersBridges()).and(machine.mayBeBridge(in));
    Crossing arriving = new Crossing(leg, Hook.PREROUTING, in, Link.NONE, false, port, Truth.NO);
    Spread<Progress> taken =
        Progress.then(
            hooks.crossDevice(arriving, flight),
            next -> hooks.crossBridge(machine.mayBeBridge(in), leg, next, Hook.PREROUTING));
    return Progress.then(taken, next -> prerouting(arriving, next));
  }

  private Spread<Progress> prerouting(Crossing arriving, Flight flight) {
    Link in = arriving.in();
    End addressed = flight.header().destination();
    boolean toNeighbour =
        machine.isBridge(in)
            && !addressed.isMachine()
            && !settled.getOrDefault(addressed.addresses(), false)
            && machine
                .routes()
                .towards(addressed.addresses())
                .filter(route -> route.hop().out().equals(in) && route.isDirect())
                .isPresent();
    Hop onBridge = Hop.of(Result.LEADS_ON, in);
    if (toNeighbour && !machine.filtersBridges()) {
      return hooks
          .crossBridge(Truth.YES, leg, flight.via(onBridge), Hook.FORWARD, Hook.POSTROUTING)
          .after(
              Happening.of(
                  Kind.BRIDGED_PAST,
                  leg,
                  in + " passes it to " + addressed + " without netfilter"));
    }
    return Progress.then(
        Progress.then(bridgeInput(in, flight, false), next -> hooks.cross(arriving, next)),
        next -> {
          boolean moved = isMoved(flight, next);
          if (toNeighbour && !moved) {
            return forward(next.via(onBridge), arriving, Truth.YES);
          }
          RouteLookup lookup = RouteLookup.ofReceived(next, in);
          if (lookup.staysOnLink()
              && machine.forwards()
              && lookUp(lookup).values().stream().allMatch(hop -> hop.out().equals(in))) {
            return forward(next.via(onBridge), arriving, arriving.fromBridgePort());
          }
          return routeIn(arriving, next, moved);
        });
  }

  private Spread<Progress> routeIn(Crossing arriving, Flight flight, boolean moved) {
    Link in = arriving.in();
    return route(
        flight,
        () -> lookUp(RouteLookup.ofReceived(flight, in)),
        () ->
            acrossLoopback(
                flight,
                flight.header().destination(),
                () -> checkSource(flight, in, Link.LOOPBACK, () -> input(arriving, flight))),
        routed -> relay(arriving, routed, moved));
  }

  /**
   * A bridge's input chains come before IP's prerouting, unless bridge netfilter runs that early.
   */
  private Spread<Progress> bridgeInput(Link in, Flight flight, boolean afterPrerouting) {
    Truth now = Truth.of(afterPrerouting == machine.filtersBridges());
    return hooks.crossBridge(now.and(machine.mayBeBridge(in)), leg, flight, Hook.INPUT);
  }

  private Spread<Progress> input(Crossing arriving, Flight flight) {
    Crossing input =
        new Crossing(
            leg, Hook.INPUT, arriving.in(), Link.NONE, false, arriving.fromBridgePort(), Truth.NO);
    return Progress.then(bridgeInput(arriving.in(), flight, true), next -> deliver(input, next));
  }

  private Spread<Progress> relay(Crossing arriving, Flight routed, boolean moved) {
    Link in = arriving.in();
    End to = routed.header().destination();
    Truth bridged =
        arriving
            .fromBridgePort()
            .and(
                in.isKnown()
                    ? Truth.of(moved && routed.out().equals(in))
                    : Truth.of(!routed.out().isKnown()));
    // An IPv6 packet that is translated back onto its own bridge needs no forwarding.
    if (!machine.forwards() && !(bridged == Truth.YES && to.isV6())) {
      return Progress.stopped(
          Fate.NOT_FORWARDED,
          routed("it must be forwarded to " + to + ", and forwarding is off"),
          routed);
    }
    return checkSource(routed, in, routed.out(), () -> forward(routed, arriving, bridged));
  }

  private Spread<Progress> forward(Flight flight, Crossing arriving, Truth bridged) {
    Link in = arriving.in();
    Truth port = arriving.fromBridgePort();
    // A bridge does not show POSTROUTING the incoming interface.
    Link shown = bridged == Truth.NO ? in : bridged == Truth.YES ? Link.NONE : Link.UNKNOWN;
    Crossing leaving =
        new Crossing(leg, Hook.POSTROUTING, shown, flight.out(), false, port, bridged);
    Spread<Progress> way =
        bridged == Truth.YES
            ? hooks.crossBridge(bridged, leg, flight, Hook.FORWARD)
            : bridgeInput(in, flight, true);
    way =
        Progress.then(
            way,
            next ->
                hooks.cross(
                    new Crossing(leg, Hook.FORWARD, in, flight.out(), false, port, bridged), next));
    if (bridged == Truth.YES) {
      way = Progress.then(way, next -> hooks.crossBridge(bridged, leg, next, Hook.POSTROUTING));
    }
    way = Progress.then(way, next -> hooks.cross(leaving, next));
    return bridged == Truth.YES ? way : Progress.then(way, next -> transmit(leaving, next));
  }

  private Spread<Progress> deliver(Crossing input, Flight flight) {
    return Progress.then(
        hooks.cross(input, flight), delivered -> Progress.of(Progress.State.ACCEPTED, delivered));
  }

  /** Applies {@code rp_filter}, which IPv6 lacks. It asks how a reply from {@code out} would go. */
  private Spread<Progress> checkSource(
      Flight flight, Link in, Link out, Supplier<Spread<Progress>> passes) {
    End source = flight.header().source();
    ReversePathFilter filter = machine.reversePathFilter(in);
    if (source.isV6() || filter.isOn() == Truth.NO) {
      return passes.get();
    }
    PacketStep doubt =
        Happening.of(
            Kind.UNDECIDED, leg, "the settings of rp_filter on " + in + " are not all shown");
    Spread<Hop> ways =
        Spread.decide(
            filter.usesMark(),
            doubt,
            () -> lookUp(RouteLookup.back(flight, true, out)),
            () -> lookUp(RouteLookup.back(flight, false, out)));
    Supplier<Spread<Progress>> passed = Suppliers.memoize(passes::get);
    return ways.then(
        back -> {
          Truth fails =
              filter
                  .isOn()
                  .and(hooks.router().leadsBack(back, in, false).not())
                  .or(filter.isStrict().and(hooks.router().leadsBack(back, in, true).not()));
          PacketStep drop = back.ending(Result.REVERSE_PATH).step(leg, source);
          return Spread.decide(
              fails, doubt, () -> Progress.stopped(Fate.UNROUTABLE, drop, flight), passed);
        });
  }

  private Spread<Progress> route(
      Flight flight,
      Supplier<Spread<Hop>> lookup,
      Supplier<Spread<Progress>> here,
      Function<Flight, Spread<Progress>> away) {
    End to = flight.header().destination();
    Truth own =
        to.own() == Truth.MAYBE
            ? Optional.ofNullable(settled.get(to.addresses())).map(Truth::of).orElse(Truth.MAYBE)
            : to.own();
    return decide(
        own,
        Happening.Phrase.of(to, " may be this machine"),
        () -> here.get().after(routed("it is for this machine")),
        () -> follow(flight, lookup.get(), away));
  }

  private Spread<Progress> follow(
      Flight flight, Spread<Hop> hops, Function<Flight, Spread<Progress>> away) {
    return hops.then(
        hop -> {
          PacketStep step = hop.step(leg, flight.header().destination());
          return hop.leadsOn()
              ? away.apply(flight.via(hop)).after(step)
              : Progress.stopped(
                  hop.result() == Result.LOCAL ? Fate.UNKNOWN : Fate.UNROUTABLE, step, flight);
        });
  }

  /** Where no listing shows the way to the client, it is the interface that the caller named. */
  private Spread<Hop> lookUp(RouteLookup lookup) {
    Spread<Hop> hops = hooks.router().lookUp(leg, lookup);
    if (packet.link.isEmpty() || !packet.source.equals(Optional.of(lookup.destination()))) {
      return hops;
    }
    return hops.map(
        hop ->
            machine.routes().hasListing() && hop.out().isKnown()
                ? hop
                : Hop.of(Result.LEADS_ON, client));
  }

  /** Who owns the server's socket is not known. */
  private Optional<Long> user() {
    return leg.isBackward() ? Optional.empty() : packet.user;
  }

  /** A loopback address may meet a network only with route_localnet, which IPv6 lacks. */
  private Spread<Progress> acrossLoopback(
      Flight flight, End end, Supplier<Spread<Progress>> allowed) {
    return decide(
        end.isLoopback() ? machine.routesLocalnet().and(Truth.of(!end.isV6())) : Truth.YES,
        "route_localnet may be on",
        allowed,
        () ->
            Progress.stopped(
                Fate.UNROUTABLE,
                routed(end + " is on loopback" + (end.isV6() ? "" : ", and route_localnet is off")),
                flight));
  }

  private Spread<Progress> decide(
      Truth truth,
      CharSequence doubt,
      Supplier<Spread<Progress>> yes,
      Supplier<Spread<Progress>> no) {
    return Spread.decide(truth, Happening.of(Kind.UNDECIDED, leg, doubt), yes, no);
  }

  private PacketStep routed(String what) {
    return Happening.of(Kind.ROUTED, leg, what);
  }
}
