package dev.whydns.behaviour;

import dev.whydns.machine.AddressTable;
import dev.whydns.machine.RouteTable;
import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.state.LoadedRules;
import dev.whydns.netfilter.state.LoadedSet;
import dev.whydns.packet.Machine;
import dev.whydns.packet.Outcome;
import dev.whydns.packet.Packet;
import dev.whydns.packet.PacketStep;
import dev.whydns.packet.PacketTrace;
import dev.whydns.packet.PacketTracer;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A packet's trace through the first place's rules, on the machine that a request describes. */
final class PacketClaims {
  private PacketClaims() {}

  static List<Claim> of(Snapshot snapshot, Request request) {
    Place place = snapshot.places().get(0);
    PacketTracer tracer = PacketTracer.of(LoadedRules.at(place)).on(machine(place, request));
    PacketTrace trace =
        (request.has("strict") ? tracer : tracer.assumingUnseenTablesAreEmpty())
            .trace(packet(request));
    List<Claim> claims = new ArrayList<>(List.of(new Claim(trace.verdict().toString())));
    for (Outcome outcome : trace.outcomes()) {
      Claim claim =
          new Claim(
              outcome.share()
                  + " "
                  + outcome.fate()
                  + " at "
                  + outcome.server().addresses()
                  + " ports "
                  + outcome.server().ports()
                  + (outcome.server().isMachine() ? " (own)" : "")
                  + outcome
                      .clientSeenAs()
                      .map(peer -> ", which sees " + peer.addresses() + " ports " + peer.ports())
                      .orElse("")
                  + outcome.serverSeenAs().map(peer -> ", seen as " + peer).orElse(""));
      claims.add(claim);
      outcome.steps().stream()
          .distinct()
          .filter(
              step ->
                  step.kind() != PacketStep.Kind.POLICY || outcome.stop().equals(Optional.of(step)))
          .forEach(
              step ->
                  claim.with(
                      "step",
                      step.toString().replaceFirst(TraceClaims.POSITION, "")
                          + step.span().map(span -> " " + Claim.quoted(span)).orElse("")));
    }
    return claims;
  }

  private static Packet packet(Request request) {
    Endpoint to = Endpoint.parse(request.word(1), Endpoint.DNS_PORT).orElseThrow();
    Packet packet = request.has("tcp") ? Packet.tcp(to) : Packet.udp(to);
    packet =
        request
            .option("from")
            .map(
                text ->
                    Cidr.parse(text)
                        .orElseGet(() -> new Cidr(IpAddress.of(text), to.address().bitLength())))
            .map(packet::from)
            .orElse(packet);
    packet = request.option("port").map(Integer::valueOf).map(packet::fromPort).orElse(packet);
    packet = request.option("in").map(packet::arrivingOn).orElse(packet);
    return request.has("local") ? packet.sentByMachine() : packet;
  }

  private static Machine machine(Place place, Request request) {
    Machine machine = Machine.unknown().withSets(LoadedSet.at(place));
    for (AddressTable.Entry entry : AddressTable.of(place)) {
      machine =
          machine
              .withAddress(entry.device().orElseThrow(), entry.address(), entry.prefixLength())
              .withNoOtherAddresses();
    }
    for (RouteTable table : place.all(RouteTable.class)) {
      for (RouteTable.Route route : table.routes()) {
        String link = route.device().orElseThrow();
        machine =
            route.gateway().isPresent()
                ? machine.withRoute(route.destination(), link, route.gateway().get())
                : machine.withRoute(route.destination(), link);
      }
      machine = machine.withNoOtherRoutes();
    }
    machine = request.option("bridge").map(machine::withBridge).orElse(machine);
    machine =
        request
            .option("br_netfilter")
            .map("1"::equals)
            .map(machine::withBridgeNetfilter)
            .orElse(machine);
    machine =
        request.option("forward").map("1"::equals).map(machine::withForwarding).orElse(machine);
    return request
        .option("localnet")
        .map("1"::equals)
        .map(machine::withRouteLocalnet)
        .orElse(machine);
  }
}
