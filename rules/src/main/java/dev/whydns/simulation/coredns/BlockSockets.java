package dev.whydns.simulation.coredns;

import dev.whydns.coredns.ServerKey;
import dev.whydns.machine.Activity;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.server.SocketClaim;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.view.server.PortClaim;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The sockets that the blocks of a Corefile ask for. */
final class BlockSockets {
  private BlockSockets() {}

  static List<PortClaim> claims(CoreDnsServer server, List<PluginChain> chains) {
    Place place = server.place();
    Fact<Boolean> running = Activity.of(place, Program.COREDNS);
    SocketClaim.Claimant claimant =
        new SocketClaim.Claimant(place, Program.COREDNS, running, running.isUnknown());
    // A Corefile with the kubernetes plugin is a pod's, wherever it was printed.
    boolean onMachine =
        place.kind() == Place.Kind.NODE
            && server.directives("kubernetes").isEmpty()
            && chains.stream().allMatch(chain -> chain.block().gaps().isEmpty());
    Map<Endpoint, Evidence> sockets = new LinkedHashMap<>();
    for (PluginChain chain : chains) {
      for (ServerKey key : chain.block().keys()) {
        key.port(server.instance().defaultPort()).ifPresent(port -> add(chain, key, port, sockets));
      }
    }
    List<PortClaim> claims = new ArrayList<>();
    sockets.forEach(
        (endpoint, line) -> {
          SocketClaim claim = claimant.claim(endpoint, List.of(line));
          claims.add(onMachine ? claim : claim.inDoubt());
        });
    return claims;
  }

  private static void add(
      PluginChain chain, ServerKey key, int port, Map<Endpoint, Evidence> sockets) {
    // An import that was not supplied may hold the bind line.
    if (chain.binding().isUnbound() && chain.block().gaps().isEmpty()) {
      Evidence line = new Evidence(key.word().span(), "without bind, CoreDNS binds every address");
      sockets.putIfAbsent(new Endpoint(IpAddress.ANY, port), line);
    }
    for (Located<IpAddress> address : chain.binding().addresses()) {
      sockets.putIfAbsent(
          new Endpoint(address.value(), port),
          new Evidence(address.span(), "CoreDNS binds this address"));
    }
  }
}
