package dev.whydns.simulation.datapath;

import dev.whydns.kernel.ForeignDatapath;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.Port;
import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.state.LoadedRules;
import dev.whydns.packet.Peer;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.kubernetes.Backends;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The kernels that a query crosses, as far as they are shown.
 *
 * @param leaving the sender's own namespace, then its node
 * @param arriving the nodes of the servers among which queries are spread
 * @param servers how many such servers there are, on shown nodes or not
 * @param foreign what carries the query in place of iptables
 */
public record Itinerary(
    List<Transit> leaving, List<Transit> arriving, int servers, Optional<ForeignDatapath> foreign) {
  private static final int MOST_SERVERS = 16;

  public static Itinerary of(Snapshot snapshot, Place sender, Endpoint server, boolean tcp) {
    Place own = Network.namespaceOf(sender);
    IpFamily family = IpFamily.of(server.address());
    List<Transit> leaving = new ArrayList<>();
    boolean guest = own.kind() != Place.Kind.NODE && !Network.sharesHostNetwork(own);
    // A pod with a sidecar may have rules of its own.
    if (guest ? !LoadedRules.at(own).isEmpty() : Kernel.isShown(own)) {
      leaving.add(Kernel.of(snapshot, own).transit(Sender.machine(own), server, tcp));
    }
    Optional<Kernel> host =
        guest
                && !server.address().isSelf()
                && leaving.stream().noneMatch(Itinerary::mayEndHere)
                && !Guests.addressOf(own, family).equals(Optional.of(server.address()))
            ? Guests.kernelUnder(snapshot, own)
            : Optional.empty();
    host.ifPresent(
        kernel -> leaving.add(kernel.transit(Guests.sender(kernel, own, family), server, tcp)));
    Optional<ForeignDatapath> foreign =
        leaving.stream()
            .filter(transit -> transit.toService() || transit.sender().role() == Sender.Role.POD)
            .flatMap(transit -> transit.kernel().services().foreign().stream())
            .findFirst();
    if (foreign.filter(other -> other.kind() != ForeignDatapath.Kind.NFTABLES).isPresent()) {
      return new Itinerary(List.of(), List.of(), 0, foreign);
    }
    Map<Endpoint, Optional<Cidr>> onward =
        leaving.isEmpty()
            ? unseenStart(
                snapshot,
                server,
                tcp,
                Guests.addressOf(own, family).filter(any -> guest).map(Sender::only))
            : onward(leaving.get(leaving.size() - 1));
    List<Transit> arriving = new ArrayList<>();
    onward.forEach(
        (to, from) ->
            Network.hostOf(snapshot, sender, to.address())
                .flatMap(
                    place -> place.kind() == Place.Kind.NODE ? Optional.of(place) : place.node())
                .filter(
                    node ->
                        Kernel.isShown(node)
                            && !node.equals(own)
                            && !own.node().equals(Optional.of(node))
                            && leaving.stream().noneMatch(transit -> transit.node().equals(node)))
                .map(node -> Kernel.of(snapshot, node))
                .filter(kernel -> !kernel.services().bypassRules())
                .filter(any -> !to.address().isSelf() && arriving.size() < MOST_SERVERS)
                // A private address does not stay the same on its way to a public one.
                .ifPresent(
                    kernel ->
                        arriving.add(
                            kernel.transit(
                                Sender.of(
                                    sender.toString(),
                                    Sender.Role.OUTSIDER,
                                    from.filter(
                                        range ->
                                            to.address().isPrivate()
                                                || !range.network().isPrivate())),
                                to,
                                tcp))));
    return new Itinerary(List.copyOf(leaving), List.copyOf(arriving), onward.size(), foreign);
  }

  private static boolean mayEndHere(Transit transit) {
    return transit.stops()
        || transit.ways().stream().anyMatch(way -> way.outcome().server().isMachine());
  }

  /** Returns each server that queries go on to, with the source that it sees. */
  private static Map<Endpoint, Optional<Cidr>> onward(Transit last) {
    Map<Endpoint, Optional<Cidr>> servers = new LinkedHashMap<>();
    last.ways(Way.Ending.ARRIVES)
        .map(Way::outcome)
        .forEach(
            outcome ->
                outcome
                    .server()
                    .address()
                    .ifPresent(
                        address ->
                            servers.putIfAbsent(
                                new Endpoint(address, outcome.server().ports().first()),
                                outcome
                                    .clientSeenAs()
                                    .map(Peer::addresses)
                                    .filter(range -> range.prefixLength() > 0))));
    return servers;
  }

  /** Where the sender's node is not shown, kube-proxy is taken to do its work there. */
  private static Map<Endpoint, Optional<Cidr>> unseenStart(
      Snapshot snapshot, Endpoint server, boolean tcp, Optional<Cidr> source) {
    Map<Endpoint, Optional<Cidr>> servers = new LinkedHashMap<>();
    Cluster.of(snapshot)
        .serviceAt(server.address())
        .ifPresentOrElse(
            service ->
                new Backends(
                        snapshot,
                        service,
                        server.port(),
                        tcp ? Port.Transport.TCP : Port.Transport.UDP)
                    .ready()
                    .forEach(
                        backend ->
                            backend
                                .address()
                                .filter(address -> address.isV6() == server.address().isV6())
                                .ifPresent(
                                    address ->
                                        servers.put(
                                            new Endpoint(address, backend.port()), source))),
            () -> servers.put(server, source));
    return servers;
  }

  public Stream<Transit> transits() {
    return Stream.concat(leaving.stream(), arriving.stream());
  }

  /** Returns the transit at which the query fails, whichever server it is sent to. */
  Optional<Transit> deadEnd() {
    return leaving.stream()
        .filter(Transit::stops)
        .findFirst()
        .or(
            () ->
                arriving.stream()
                    .findFirst()
                    .filter(
                        any ->
                            arriving.size() == servers
                                && arriving.stream().allMatch(Transit::stops)));
  }
}
