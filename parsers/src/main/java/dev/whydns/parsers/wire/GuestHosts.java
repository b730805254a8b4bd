package dev.whydns.parsers.wire;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.whydns.kernel.NetworkDevice;
import dev.whydns.machine.AddressTable;
import dev.whydns.machine.RouteTable;
import dev.whydns.net.IpAddress;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.snapshot.Place;
import java.util.List;

/**
 * Finds the host of a container whose transcript has only a prompt of its own: the machine that has
 * the container's gateway on a bridge with guests.
 */
final class GuestHosts {
  private GuestHosts() {}

  static void link(SnapshotDraft snapshot) {
    List<PlaceDraft> routed =
        snapshot.places().stream()
            .filter(place -> place.node().isEmpty() && place.latest(RouteTable.class).isPresent())
            .toList();
    if (routed.isEmpty()) {
      return;
    }
    ListMultimap<IpAddress, PlaceDraft> gateways = gatewaysOf(snapshot);
    for (PlaceDraft guest : routed) {
      Place view = guest.view();
      for (RouteTable.Route route : RouteTable.defaultsAt(view)) {
        List<PlaceDraft> hosts = gateways.get(route.gateway().orElseThrow());
        // Every Docker host has 172.17.0.1, so two that have the gateway settle nothing.
        if (hosts.size() == 1 && !hosts.contains(guest) && isContainer(view, route)) {
          guest.becomeGuestOf(hosts.get(0));
          break;
        }
      }
    }
  }

  private static ListMultimap<IpAddress, PlaceDraft> gatewaysOf(SnapshotDraft snapshot) {
    ListMultimap<IpAddress, PlaceDraft> gateways =
        MultimapBuilder.hashKeys().arrayListValues().build();
    for (PlaceDraft node : snapshot.nodes()) {
      if (node.latest(NetworkDevice.class).isEmpty()) {
        continue;
      }
      Place view = node.view();
      for (AddressTable.Entry entry : AddressTable.of(view)) {
        if (entry.device().filter(name -> NetworkDevice.hasGuests(view, name)).isPresent()) {
          gateways.put(entry.address(), node);
        }
      }
    }
    return gateways;
  }

  /** A virtual machine has a kernel and a device of its own, and so stays a node. */
  private static boolean isContainer(Place place, RouteTable.Route way) {
    return place.kind() != Place.Kind.NODE
        || way.device()
            .flatMap(name -> NetworkDevice.at(place, name))
            .filter(NetworkDevice::paired)
            .isPresent();
  }
}
