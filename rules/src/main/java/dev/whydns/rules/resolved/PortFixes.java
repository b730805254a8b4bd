package dev.whydns.rules.resolved;

import dev.whydns.diagnosis.Fix;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.edits.CorefileEdits;
import dev.whydns.rules.edits.DnsmasqEdits;
import dev.whydns.rules.edits.ResolvedEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.view.PlaceView;
import dev.whydns.view.programs.Servers;
import dev.whydns.view.resolved.Resolved;
import dev.whydns.view.server.PortClaim;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The ways to keep two servers off each other's address. */
final class PortFixes {
  private static final String ADDRESS = "the address that the server is to listen on";

  private PortFixes() {}

  static boolean isResolved(PortClaim claim) {
    return PortConflict.nameOf(claim).equals(Resolved.NAME);
  }

  static List<Fix> of(PlaceView host, List<PortClaim> parties) {
    List<Fix> fixes = new ArrayList<>();
    parties.stream()
        .filter(claim -> claim.endpoint().address().isUnspecified())
        .findFirst()
        .ifPresent(wildcard -> fixes.add(narrowing(host, PortConflict.nameOf(wildcard))));
    if (parties.stream().anyMatch(PortFixes::isResolved)) {
      Optional<Resolved> resolved = Servers.of(host.view()).resolved(host.place());
      fixes.add(
          Fix.of("set DNSStubListener=no in resolved.conf, and restart both")
              .costing("/etc/resolv.conf must then name another server than 127.0.0.53")
              .editing(
                  resolved
                      .map(own -> ResolvedEdits.set(own, "DNSStubListener=no"))
                      .orElse(List.of())));
    } else {
      fixes.add(
          Fix.of("stop the server that is not needed, or move one to another address")
              .costing("its clients must be pointed elsewhere"));
    }
    return fixes;
  }

  private static Fix narrowing(PlaceView host, String program) {
    return switch (program) {
      case "dnsmasq" -> narrowingDnsmasq(host.place());
      case "coredns" ->
          Fix.of("add 'bind ADDRESS' to each server block of the Corefile")
              .askingFor(ADDRESS, address -> bindingCoreDns(host, address));
      default -> Fix.of("bind " + program + " to the one address that it is to serve");
    };
  }

  private static Fix narrowingDnsmasq(Place place) {
    Fix fix =
        Fix.of(
            "add bind-interfaces to dnsmasq.conf, with the listen-address or interface that it is"
                + " to serve");
    List<Edit> edits = DnsmasqEdits.bindNamedInterfaces(place);
    return edits.isEmpty()
        ? fix.askingFor(ADDRESS, address -> DnsmasqEdits.bindOnly(place, address))
        : fix.editing(edits);
  }

  private static List<Edit> bindingCoreDns(PlaceView host, IpAddress address) {
    return Words.together(
        Servers.of(host.view()).coreDnsAt(host.place()).stream()
            .flatMap(server -> server.corefile().blocks().stream())
            .filter(block -> block.directives("bind").isEmpty())
            .map(block -> CorefileEdits.addPlugin(block, "bind " + address))
            .toList());
  }
}
