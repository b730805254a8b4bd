package dev.whydns.simulation.forwarder;

import com.google.common.collect.Streams;
import dev.whydns.forwarder.AddressGroup;
import dev.whydns.forwarder.Forwarder;
import dev.whydns.forwarder.Software;
import dev.whydns.forwarder.UsualAddresses;
import dev.whydns.machine.AddressTable;
import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.server.SocketClaim;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.view.server.PortClaim;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The sockets that a forwarder opens, and the addresses on which it answers. */
record ForwarderSockets(Place place, Forwarder settings) {
  /** Tells whether it takes the packets for an endpoint of its machine; empty if not known. */
  Optional<Boolean> bind(Endpoint local) {
    boolean wildcard = socketsFor(local).anyMatch(socket -> socket.address().isPresent());
    return wildcard ? Optional.of(true) : serve(local).map(Located::value);
  }

  /** Tells whether it answers on an endpoint of its machine, and by which line. */
  Optional<Located<Boolean>> serve(Endpoint local) {
    Optional<Located<Boolean>> found = Optional.of(new Located<>(false, settings.span()));
    for (Forwarder.Socket socket : socketsFor(local).toList()) {
      Optional<Located<Boolean>> verdict = socket.served().judge(place, local.address());
      if (verdict.filter(Located::value).isPresent()) {
        return verdict;
      }
      found = found.isEmpty() ? found : verdict;
    }
    return found;
  }

  /** Tells whether a setting gives the very address of an endpoint. */
  boolean name(Endpoint local) {
    AddressGroup alone = AddressGroup.in(Cidr.of(local.address()));
    return socketsFor(local)
        .anyMatch(
            socket ->
                socket.address().equals(Optional.of(local.address()))
                    || socket.served().entries().stream()
                        .anyMatch(it -> it.addresses().equals(alone)));
  }

  /** Tells whether an endpoint is the forwarder itself, at an address of an interface. */
  boolean isItself(Endpoint server) {
    return (name(server) || UsualAddresses.OWN.include(place, server.address()).orElse(false))
        && serve(server).map(Located::value).orElse(true);
  }

  /** Returns an endpoint at which it can be asked. */
  Optional<Endpoint> first() {
    return settings.sockets().stream()
        .flatMap(
            socket ->
                Streams.concat(socket.address().stream(), listed(socket), interfaceAddresses())
                    .filter(address -> !address.isUnspecified())
                    .map(address -> new Endpoint(address, socket.port())))
        .filter(local -> serve(local).map(Located::value).orElse(true))
        .findFirst();
  }

  List<PortClaim> claims() {
    Software software = settings.software();
    // BIND runs on without an address that is taken, so its settings alone show no failure.
    boolean meantToStart =
        settings.running().isUnknown()
            && settings.unseen().isEmpty()
            && settings.configured()
            && software != Software.BIND;
    SocketClaim.Claimant claimant =
        new SocketClaim.Claimant(place, software.program(), settings.running(), meantToStart);
    Map<Endpoint, PortClaim> claims = new LinkedHashMap<>();
    for (Forwarder.Socket socket : settings.sockets()) {
      for (IpAddress address : bound(socket)) {
        Endpoint local = new Endpoint(address, socket.port());
        Evidence line = new Evidence(socket.served().span(), describe(address));
        claims.putIfAbsent(local, claimant.claim(local, List.of(line)));
      }
    }
    return List.copyOf(claims.values());
  }

  private String describe(IpAddress bound) {
    if (!bound.isUnspecified()) {
      return settings.software() + " binds " + bound;
    }
    String why = settings.software() == Software.DNSMASQ ? "without bind-interfaces, " : "";
    return why + settings.software() + " binds every address";
  }

  /** A claim on the unspecified address stands for both families, so IPv6's is left out. */
  private List<IpAddress> bound(Forwarder.Socket socket) {
    if (socket.address().isPresent()) {
      return socket.address().filter(it -> !it.equals(IpAddress.ANY_V6)).stream().toList();
    }
    return interfaceAddresses()
        .filter(it -> socket.served().include(place, it).orElse(false))
        .toList();
  }

  private Stream<IpAddress> interfaceAddresses() {
    return Stream.concat(
        Stream.of(IpAddress.LOOPBACK),
        AddressTable.of(place).stream().map(AddressTable.Entry::address));
  }

  private static Stream<IpAddress> listed(Forwarder.Socket socket) {
    return socket.served().entries().stream()
        .flatMap(
            it ->
                it.addresses() instanceof AddressGroup.Range range
                    ? range.networks().stream()
                    : Stream.empty())
        .filter(network -> network.equals(Cidr.of(network.network())))
        .map(Cidr::network);
  }

  /** Of the loopback network, an interface has only the first address. */
  private Stream<Forwarder.Socket> socketsFor(Endpoint local) {
    IpAddress address = local.address();
    IpAddress wildcard = address.isV6() ? IpAddress.ANY_V6 : IpAddress.ANY;
    boolean onInterface =
        !address.isLoopback() || UsualAddresses.OWN.include(place, address).orElse(true);
    return settings.sockets().stream()
        .filter(socket -> socket.port() == local.port())
        .filter(
            socket ->
                socket
                    .address()
                    .map(it -> it.equals(address) || it.equals(wildcard))
                    .orElse(onInterface));
  }
}
