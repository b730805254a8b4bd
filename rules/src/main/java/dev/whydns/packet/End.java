package dev.whydns.packet;

import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.PortRange;
import java.util.Optional;

/** One end of a packet, and whether its address is the machine's own. */
record End(Cidr addresses, PortRange ports, Truth own) implements Peer {
  private static final Cidr MULTICAST_V6 = new Cidr(IpAddress.of("ff00::"), 8);

  static Cidr only(IpAddress address) {
    return new Cidr(address, address.bitLength());
  }

  /** Returns this end at an address of the machine, which may be unknown. */
  End atOwn(Optional<IpAddress> address) {
    return new End(
        address.map(End::only).orElse(new Cidr(addresses.network(), 0)), ports, Truth.YES);
  }

  /** The kernel keeps a port that is already in the range, unless it is told to pick at random. */
  End translatedTo(Optional<PortRange> range, boolean random) {
    PortRange allowed = range.orElse(random ? peersOf(ports.first()) : ports);
    return new End(addresses, !random && allowed.contains(ports) ? ports : allowed, own);
  }

  /** A port that is picked at random is as privileged as the one that it replaces. */
  private static PortRange peersOf(int port) {
    return port < 512
        ? new PortRange(1, 511)
        : port < 1024 ? new PortRange(600, 1023) : new PortRange(1024, Endpoint.MAX_PORT);
  }

  Truth isIn(Match.Address address) {
    IpAddress network = addresses.network();
    if (address.mask().isUnspecified()) {
      return Truth.YES;
    }
    IpAddress tested = address.mask().masked(addresses.prefixLength());
    // An unknown address is never loopback: the packet would not have this way.
    if (network.isV6() != address.network().isV6()
        || !network.and(tested).equals(address.network().and(tested))
        || (address.network().isLoopback() && !isLoopback())) {
      return Truth.NO;
    }
    return tested.equals(address.mask()) ? Truth.YES : Truth.MAYBE;
  }

  Truth isIn(Match.AddressRange range) {
    if (address().isEmpty()
        && (addresses.contains(range.first()) || addresses.contains(range.last()))) {
      return Truth.MAYBE;
    }
    return Truth.of(
        range.first().compareTo(addresses.network()) <= 0
            && addresses.network().compareTo(range.last()) <= 0);
  }

  Truth hasPortIn(Match.Ports wanted) {
    Truth any = Truth.NO;
    for (PortRange range : wanted.ranges()) {
      any =
          any.or(
              range.contains(ports) ? Truth.YES : range.overlaps(ports) ? Truth.MAYBE : Truth.NO);
    }
    return any;
  }

  boolean isMulticast() {
    return MULTICAST_V6.contains(addresses);
  }

  boolean isV6() {
    return addresses.network().isV6();
  }

  boolean isLoopback() {
    return addresses.network().isLoopback();
  }

  @Override
  public boolean isMachine() {
    return own == Truth.YES;
  }

  @Override
  public String toString() {
    String host =
        address()
            .map(IpAddress::toString)
            .orElse(isMachine() ? "this machine" : addresses.toString());
    return ports.first() == ports.last() ? host + " port " + ports : host;
  }
}
