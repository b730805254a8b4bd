package dev.whydns.simulation.datapath;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import dev.whydns.kernel.BridgeModule;
import dev.whydns.kernel.CapturedExchange;
import dev.whydns.kernel.ChecksumOffload;
import dev.whydns.kernel.ForeignDatapath;
import dev.whydns.kernel.IpvsTable;
import dev.whydns.kernel.KernelRelease;
import dev.whydns.kernel.Sysctl;
import dev.whydns.kernel.WireGuardPeers;
import dev.whydns.kubernetes.ClusterNode;
import dev.whydns.kubernetes.ClusterResolver;
import dev.whydns.kubernetes.NotablePlaces;
import dev.whydns.machine.AddressTable;
import dev.whydns.machine.Memo;
import dev.whydns.machine.RouteTable;
import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.Ruleset;
import dev.whydns.netfilter.state.LoadedSet;
import dev.whydns.nftables.NftRuleset;
import dev.whydns.packet.Leg;
import dev.whydns.packet.Machine;
import dev.whydns.packet.Packet;
import dev.whydns.packet.PacketTrace;
import dev.whydns.packet.PacketTracer;
import dev.whydns.packet.Share;
import dev.whydns.simulation.Note;
import dev.whydns.simulation.addresses.AddressOwners;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Limits;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.view.kernel.Bridge;
import dev.whydns.view.kernel.Kernel;
import dev.whydns.view.kernel.Sender;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** One network namespace's rules, routes and settings, ready to trace queries. */
public final class ModelledKernel implements Kernel {
  /** Stands for a server on the internet that no rule mentions. */
  static final Endpoint ANY_SERVER = Endpoint.dns(IpAddress.of("198.51.100.153"));

  /** Stands for the machine's own address where none is shown. */
  private static final IpAddress ANY_OWN = IpAddress.of("198.51.100.154");

  private static final Pattern OVERLAY = Pattern.compile("(?:.*[._])?(?:vxlan|flannel|genev).*");
  private static final Memo<List<ModelledKernel>> SHOWN = new Memo<>();
  private static final Memo<Boolean> ANY_SHOWN = new Memo<>();
  private static final Memo<ModelledKernel> KERNELS = new Memo<>();

  private static final List<Class<?>> SETTINGS =
      List.of(Sysctl.Reading.class, BridgeModule.class, IpvsTable.class, ForeignDatapath.class);

  private record Asking(Sender sender, Endpoint asked, boolean tcp) {}

  private record Setup(
      IpFamily family, boolean withRoutes, Optional<IpAddress> alsoOwn, boolean liberalTcp) {
    Setup liberal() {
      return new Setup(family, withRoutes, alsoOwn, true);
    }
  }

  private final Snapshot snapshot;
  private final Place place;
  private final Firewalls firewalls;
  private final RuleHints hints;
  private final Wiring wiring;
  private final NodeServices services;
  private final Note crossedAgain;
  private final Fact<Boolean> liberalTcp;

  private final Map<Setup, PacketTracer> tracers = new ConcurrentHashMap<>();
  private final Map<Asking, TracedTransit> transits = new ConcurrentHashMap<>();

  private ModelledKernel(Snapshot snapshot, Place place) {
    this.snapshot = snapshot;
    this.place = place;
    firewalls = new Firewalls(place);
    hints = new RuleHints(firewalls);
    wiring = new Wiring(snapshot, place, hints);
    services = new NodeServices(snapshot, this);
    liberalTcp = Sysctl.LIBERAL_TCP.at(place).map(value -> value != 0);
    crossedAgain = new Note("it crosses " + this + " as before");
  }

  /** Returns the kernel of a place, whether or not anything of it is shown. */
  public static ModelledKernel of(Snapshot snapshot, Place place) {
    return KERNELS.in(snapshot, place, () -> new ModelledKernel(snapshot, place));
  }

  /** Returns the kernels of the nodes whose rules or settings are shown. */
  public static List<ModelledKernel> shown(Snapshot snapshot) {
    return SHOWN.in(
        snapshot,
        () ->
            NotablePlaces.of(snapshot).stream()
                .filter(place -> place.kind() == Place.Kind.NODE && isShown(place))
                .map(place -> of(snapshot, place))
                .toList());
  }

