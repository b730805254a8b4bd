package dev.whydns.kernel;

import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A network interface, as {@code ip link} or {@code ifconfig} shows it.
 *
 * @param paired whether it is one end of a pair whose other end is in another namespace
 * @param pointToPoint whether it has no neighbours to discover, as a tunnel has none
 * @param master the bridge or bond that it is a port of
 * @param dropped the counter of packets that it dropped on receipt, if that is above zero
 */
public record NetworkDevice(
    String name,
    State state,
    boolean paired,
    boolean pointToPoint,
    Optional<Located<Integer>> mtu,
    Optional<String> master,
    Optional<Span> dropped,
    Span span)
    implements Observation {
  private static final Pattern GUEST_PORT = Pattern.compile("(?:veth|vnet|tap|vif).*");

  /** Whether it can carry packets. */
  public enum State {
    UP,
    SWITCHED_OFF,
    NO_CARRIER
  }

  public static Optional<NetworkDevice> at(Place place, String name) {
    return place.all(NetworkDevice.class).stream()
        .filter(device -> device.name.equals(name))
        .findFirst();
  }

  /** Tells whether a container or a virtual machine is plugged into a bridge of this name. */
  public static boolean hasGuests(Place place, String bridge) {
    return place.all(NetworkDevice.class).stream()
        .filter(port -> port.master.equals(Optional.of(bridge)))
        .anyMatch(port -> port.paired || GUEST_PORT.matcher(port.name).matches());
  }

  @Override
  public Object subject() {
    return List.of(NetworkDevice.class, name);
  }
}
