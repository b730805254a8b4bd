package dev.whydns.simulation.datapath;

import com.google.common.collect.Iterables;
import dev.whydns.cluster.AddressRange;
import dev.whydns.kernel.LinkSetting;
import dev.whydns.kernel.NetworkDevice;
import dev.whydns.machine.AddressTable;
import dev.whydns.machine.RouteTable;
import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.packet.Machine;
import dev.whydns.podnet.Cni;
import dev.whydns.podnet.PodNetwork;
import dev.whydns.resolved.state.ResolvedStatus;
import dev.whydns.resolved.state.ScopeReport;
import dev.whydns.routing.Routing;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.view.kernel.LinkMtu;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A node's addresses, routes and bridges, from whatever shows them. */
final class Wiring {
  private static final Pattern ROUTED_POD_LINK =
      Pattern.compile("(?:cali|eni|azv|gke|lxc|veth)[0-9a-f]{7,}");

  private record ShownMtu(String link, int bytes, Span span, Optional<Span> drops)
      implements LinkMtu {}

  private final Place node;
  private final PodNetwork network;
  private final RuleHints hints;
  private final List<AddressTable.Entry> addresses;
  private final List<RouteTable.Route> routes;
  private final List<GuestBridge> bridges;

  Wiring(Snapshot snapshot, Place node, RuleHints hints) {
    this.node = node;
    this.network = PodNetwork.of(snapshot);
    this.hints = hints;
    addresses = AddressTable.of(node);
    routes =
        node.all(RouteTable.class).stream()
            .flatMap(table -> table.routes().stream())
            .filter(route -> !route.discards() && route.device().isPresent())
            .toList();
    bridges = findBridges();
  }

  /** Of several signs of one bridge, the first holds. */
  private List<GuestBridge> findBridges() {
    List<GuestBridge> signs = new ArrayList<>();
    for (RouteTable.Route route : routes) {
      if (route.gateway().isEmpty()) {
        signs.add(
            GuestBridge.shown(route.device().orElseThrow(), route.destination(), route.span()));
      }
    }
    for (AddressTable.Entry entry : addresses) {
      entry
          .device()
          .ifPresent(name -> signs.add(GuestBridge.shown(name, entry.network(), entry.span())));
    }
    signs.removeIf(
        bridge -> bridge.range().network().isLinkLocal() || !leadsToGuests(bridge.name()));
    signs.addAll(hints.bridges());
    Optional<String> ofPods = network.cni(node).flatMap(Cni::bridge);
    if (ofPods.isPresent()) {
      for (AddressRange range : network.nodeRanges(node)) {
        signs.add(GuestBridge.shown(ofPods.get(), range.cidr(), range.span()));
      }
    }
    if (!RouteTable.isWholeAt(node)) {
      signs.add(GuestBridge.DOCKER_DEFAULT);
    }
    Map<List<Object>, GuestBridge> byName = new LinkedHashMap<>();
    for (GuestBridge bridge : signs) {
      boolean forPods = ofPods.equals(Optional.of(bridge.name())) && !bridge.isDockersDefault();
      byName.putIfAbsent(
          List.of(bridge.name(), bridge.family()), forPods ? bridge.forPods() : bridge);
    }
    return List.copyOf(byName.values());
  }

  /** A bridge that carries the default route joins its guests to the LAN, past this kernel. */
  private boolean leadsToGuests(String device) {
    return GuestBridge.isNamedLikeOne(device)
        || (NetworkDevice.hasGuests(node, device)
            && RouteTable.defaultsAt(node).stream()
                .noneMatch(route -> route.device().equals(Optional.of(device))));
  }

  boolean hasPodBridge() {
    return bridges.stream().anyMatch(GuestBridge::isForPods);
  }

  Optional<GuestBridge> bridgeOf(IpAddress address) {
    return bridgeOf(Cidr.of(address));
  }

  List<GuestBridge> bridges() {
    return bridges;
  }

