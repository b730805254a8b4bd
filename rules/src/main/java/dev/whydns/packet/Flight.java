package dev.whydns.packet;

import dev.whydns.netfilter.Match;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * All that rules can see of, or change in, one packet.
 *
 * @param connection the conversation's entry in the connection table, whether or not this packet
 *     belongs to it
 * @param hop the route that the packet has been given
 */
record Flight(
    Header header,
    Bits mark,
    Tracking tracking,
    int zone,
    Optional<Connection> connection,
    Bits connectionMark,
    Hop hop) {
  /** What connection tracking has made of the packet so far. */
  enum Tracking {
    PENDING,
    ZONED,
    UNTRACKED,
    NEW,
    ESTABLISHED,
    REPLY
  }

  private static final int MOST_MARKS = 32;

  static Flight of(Header header) {
    return new Flight(
        header, Bits.ZERO, Tracking.PENDING, 0, Optional.empty(), Bits.ZERO, Hop.NO_ROUTE);
  }

  /** Returns a fresh packet of the same conversation. */
  Flight next(Header next) {
    return new Flight(
        next, Bits.ZERO, Tracking.PENDING, 0, connection, connectionMark, Hop.NO_ROUTE);
  }

  /** Notes in the connection that this packet, a query, was kept from it. */
  Flight afterQuery() {
    return tracking == Tracking.UNTRACKED
        ? new Flight(
            header, mark, tracking, zone, connection.map(Connection::bypassed), connectionMark, hop)
        : this;
  }

  Flight via(Hop route) {
    return new Flight(header, mark, tracking, zone, connection, connectionMark, route);
  }

  Link out() {
    return hop.out();
  }

  /** Returns the connection to which this packet belongs. */
  Optional<Connection> tracked() {
    return tracking.compareTo(Tracking.NEW) >= 0 ? connection : Optional.empty();
  }

  /** Until the lookup, CT leaves a template on the packet, which matches take for an entry. */
  boolean hasBlankEntry() {
    return tracking == Tracking.ZONED;
  }

  Flight marked(Bits packet, Bits ofConnection) {
    return new Flight(header, packet, tracking, zone, connection, ofConnection, hop);
  }

  /** Only the first NOTRACK or CT counts, and none once the packet is tracked. */
  Flight preset(Tracking how, int inZone) {
    return tracking == Tracking.PENDING
        ? new Flight(header, mark, how, inZone, connection, connectionMark, hop)
        : this;
  }

  /** Looks the packet up. One that cannot be tracked stays pending, which rules see as INVALID. */
  Flight track(Leg leg, Packet packet) {
    if (packet.isNeighbourDiscovery()) {
      return preset(Tracking.UNTRACKED, 0);
    }
    if (tracking != Tracking.PENDING && tracking != Tracking.ZONED) {
      return this;
    }
    Optional<Connection> known = connection.filter(entry -> entry.zone() == zone);
    if (known.isPresent() && header.equals(known.get().translated().reversed())) {
      // A reply that acknowledges data which the entry has not seen is outside its window.
      if (known.get().missedQuery()) {
        return new Flight(header, mark, Tracking.PENDING, 0, connection, connectionMark, hop);
      }
      return new Flight(
          header, mark, Tracking.REPLY, zone, known.map(Connection::answered), connectionMark, hop);
    }
    if (known.isPresent() && header.equals(known.get().original())) {
      return new Flight(
          header,
          mark,
          known.get().replied() ? Tracking.ESTABLISHED : Tracking.PENDING,
          zone,
          known,
          connectionMark,
          hop);
    }
    return leg == Leg.SYN_ACK
        ? new Flight(header, mark, Tracking.PENDING, 0, connection, connectionMark, hop)
        : new Flight(
            header,
            mark,
            Tracking.NEW,
            zone,
            Optional.of(Connection.open(header, zone)),
            Bits.ZERO,
            hop);
  }

  /** Tells whether the nat table is still to decide on an end. */
  boolean isUnbound(Match.Side side) {
    return tracking == Tracking.NEW && !connection.orElseThrow().bound().contains(side);
  }

  Flight bind(Match.Side side, End end) {
    return new Flight(
        header,
        mark,
        tracking,
        zone,
        connection.map(entry -> entry.bind(side, end)),
        connectionMark,
        hop);
  }

  /** Rewrites an end as the connection says. */
  Flight translate(Match.Side side) {
    Flight bound = isUnbound(side) ? bind(side, header.at(side)) : this;
    return bound
        .tracked()
        .map(entry -> tracking == Tracking.REPLY ? entry.original().reversed() : entry.translated())
        .map(
            to ->
                new Flight(
                    header.with(side, to.at(side)),
                    mark,
                    tracking,
                    zone,
                    bound.connection,
                    connectionMark,
                    hop))
        .orElse(this);
  }

  /**
   * Undecided rules that each set a bit would double the cases. Past a limit, this returns a
   * function that forgets the bits on which they differ.
   */
  static Optional<UnaryOperator<Flight>> blur(Collection<Flight> flights) {
    if (flights.size() <= MOST_MARKS
        || flights.stream()
                .map(flight -> List.of(flight.mark, flight.connectionMark))
                .distinct()
                .count()
            <= MOST_MARKS) {
      return Optional.empty();
    }
    Bits packet = flights.stream().map(Flight::mark).reduce(Bits::blurredWith).orElseThrow();
    Bits ofConnection =
        flights.stream().map(Flight::connectionMark).reduce(Bits::blurredWith).orElseThrow();
    return Optional.of(
        flight ->
            flight.marked(
                flight.mark.blurredWith(packet), flight.connectionMark.blurredWith(ofConnection)));
  }
}
