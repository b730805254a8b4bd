package dev.whydns.simulation.datapath;

import dev.whydns.kernel.BridgeModule;
import dev.whydns.kernel.ForeignDatapath;
import dev.whydns.kernel.IpvsTable;
import dev.whydns.kernel.Sysctl;
import dev.whydns.kubernetes.ClusterNode;
import dev.whydns.machine.AddressTable;
import dev.whydns.machine.Memo;
import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.Ruleset;
import dev.whydns.netfilter.state.LoadedSet;
import dev.whydns.packet.Machine;
import dev.whydns.packet.Packet;
import dev.whydns.packet.PacketTrace;
import dev.whydns.packet.PacketTracer;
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

/** One network namespace's rules, routes and settings, ready to trace queries. */
public final class ModelledKernel implements Kernel {
  /** Stands for a server on the internet that no rule mentions. */
  static final Endpoint ANY_SERVER = Endpoint.dns(IpAddress.of("198.51.100.153"));

  private static final Memo<List<ModelledKernel>> SHOWN = new Memo<>();
  private static final Memo<ModelledKernel> KERNELS = new Memo<>();
  private static final Memo<TracedTransit> TRANSITS = new Memo<>();
  private static final List<Class<?>> SETTINGS =
      List.of(Sysctl.Reading.class, BridgeModule.class, IpvsTable.class, ForeignDatapath.class);

  private record Setup(IpFamily family, boolean withRoutes, Optional<IpAddress> alsoOwn) {}

  private final Snapshot snapshot;
  private final Place place;
  private final Firewalls firewalls;
  private final RuleHints hints;
  private final Wiring wiring;
  private final NodeServices services;

  /** The tracers that are made from this one share what it has read of the rules. */
  private final PacketTracer bare;

  private final Map<Setup, PacketTracer> tracers = new ConcurrentHashMap<>();

  private ModelledKernel(Snapshot snapshot, Place place) {
    this.snapshot = snapshot;
    this.place = place;
    firewalls = new Firewalls(place);
    hints = new RuleHints(firewalls);
    wiring = new Wiring(snapshot, place, hints);
    services = new NodeServices(snapshot, this);
    bare =
        firewalls
            .tracer()
            .within(snapshot.shared(Limits.class).stream().findFirst().orElse(Limits.standard()));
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
            snapshot.places().stream()
                .filter(place -> place.kind() == Place.Kind.NODE && isShown(place))
                .map(place -> of(snapshot, place))
                .toList());
  }

  static boolean isShown(Place place) {
    return SETTINGS.stream().anyMatch(type -> !place.all(type).isEmpty())
        || Sysctl.BRIDGE_IPTABLES.at(place).isAbsent()
        || new Firewalls(place).areShown();
  }

  Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public Place place() {
    return place;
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
  public boolean showsTranslation(IpFamily family) {
    return firewalls.showNat(family) && !firewalls.restOnFile() && !services.useUnseenNftables();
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
    return AddressOwners.hostOf(snapshot, place, address).equals(Optional.of(place));
  }

  @Override
  public TracedTransit follow(Sender sender, Endpoint server) {
    return follow(sender, server, false);
  }

  /** Each distinct query is followed once. */
  TracedTransit follow(Sender sender, Endpoint asked, boolean tcp) {
    return TRANSITS.in(
        snapshot, List.of(this, sender, asked, tcp), () -> trace(sender, asked, tcp));
  }

  private TracedTransit trace(Sender sender, Endpoint asked, boolean tcp) {
    IpAddress address = asked.address();
    Cidr source = sender.addresses().orElse(new Cidr(address, 0));
    boolean cached = services.isCached(address);
    boolean toService = !cached && !sender.isOutsider() && services.has(asked, sender);
    boolean own = cached || (toService && services.useIpvs()) || owns(address);
    Setup setup =
        new Setup(
            IpFamily.of(address),
            !sender.isGuest() || wiring.leadsStraightTo(source),
            own && !address.isSelf() ? Optional.of(address) : Optional.empty());
    Packet packet = tcp ? Packet.tcp(asked) : Packet.udp(asked);
    PacketTrace packets =
        tracers
            .computeIfAbsent(setup, this::tracer)
            .trace(sender.isMachine() ? packet : packet.from(source));
    return new TracedTransit(new Passing(this, sender, asked, tcp, toService, own), packets);
  }

  private PacketTracer tracer(Setup setup) {
    Machine machine =
        wiring
            .machine(setup.withRoutes)
            .withSets(LoadedSet.at(place))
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
    return bare.on(setup.alsoOwn.map(machine::withAddress).orElse(machine));
  }

  @Override
  public String toString() {
    return "the kernel of " + place;
  }
}
