package dev.whydns.simulation.datapath;

import com.google.common.collect.Lists;
import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.snapshot.Place;
import dev.whydns.view.kernel.Ending;
import dev.whydns.view.kernel.Sender;
import dev.whydns.view.kernel.Transit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The queries that a node must carry by its role, though the input shows nobody sending them. */
final class StandingQueries {
  private static final int MOST_DESTINATIONS = 200;

  private StandingQueries() {}

  /** Returns those of the node itself, of Docker's bridge and of its pods, less the known ones. */
  static List<TracedTransit> of(ModelledKernel kernel, List<TracedTransit> known) {
    List<TracedTransit> queries = new ArrayList<>();
    if (known.stream().noneMatch(StandingQueries::leavesMachine)) {
      toAnyServer(kernel, Sender.machine(kernel.place())).ifPresent(queries::add);
    }
    if (known.stream().map(Transit::sender).noneMatch(StandingQueries::isKnownContainer)) {
      dockersContainers(kernel)
          .flatMap(sender -> toAnyServer(kernel, sender))
          .ifPresent(queries::add);
    }
    for (Endpoint server : serversOfPods(kernel)) {
      queries.add(kernel.follow(kernel.services().anyPod(IpFamily.of(server.address())), server));
    }
    return queries;
  }

  private static boolean leavesMachine(Transit transit) {
    boolean usualWay = !transit.isTcp() || transit.asked().port() == Endpoint.TLS_PORT;
    return transit.sender().isMachine() && usualWay && !transit.asked().address().isSelf();
  }

  private static boolean isKnownContainer(Sender sender) {
    return sender.isGuest() && !sender.isPod() && sender.doubt().isEmpty();
  }

  private static Optional<Sender> dockersContainers(ModelledKernel kernel) {
    for (GuestBridge bridge : kernel.wiring().bridges()) {
      if (bridge.isDockersDefault()
          && bridge.span().isPresent()
          && bridge.family() == IpFamily.IPV4) {
        // A cluster's nodes leave Docker's own bridge unused.
        boolean unused =
            kernel.services().isPresent()
                || kernel.snapshot().places().stream()
                    .anyMatch(place -> place.kind() == Place.Kind.POD);
        Sender containers =
            Sender.container("containers on " + bridge.name()).within(bridge.range());
        return unused ? Optional.empty() : Optional.of(containers);
      }
    }
    return Optional.empty();
  }

  private static List<Endpoint> serversOfPods(ModelledKernel kernel) {
    boolean runsPods =
        kernel.services().isPresent()
            || kernel.wiring().hasPodBridge()
            || Guests.hasPods(kernel.snapshot(), kernel.place());
    if (!runsPods || kernel.services().bypass().isPresent()) {
      return List.of();
    }
    List<IpAddress> services = kernel.services().dns();
    return services.isEmpty() && !Firewalls.areListed(kernel.place())
        ? List.of(ModelledKernel.ANY_SERVER)
        : Lists.transform(services, Endpoint::dns);
  }

  /** A firewall that spares some address may spare the nameserver, so its drop proves nothing. */
  private static Optional<TracedTransit> toAnyServer(ModelledKernel kernel, Sender sender) {
    TracedTransit any = kernel.follow(sender, ModelledKernel.ANY_SERVER);
    if (any.ways(Ending.DROPPED).isEmpty()) {
      return Optional.of(any);
    }
    List<IpAddress> named =
        kernel
            .hints()
            .destinations()
            .map(Cidr::network)
            .filter(address -> !address.isV6() && !address.isLoopback())
            .limit(MOST_DESTINATIONS + 1)
            .toList();
    boolean sparesSome =
        named.size() > MOST_DESTINATIONS
            || named.stream()
                .anyMatch(address -> !kernel.follow(sender, Endpoint.dns(address)).stops());
    return sparesSome ? Optional.empty() : Optional.of(any);
  }
}
