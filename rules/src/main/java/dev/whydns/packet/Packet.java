package dev.whydns.packet;

import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.PortRange;
import java.util.List;
import java.util.Optional;

/** A query to be traced. Immutable. */
public final class Packet {
  private static final int TCP = 6;
  private static final int UDP = 17;
  private static final int ICMPV6 = 58;
  private static final PortRange EPHEMERAL = new PortRange(32768, 60999);

  private final int protocol;
  final Endpoint destination;
  final Optional<Cidr> source;
  final PortRange sourcePorts;
  final boolean local;
  final Optional<String> link;
  final Optional<Long> user;

  private Packet(
      int protocol,
      Endpoint destination,
      Optional<Cidr> source,
      PortRange sourcePorts,
      boolean local,
      Optional<String> link,
      Optional<Long> user) {
    this.protocol = protocol;
    this.destination = destination;
    this.source = source;
    this.sourcePorts = sourcePorts;
    this.local = local;
    this.link = link;
    this.user = user;
  }

  /**
   * Returns a UDP query that the machine itself sends, until {@link #from} names another sender.
   */
  public static Packet udp(Endpoint to) {
    return new Packet(
        UDP, to, Optional.empty(), EPHEMERAL, false, Optional.empty(), Optional.empty());
  }

  /** Like {@link #udp}, over TCP. */
  public static Packet tcp(Endpoint to) {
    return new Packet(
        TCP, to, Optional.empty(), EPHEMERAL, false, Optional.empty(), Optional.empty());
  }

  /**
   * Returns the solicitation by which the machine finds an IPv6 neighbour. It is traced as the
   * query, and the neighbour's advertisement as the reply. {@link #arrivingOn} names their link.
   */
  public static Packet neighbourDiscovery(IpAddress neighbour) {
    return solicitationFrom(neighbour).sentByMachine();
  }

  /** Like {@link #neighbourDiscovery}, when the neighbour looks for the machine. */
  public static Packet solicitationFrom(IpAddress neighbour) {
    if (!neighbour.isV6()) {
      throw new IllegalArgumentException(neighbour + " is not an IPv6 address");
    }
    return new Packet(
        ICMPV6,
        Endpoint.dns(neighbour),
        Optional.empty(),
        EPHEMERAL,
        false,
        Optional.empty(),
        Optional.empty());
  }

  /**
   * Sets the sender. It is a pod, container or other host, unless the machine is known to have the
   * address.
   */
  public Packet from(IpAddress address) {
    return from(new Cidr(address, address.bitLength()));
  }

  /** Sets the sender to some pod, container or other host in a range. */
  public Packet from(Cidr range) {
    if (range.network().isV6() != destination.address().isV6()) {
      throw new IllegalArgumentException(
          range + " and " + destination + " are of different families");
    }
    return new Packet(protocol, destination, Optional.of(range), sourcePorts, local, link, user);
  }

  /** Sets the source port. The default is any of Linux's usual range, 32768 to 60999. */
  public Packet fromPort(int port) {
    return new Packet(protocol, destination, source, PortRange.of(port), local, link, user);
  }

  /** Says that the source address is the machine's own. */
  public Packet sentByMachine() {
    return new Packet(protocol, destination, source, sourcePorts, true, link, user);
  }

  /** Says which user of the machine sends it, for {@code --uid-owner}. */
  public Packet sentByUser(long uid) {
    return new Packet(protocol, destination, source, sourcePorts, true, link, Optional.of(uid));
  }

  /** Names the interface on which it comes in. The default is that of the route to the sender. */
  public Packet arrivingOn(String name) {
    return new Packet(protocol, destination, source, sourcePorts, local, Optional.of(name), user);
  }

  int protocol() {
    return protocol;
  }

  IpFamily family() {
    return IpFamily.of(destination.address());
  }

  boolean isNeighbourDiscovery() {
    return protocol == ICMPV6;
  }

  List<Leg> legs() {
    return protocol == TCP ? List.of(Leg.values()) : List.of(Leg.QUERY, Leg.REPLY);
  }

  @Override
  public String toString() {
    if (isNeighbourDiscovery()) {
      return "neighbour discovery with " + destination.address();
    }
    return (protocol == TCP ? "TCP" : "UDP")
        + " from "
        + source.map(Cidr::toString).orElse("this machine")
        + " to "
        + destination;
  }
}