  /** Returns the bridge that a range is shown to be on. */
  Optional<GuestBridge> bridgeOf(Cidr range) {
    for (GuestBridge bridge : bridges) {
      if (bridge.span().isPresent() && bridge.range().contains(range)) {
        return Optional.of(bridge);
      }
    }
    return Optional.empty();
  }

  /** Tells whether each pod has a link and a route of its own, and so shares no bridge. */
  boolean routesPods() {
    return !hasPodBridge()
        && (network.cni(node).filter(cni -> !cni.isBridged()).isPresent()
            || hints.haveChain("cali-FORWARD")
            || hints.haveChain("AWS-SNAT-CHAIN-0")
            || routes.stream()
                .anyMatch(
                    route -> ROUTED_POD_LINK.matcher(route.device().orElseThrow()).matches()));
  }

  /** Returns the narrowest range that is known to hold the node's pods. */
  Optional<Cidr> podRange(IpFamily family) {
    return Iterables.tryFind(podRanges(), range -> IpFamily.of(range.network()) == family)
        .toJavaUtil();
  }

  private List<Cidr> podRanges() {
    List<Cidr> ranges = new ArrayList<>();
    for (GuestBridge bridge : bridges) {
      if (bridge.isForPods()) {
        ranges.add(bridge.range());
      }
    }
    network.nodeRanges(node).forEach(range -> ranges.add(range.cidr()));
    ranges.addAll(hints.podRanges());
    network.podRanges().forEach(range -> ranges.add(range.cidr()));
    return ranges;
  }

  /** Tells whether an address is in a range of pods or containers. */
  boolean isOfGuests(IpAddress address) {
    return Iterables.any(podRanges(), range -> range.contains(address))
        || Iterables.any(bridges, bridge -> bridge.range().contains(address));
  }

  /** Tells whether a range lies in a subnet of the node's own, so that the network knows it. */
  boolean isOnOwnSubnet(Cidr range) {
    return bridgeOf(range).isEmpty()
        && addresses.stream().anyMatch(entry -> entry.network().contains(range));
  }

  /** Tells whether the interface on which a pod's or container's packets come in is known. */
  boolean leadsStraightTo(Cidr range) {
    return Iterables.any(bridges, bridge -> bridge.range().contains(range))
        || routes.stream()
            .anyMatch(route -> route.gateway().isEmpty() && route.destination().equals(range));
  }

  boolean showsAddresses() {
    return !addresses.isEmpty();
  }

  boolean isBridge(String link) {
    return bridges.stream().anyMatch(bridge -> bridge.name().equals(link));
  }

  boolean isDown(String link) {
    return NetworkDevice.at(node, link)
        .filter(device -> device.state() != NetworkDevice.State.UP)
        .isPresent();
  }

  boolean hasAddressOn(String link) {
    return addressesOn(link).anyMatch(entry -> !entry.address().isLinkLocal());
  }

  /** Tells whether an address is in a subnet of a link. */
  boolean isOnLink(IpAddress address, String link) {
    return addressesOn(link).anyMatch(entry -> entry.network().contains(address));
  }

  private Stream<AddressTable.Entry> addressesOn(String link) {
    return addresses.stream().filter(entry -> entry.device().equals(Optional.of(link)));
  }

  /**
   * Returns a link to the outside that is down: one that has an address of a family, or else any,
   * if no link has an address at all.
   */
  Optional<NetworkDevice> linkThatIsDown(IpFamily family) {
    List<NetworkDevice> outward =
        node.all(NetworkDevice.class).stream()
            .filter(link -> !link.name().equals("lo") && !isBridge(link.name()))
            .toList();
    List<NetworkDevice> down = outward.stream().filter(link -> isDown(link.name())).toList();
    for (NetworkDevice link : down) {
      if (addressesOn(link.name()).anyMatch(entry -> IpFamily.of(entry.address()) == family)) {
        return Optional.of(link);
      }
    }
    boolean anyInUse =
        outward.stream().anyMatch(link -> !isDown(link.name()) && !link.pointToPoint());
    return anyInUse || !AddressTable.isWholeAt(node)
        ? Optional.empty()
        : down.stream().filter(link -> !link.pointToPoint()).findFirst();
  }

