package dev.whydns.kernel;

import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;

/**
 * The peers of a WireGuard device, as {@code wg show} or its configuration gives them.
 *
 * @param allowed the ranges that some peer takes; the device refuses every other destination
 * @param silentPeer the line of a peer, if the device is running and no peer has ever answered
 */
public record WireGuardPeers(String device, List<Located<Cidr>> allowed, Optional<Span> silentPeer)
    implements Observation {
  public WireGuardPeers {
    allowed = List.copyOf(allowed);
  }

  public static Optional<WireGuardPeers> at(Place place, String device) {
    return place.all(WireGuardPeers.class).stream()
        .filter(peers -> peers.device.equals(device))
        .reduce((earlier, later) -> later);
  }

  public boolean take(IpAddress address) {
    return allowed.stream().anyMatch(range -> range.value().contains(address));
  }

  @Override
  public Object subject() {
    return List.of(WireGuardPeers.class, device);
  }
}
