package dev.whydns.packet;

import dev.whydns.net.IpAddress;
import dev.whydns.routing.IpRoute;
import dev.whydns.routing.IpRule;
import dev.whydns.source.Span;
import java.util.Optional;

/** The result of looking for a route. */
record Hop(
    Result result,
    Link out,
    Optional<IpAddress> gateway,
    Optional<IpRule> rule,
    Optional<IpRoute> route)
    implements RoutingDecision {
  enum Result {
    LEADS_ON,
    /** A route of the type local hands the packet to the machine, whose address it may not be. */
    LOCAL,
    NO_ROUTE,
    DISCARDED,
    LINK_DOWN,
    REVERSE_PATH,
    MISSES_CLIENT
  }

  static final Hop NO_ROUTE = of(Result.NO_ROUTE, Link.NONE);
  static final Hop UNKNOWN = of(Result.LEADS_ON, Link.UNKNOWN);

  static final Hop LOOPBACK = of(Result.LEADS_ON, Link.LOOPBACK);

  static Hop of(Result result, Link out) {
    return new Hop(result, out, Optional.empty(), Optional.empty(), Optional.empty());
  }

  static Hop by(IpRoute route) {
    Result result =
        switch (route.type()) {
          case UNICAST -> Result.LEADS_ON;
          case UNSPEC -> Result.NO_ROUTE;
          default -> route.discards() ? Result.DISCARDED : Result.LOCAL;
        };
    Link out = result == Result.LEADS_ON ? new Link(route.device()) : Link.NONE;
    return new Hop(result, out, route.gateway(), Optional.empty(), Optional.of(route));
  }

  Hop under(Optional<IpRule> chooser) {
    return new Hop(result, out, gateway, chooser, route);
  }

  Hop ending(Result how) {
    return new Hop(how, out, gateway, rule, route);
  }

  boolean leadsOn() {
    return result == Result.LEADS_ON;
  }

  /** Says what becomes of a packet to this end. */
  private CharSequence describe(End to) {
    return switch (result) {
      case LEADS_ON -> Happening.Phrase.of("it goes to ", to, " by ", out);
      case LOCAL -> "a local route hands it to this machine, though it is for " + to;
      case NO_ROUTE -> "no route leads to " + to;
      case DISCARDED ->
          "a " + (route.isPresent() ? "route" : "routing rule") + " discards what goes to " + to;
      case LINK_DOWN -> "the route to " + to + " leads out of " + out + ", which is down";
      case REVERSE_PATH ->
          "rp_filter drops it, as "
              + (out.equals(Link.NONE)
                  ? "no route leads back to " + to
                  : "the way back to " + to + " is by " + out);
      case MISSES_CLIENT -> "it is routed out of " + out + ", away from " + to;
    };
  }

  PacketStep step(Leg leg, End to) {
    Optional<Span> line = route.map(IpRoute::span).or(() -> rule.map(IpRule::span));
    return new Happening(
        PacketStep.Kind.ROUTED, leg, line.orElse(null), null, null, this, describe(to));
  }

  @Override
  public Optional<String> link() {
    return out.equals(Link.NONE) ? Optional.empty() : out.name();
  }

  @Override
  public boolean foundNoRoute() {
    return result == Result.NO_ROUTE;
  }

  @Override
  public boolean discards() {
    return result == Result.DISCARDED;
  }

  @Override
  public boolean linkIsDown() {
    return result == Result.LINK_DOWN;
  }

  @Override
  public boolean failsReversePath() {
    return result == Result.REVERSE_PATH;
  }

  @Override
  public boolean missesClient() {
    return result == Result.MISSES_CLIENT;
  }
}
