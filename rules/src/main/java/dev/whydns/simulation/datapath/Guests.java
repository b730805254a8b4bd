package dev.whydns.simulation.datapath;

import static java.util.stream.Collectors.toSet;

import dev.whydns.docker.DockerContainer;
import dev.whydns.kubernetes.ClusterNode;
import dev.whydns.kubernetes.Pod;
import dev.whydns.machine.AddressTable;
import dev.whydns.machine.Memo;
import dev.whydns.machine.RouteTable;
import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.state.LoadedRules;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Located;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the kernel that a pod's or container's packets enter, and how it sees them. */
public final class Guests {
  private static final Memo<Set<Place>> WITH_PODS = new Memo<>();
  private static final Need PLACEMENT = new Need("kubectl get pods -A -o wide");

  private Guests() {}

  /** Returns the node of a pod or container, or else the one shown node that may be it. */
  public static Optional<Kernel> kernelUnder(Snapshot snapshot, Place guest) {
    Optional<Place> node = guest.node();
    if (node.filter(Kernel::isShown).isPresent()) {
      return node.map(place -> Kernel.of(snapshot, place));
    }
    List<Kernel> shown = Kernel.shown(snapshot);
    return shown.stream()
        .findFirst()
        .filter(
            only ->
                shown.size() == 1
                    && (node.isEmpty()
                        || (guest.kind() == Place.Kind.POD
                            && !isPlacedInCluster(snapshot, only.node()))))
        .filter(
            only ->
                only.wiring().bridges().stream()
                    .filter(Bridge::isForPods)
                    .allMatch(
                        bridge ->
                            addressOf(guest, IpFamily.of(bridge.range().network()))
                                .map(bridge.range()::contains)
                                .orElse(true)));
  }

  private static boolean isPlacedInCluster(Snapshot snapshot, Place node) {
    return node.latest(ClusterNode.class).isPresent() || hasPods(snapshot, node);
  }

  /** Tells whether the cluster is seen to have put a pod on a node. */
  public static boolean hasPods(Snapshot snapshot, Place node) {
    return WITH_PODS
        .in(
            snapshot,
            () ->
                snapshot.places().stream()
                    .filter(place -> Pod.of(place).flatMap(pod -> pod.status().node()).isPresent())
                    .flatMap(place -> place.node().stream())
                    .collect(toSet()))
        .contains(node);
  }

  /** Returns a pod or container as a kernel sees it. */
  public static Sender sender(Kernel kernel, Place guest, IpFamily family) {
    Optional<DockerContainer> container = guest.latest(DockerContainer.class);
    Optional<Cidr> own = addressOf(guest, family).map(Sender::only);
    // On a cluster's node, a container that nobody is seen to start is most likely a pod's.
    boolean pod =
        guest.kind() == Place.Kind.POD || (container.isEmpty() && kernel.services().areProxied());
    boolean placed =
        guest.node().equals(Optional.of(kernel.node()))
            && Pod.of(guest).map(found -> found.status().node().isPresent()).orElse(!pod);
    Sender sender;
    if (pod) {
      sender =
          Sender.of(
              guest.toString(), Sender.Role.POD, own.or(() -> kernel.wiring().podRange(family)));
    } else {
      boolean userNetwork = container.map(DockerContainer::isOnUserNetwork).orElse(false);
      List<Bridge> bridges =
          kernel.wiring().bridges().stream()
              .filter(
                  bridge ->
                      IpFamily.of(bridge.range().network()) == family
                          && (userNetwork
                              ? bridge.name().startsWith("br-")
                              : bridge.isDockersDefault()))
              .toList();
      Optional<Cidr> range = own.or(() -> bridges.stream().findFirst().map(Bridge::range));
      sender = Sender.of(guest.toString(), Sender.Role.CONTAINER, range);
      boolean guessed =
          (own.isEmpty() && bridges.size() > 1)
              || range.flatMap(kernel.wiring()::bridgeOf).isEmpty();
      sender =
          guessed && !LoadedRules.at(kernel.node()).isEmpty()
              ? sender.unlessShownBy(RouteTable.COMMAND)
              : sender;
    }
    return placed ? sender : sender.unlessShownBy(pod ? PLACEMENT : RouteTable.COMMAND);
  }

  /** Returns a pod or container that is known only by its address. */
  public static Sender at(Kernel kernel, IpAddress address) {
    Optional<Bridge> bridge = kernel.wiring().bridgeOf(Sender.only(address));
    boolean pod = bridge.map(Bridge::isForPods).orElse(true);
    Sender sender =
        Sender.of(
            address.toString(),
            pod ? Sender.Role.POD : Sender.Role.CONTAINER,
            Optional.of(Sender.only(address)));
    return bridge.isPresent() ? sender : sender.unlessShownBy(PLACEMENT);
  }

  public static Optional<IpAddress> addressOf(Place guest, IpFamily family) {
    return Stream.of(
            Pod.of(guest).stream().flatMap(pod -> pod.addresses().stream()),
            guest.latest(DockerContainer.class).stream()
                .flatMap(container -> Located.values(container.addresses()).stream()),
            AddressTable.of(guest).stream()
                .filter(entry -> !entry.address().isLinkLocal())
                .map(AddressTable.Entry::address))
        .flatMap(addresses -> addresses)
        .filter(address -> !address.isLoopback() && IpFamily.of(address) == family)
        .findFirst();
  }
}