  Optional<LinkMtu> mtuOf(String link) {
    return NetworkDevice.at(node, link)
        .flatMap(
            device ->
                device
                    .mtu()
                    .map(mtu -> new ShownMtu(link, mtu.value(), mtu.span(), device.dropped())));
  }

  /** Returns the link through which systemd-resolved asks a server, whatever the routes say. */
  Optional<String> linkOfResolvedFor(IpAddress server) {
    for (ScopeReport scope :
        node.latest(ResolvedStatus.class).map(ResolvedStatus::scopes).orElse(List.of())) {
      if (scope.link().isPresent()
          && scope.servers().orElse(List.of()).stream()
              .anyMatch(each -> each.endpoint().address().equals(server))) {
        return scope.link();
      }
    }
    return Optional.empty();
  }

  /** Tells whether there is a sign of policy routing: a tunnel, or a route in another table. */
  boolean mayHaveOtherTables() {
    Set<String> standard = Set.of(Routing.MAIN, Routing.LOCAL);
    return Iterables.any(
            RouteTable.routingAt(node).allRoutes(), route -> !standard.contains(route.table()))
        || Iterables.any(
            node.all(NetworkDevice.class),
            link -> link.pointToPoint() && !isDown(link.name()) && hasAddressOn(link.name()));
  }

  /** The kernel takes the higher of the link's mode and that of all links, and 2 is loose. */
  boolean filtersReversePathStrictly(String link) {
    return hasAddressOn(link)
        && reversePathModes(Optional.of(link)).mapToInt(LinkSetting::value).max().orElse(0) == 1;
  }

  /** Returns the settings that turn reverse-path filtering on for a link. */
  List<Evidence> reversePathFilters(Optional<String> link) {
    return reversePathModes(link)
        .filter(setting -> setting.value() > 0)
        .map(setting -> new Evidence(setting.span(), "this turns reverse-path filtering on"))
        .toList();
  }

  private Stream<LinkSetting> reversePathModes(Optional<String> link) {
    return node.all(LinkSetting.class).stream()
        .filter(setting -> setting.key() == LinkSetting.Key.RP_FILTER)
        .filter(
            setting -> setting.link().equals("all") || link.equals(Optional.of(setting.link())));
  }

  /** Describes the node to the tracer, if need be without the routes that lead away from it. */
  Machine machine(boolean withRoutes) {
    Machine machine = Machine.unknown().withNoOtherAddresses();
    for (AddressTable.Entry entry : addresses) {
      machine =
          withRoutes && entry.device().isPresent()
              ? machine.withAddress(entry.device().get(), entry.address(), entry.prefixLength())
              : machine.withAddress(entry.address());
    }
    for (GuestBridge bridge : bridges) {
      machine = machine.withBridge(bridge.name(), bridge.range());
      if (addresses.stream().noneMatch(entry -> bridge.range().contains(entry.address()))) {
        machine =
            machine.withAddress(bridge.name(), bridge.gateway(), bridge.range().prefixLength());
      }
    }
    return withRoutes ? withRouting(machine) : withRoutesToPods(machine);
  }

  private Machine withRouting(Machine bare) {
    Machine machine = node.latest(RouteTable.class).map(bare::withRouting).orElse(bare);
    for (NetworkDevice link : node.all(NetworkDevice.class)) {
      if (link.state() != NetworkDevice.State.UP) {
        machine = machine.withLinkDown(link.name());
      }
    }
    for (LinkSetting setting : node.all(LinkSetting.class)) {
      machine =
          setting.key() == LinkSetting.Key.RP_FILTER
              ? machine.withReversePathFilter(setting.link(), setting.value())
              : machine.withSourceMarkValid(setting.link(), setting.value() != 0);
    }
    return machine;
  }

  private Machine withRoutesToPods(Machine bare) {
    Machine machine = bare;
    for (RouteTable.Route route : routes) {
      String link = route.device().orElseThrow();
      if (ROUTED_POD_LINK.matcher(link).matches()) {
        machine = machine.withRoute(route.destination(), link);
      }
    }
    return machine;
  }
}
