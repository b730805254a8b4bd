package dev.whydns.simulation.policy;

import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.kubernetes.Port;
import dev.whydns.kubernetes.Service;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.kubernetes.Backends;
import dev.whydns.simulation.kubernetes.DnsPods;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Where a query ends up once a service address is translated, which is when policies see it.
 *
 * @param asked the address that the client used
 * @param onNode whether it stays on the pod's own node, as with a node-local cache
 */
record Destination(
    Party party, int port, Port.Transport transport, IpAddress asked, boolean onNode) {
  private static final int OPENSHIFT_PORT = 5353;

  /** A pod or other server, and the port on which it gets the query. */
  private record Receiver(Party party, int port) {}

  static List<Destination> of(
      Snapshot snapshot, Endpoint server, Port.Transport transport, boolean clusterDns) {
    IpAddress address = server.address();
    Optional<Place> cache =
        DnsPods.caches(snapshot).stream()
            .filter(place -> DnsPods.binds(place, address))
            .findFirst();
    if (cache.isPresent() || address.isLinkLocal()) {
      Party party = cache.flatMap(Party::of).orElse(Party.outside(address));
      return List.of(new Destination(party, server.port(), transport, address, true));
    }
    return receivers(snapshot, server, transport, clusterDns).stream()
        .map(receiver -> new Destination(receiver.party, receiver.port, transport, address, false))
        .toList();
  }

  private static List<Receiver> receivers(
      Snapshot snapshot, Endpoint server, Port.Transport transport, boolean clusterDns) {
    Cluster cluster = Cluster.of(snapshot);
    Optional<Service> service = cluster.serviceAt(server.address());
    if (service.isEmpty() && !clusterDns) {
      return List.of(new Receiver(Party.at(snapshot, server.address()), server.port()));
    }
    service = service.or(() -> cluster.dnsServices().stream().findFirst());
    if (service.isPresent()) {
      return behind(snapshot, service.get(), server.port(), transport);
    }
    List<Receiver> pods =
        DnsPods.servers(snapshot).stream()
            .flatMap(place -> Party.of(place).stream())
            .map(party -> new Receiver(party, server.port()))
            .toList();
    return pods.isEmpty()
        ? List.of(new Receiver(Party.behind(Optional.empty(), Optional.empty()), server.port()))
        : pods;
  }

  private static List<Receiver> behind(
      Snapshot snapshot, Service service, int port, Port.Transport transport) {
    List<Receiver> found = new ArrayList<>();
    for (Backends.Backend backend : new Backends(snapshot, service, port, transport).ready()) {
      Party party =
          backend
              .place()
              .flatMap(Party::of)
              .orElse(Party.behind(Optional.of(service), backend.address()));
      found.add(
          new Receiver(
              party, service.detailed() ? backend.port() : usualPort(service, backend.port())));
    }
    if (found.isEmpty()) {
      found.add(
          new Receiver(
              Party.behind(Optional.of(service), Optional.empty()), usualPort(service, port)));
    }
    return found;
  }

  private static int usualPort(Service service, int port) {
    return service.namespace().equals("openshift-dns") ? OPENSHIFT_PORT : port;
  }

  Allowed isAmong(List<NetworkPolicy.Ports> allowed) {
    return allowed.isEmpty()
        ? Allowed.YES
        : Allowed.any(
            allowed.stream().filter(ports -> ports.transport() == transport).map(this::isAmong));
  }

  private Allowed isAmong(NetworkPolicy.Ports ports) {
    if (ports.port().isEmpty()) {
      return Allowed.YES;
    }
    String written = ports.port().get().text();
    Optional<Integer> first = Numbers.decimal(written, Endpoint.MAX_PORT);
    if (first.isPresent()) {
      return Allowed.of(first.get() <= port && port <= ports.endPort().orElse(first.get()));
    }
    if (party.namespace().isPresent() && party.ports().isEmpty()) {
      return written.equals(transport == Port.Transport.UDP ? "dns" : "dns-tcp")
          ? Allowed.YES
          : Allowed.MAYBE;
    }
    return Allowed.of(
        party.ports().stream()
            .anyMatch(
                named ->
                    named.name().equals(written)
                        && named.number() == port
                        && named.transport() == transport));
  }
}