  static boolean isShown(Place place) {
    return Iterables.any(SETTINGS, type -> !place.all(type).isEmpty())
        || Sysctl.BRIDGE_IPTABLES.at(place).isAbsent()
        || Firewalls.areShown(place);
  }

  static boolean anyShowsWayOut(Snapshot snapshot) {
    return ANY_SHOWN.in(
        snapshot, () -> snapshot.places().stream().anyMatch(ModelledKernel::showsWayOut));
  }

  /** Tells whether enough is shown to follow a query out of a place, if only past its routes. */
  static boolean showsWayOut(Place place) {
    return Firewalls.areListed(place)
        || place.latest(RouteTable.class).isPresent()
        || AddressTable.isWholeAt(place)
        || !place.all(WireGuardPeers.class).isEmpty()
        || (place.kind() == Place.Kind.NODE && isShown(place));
  }

  Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public Place place() {
    return place;
  }

  Note crossedAgain() {
    return crossedAgain;
  }

  Firewalls firewalls() {
    return firewalls;
  }

  RuleHints hints() {
    return hints;
  }

  Wiring wiring() {
    return wiring;
  }

  @Override
  public NodeServices services() {
    return services;
  }

  @Override
  public List<Ruleset> iptables() {
    return firewalls.iptables();
  }

  @Override
  public List<NftRuleset> nftables() {
    return firewalls.nftables();
  }

  @Override
  public Optional<Located<String>> offloadingOverlay() {
    return place.all(ChecksumOffload.class).stream()
        .filter(offload -> offload.on() && OVERLAY.matcher(offload.device()).matches())
        .map(offload -> new Located<>(offload.device(), offload.span()))
        .findFirst();
  }

  @Override
  public boolean showsTranslation(IpFamily family) {
    return firewalls.showNat(family)
        && firewalls.fileLoaded().isEmpty()
        && !services.useUnseenNftables();
  }

  @Override
  public List<IpAddress> addresses() {
    return AddressTable.outwardAt(place);
  }

  @Override
  public Optional<Bridge> bridgeOf(Cidr range) {
    return wiring.bridgeOf(range).map(Bridge.class::cast);
  }

  @Override
  public boolean isListed() {
    return Firewalls.areListed(place);
  }

  @Override
  public Fact<Boolean> forwards(IpFamily family) {
    return Sysctl.forwarding(family).at(place).map(value -> value != 0);
  }

  @Override
  public Optional<Span> forwardingOffAtBoot(IpFamily family) {
    return Sysctl.forwarding(family)
        .atBoot(place)
        .filter(line -> line.value().equals(Optional.of(0L)))
        .map(Sysctl.Reading::span);
  }

  @Override
  public Fact<Boolean> filtersBridges(IpFamily family) {
    return BridgeModule.filters(place, family);
  }

  @Override
  public boolean mayCarry(Place guest) {
    if (!Guests.hasOwnNetwork(guest)) {
      return false;
    }
    // A node that the cluster only names may be this one under another name.
    Place node = guest.node().orElse(place);
    return node.equals(place)
        || node.all(Observation.class).stream().allMatch(ClusterNode.class::isInstance);
  }

  /** Tells whether an address is known to be this kernel's. */
  boolean owns(IpAddress address) {
    return address.equals(ANY_OWN)
        || AddressOwners.hostOf(snapshot, place, address).equals(Optional.of(place));
  }

  @Override
  public TracedTransit follow(Sender sender, Endpoint server) {
    return follow(sender, server, false);
  }

  @Override
  public TracedTransit followToItself(Sender sender, int port) {
    IpAddress own =
        addresses().stream()
            .filter(address -> !address.isV6() && !wiring.isOfGuests(address))
            .findFirst()
            .orElse(ANY_OWN);
    return follow(sender, new Endpoint(own, port));
  }

  /** Each distinct query is followed once. */
  TracedTransit follow(Sender sender, Endpoint asked, boolean tcp) {
    Asking asking = new Asking(sender, asked, tcp);
    // One trace may ask for another, which computeIfAbsent forbids.
    TracedTransit known = transits.get(asking);
    return known != null ? known : keep(asking, trace(sender, asked, tcp));
  }

  /** Returns a query's transit if some way of it fails. No other is kept, since each is large. */
  Optional<TracedTransit> followIfFailing(Sender sender, Endpoint asked, boolean tcp) {
    Asking asking = new Asking(sender, asked, tcp);
    TracedTransit known = transits.get(asking);
    return Optional.of(known != null ? known : trace(sender, asked, tcp))
        .filter(transit -> Iterables.any(transit.tracedWays(), way -> way.ending().isFailure()))
        .map(transit -> keep(asking, transit));
  }

  private TracedTransit keep(Asking asking, TracedTransit transit) {
    return requireNonNullElse(transits.putIfAbsent(asking, transit), transit);
  }

  private TracedTransit trace(Sender sender, Endpoint asked, boolean tcp) {
    IpAddress address = asked.address();
    Cidr source = sender.addresses().orElse(new Cidr(address, 0));
    boolean cached = services.isCached(address);
    boolean toService =
        !cached && !sender.isOutsider() && mayProxyServices() && services.has(asked, sender);
    boolean own = cached || (toService && services.useIpvs()) || owns(address);
    Setup setup =
        new Setup(
            IpFamily.of(address),
            !sender.isGuest() || wiring.leadsStraightTo(source),
            own && !address.isSelf() ? Optional.of(address) : Optional.empty(),
            liberalTcp.is(true));
    Passing query = new Passing(this, sender, asked, tcp, toService, own);
    Packet packet = packetOf(query, source);
    PacketTrace packets = tracers.computeIfAbsent(setup, this::tracer).trace(packet);
    // Strict tracking can cost only the last packet of a connection.
    boolean restsOnStrictness =
        tcp
            && liberalTcp.isUnknown()
            && lostReplies(packets).most() > 0
            && !lostReplies(packets)
                .equals(
                    lostReplies(
                        tracers.computeIfAbsent(setup.liberal(), this::tracer).trace(packet)));
    return new TracedTransit(query, packets, restsOnStrictness);
  }

  private static Share lostReplies(PacketTrace packets) {
    return packets.share(outcome -> outcome.stop().filter(at -> at.leg() == Leg.REPLY).isPresent());
  }

  /** A pod's transcript may pass for a node's, but its resolv.conf gives it away. */
  private boolean mayProxyServices() {
    return place.kind() == Place.Kind.NODE
        && (services.isPresent() || ClusterResolver.seenIn(place).isEmpty());
  }

  private static Packet packetOf(Passing query, Cidr source) {
    Packet packet = query.tcp() ? Packet.tcp(query.asked()) : Packet.udp(query.asked());
    if (query.sender().isMachine()) {
      return packet;
    }
    // Another machine's query need not come by the link that leads back to it.
    Optional<String> seenOn =
        query.captures().queries().stream()
            .findFirst()
            .flatMap(CapturedExchange.Frame::device)
            .filter(
                link -> query.sender().isOutsider() && query.kernel().wiring().hasAddressOn(link));
    return seenOn.map(packet::arrivingOn).orElse(packet).from(source);
  }

  PacketTracer tracerFor(IpFamily family) {
    return tracers.computeIfAbsent(
        new Setup(family, true, Optional.empty(), liberalTcp.is(true)), this::tracer);
  }

  private PacketTracer tracer(Setup setup) {
    Machine machine =
        wiring
            .machine(setup.withRoutes)
            .withSets(LoadedSet.at(place))
            .withLiberalTcpTracking(setup.liberalTcp)
            .withForwarding(!forwards(setup.family).is(false))
            .withBridgeNetfilter(!filtersBridges(setup.family).is(false));
    for (Located<IpAddress> address :
        place.latest(ClusterNode.class).map(ClusterNode::addresses).orElse(List.of())) {
      machine = machine.withAddress(address.value());
    }
    // Each interface has a route_localnet of its own, so only a 1 settles it.
    if (Sysctl.ROUTE_LOCALNET.at(place).is(1L)) {
      machine = machine.withRouteLocalnet(true);
    }
    // Later releases differ among themselves, and their numbers do not tell how.
    if (place
        .latest(KernelRelease.class)
        .filter(it -> !it.version().isAtLeast(7, 1, 0))
        .isPresent()) {
      machine = machine.withIpv6Fib(true, true);
    }
    Limits limits = snapshot.shared(Limits.class).stream().findFirst().orElse(Limits.standard());
    return firewalls
        .tracer()
        .within(limits)
        .on(setup.alsoOwn.map(machine::withAddress).orElse(machine));
  }

  @Override
  public String toString() {
    return "the kernel of " + place;
  }
}
