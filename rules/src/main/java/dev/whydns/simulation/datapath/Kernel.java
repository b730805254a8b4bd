package dev.whydns.simulation.datapath;

import dev.whydns.kernel.BridgeModule;
import dev.whydns.kernel.ForeignDatapath;
import dev.whydns.kernel.IpvsTable;
import dev.whydns.kernel.Sysctl;
import dev.whydns.kubernetes.ClusterNode;
import dev.whydns.machine.Memo;
import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.Ruleset;
import dev.whydns.netfilter.state.LoadedRules;
import dev.whydns.netfilter.state.LoadedSet;
import dev.whydns.netfilter.state.RulesFile;
import dev.whydns.packet.Machine;
import dev.whydns.packet.Packet;
import dev.whydns.packet.PacketTrace;
import dev.whydns.packet.PacketTracer;
import dev.whydns.simulation.Network;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Limits;
import dev.whydns.source.Located;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** One network namespace's rules, routes and settings, ready to trace queries. */
public final class Kernel {
  private static final Memo<Transit> TRANSITS = new Memo<>();
  private static final Memo<List<Kernel>> SHOWN = new Memo<>();
  private static final Memo<Kernel> KERNELS = new Memo<>();

  /** Stands for a server on the internet that no rule mentions. */
  public static final Endpoint OUTSIDE_SERVER = Endpoint.dns(IpAddress.of("198.51.100.153"));

  private record Setup(IpFamily family, boolean withRoutes, Optional<IpAddress> alsoOwn) {}

  private final Snapshot snapshot;
  private final Place node;
  private final List<Ruleset> rules;

  /** The tracers made from this one share what has been read of the rules. */
  private final PacketTracer bare;

  private final RuleHints hints;
  private final Wiring wiring;
  private final Services services;
  private final Map<Setup, PacketTracer> tracers = new ConcurrentHashMap<>();

  private Kernel(Snapshot snapshot, Place node) {
    this.snapshot = snapshot;
    this.node = node;
    rules = rulesOf(node);
    bare =
        PacketTracer.of(rules)
            .assumingUnseenTablesAreEmpty()
            .within(snapshot.shared(Limits.class).stream().findFirst().orElse(Limits.standard()));
    hints = new RuleHints(rules);
    wiring = new Wiring(snapshot, node, hints);
    services = new Services(snapshot, node, hints);
  }

  /** Returns the kernel of a place, whether or not anything of it is shown. */
  public static Kernel of(Snapshot snapshot, Place place) {
    return KERNELS.in(snapshot, place, () -> new Kernel(snapshot, place));
  }

  /** Returns the kernels of the nodes whose rules or settings are shown. */
  public static List<Kernel> shown(Snapshot snapshot) {
    return SHOWN.in(
        snapshot,
        () ->
            snapshot.places().stream()
                .filter(place -> place.kind() == Place.Kind.NODE && isShown(place))
                .map(place -> of(snapshot, place))
                .toList());
  }

  public static boolean isShown(Place place) {
    return Stream.of(
                LoadedRules.class,
                Sysctl.Reading.class,
                BridgeModule.class,
                IpvsTable.class,
                ForeignDatapath.class)
            .anyMatch(type -> !place.all(type).isEmpty())
        || Sysctl.BRIDGE_IPTABLES.at(place).isAbsent()
        || !rulesOf(place).isEmpty();
  }

  /** With no dump, a file that loads whole stands in. Those of ufw are only parts of its rules. */
  private static List<Ruleset> rulesOf(Place place) {
    List<Ruleset> loaded = LoadedRules.at(place);
    return !loaded.isEmpty()
        ? loaded
        : place.all(RulesFile.class).stream()
            .map(RulesFile::ruleset)
            .filter(
                file ->
                    file.tables().stream()
                        .allMatch(
                            table ->
                                table.commit().isPresent()
                                    && table.chains().stream()
                                        .noneMatch(chain -> chain.name().startsWith("ufw"))))
            .toList();
  }

  private boolean restsOnFile() {
    return !rules.isEmpty() && LoadedRules.at(node).isEmpty();
  }

  public Place node() {
    return node;
  }

  public RuleHints hints() {
    return hints;
  }

  public Wiring wiring() {
    return wiring;
  }

  public Services services() {
    return services;
  }

  /** Tells whether every rule that could translate an address is shown. */
  public boolean showsTranslation(IpFamily family) {
    return hints.showNat(family)
        && !restsOnFile()
        && services
            .foreign()
            .filter(other -> other.kind() == ForeignDatapath.Kind.NFTABLES)
            .isEmpty();
  }

  /** Follows a query through this kernel. Each distinct query is followed once. */
  public Transit transit(Sender sender, Endpoint asked, boolean tcp) {
    return TRANSITS.in(
        snapshot, List.of(this, sender, asked, tcp), () -> follow(sender, asked, tcp));
  }

  private Transit follow(Sender sender, Endpoint asked, boolean tcp) {
    IpAddress address = asked.address();
    IpFamily family = IpFamily.of(address);
    Cidr source = sender.addresses().orElse(new Cidr(address, 0));
    boolean cached = services.isCached(address);
    boolean toService =
        !cached && sender.role() != Sender.Role.OUTSIDER && services.has(asked, sender);
    boolean own =
        cached
            || (toService && services.useIpvs())
            || Network.hostOf(snapshot, node, address).equals(Optional.of(node));
    Setup setup =
        new Setup(
            family,
            !sender.isGuest() || wiring.leadsStraightTo(source),
            Optional.of(address).filter(any -> own && !address.isSelf()));
    Packet packet = tcp ? Packet.tcp(asked) : Packet.udp(asked);
    PacketTrace packets =
        tracers
            .computeIfAbsent(setup, this::tracer)
            .trace(sender.role() == Sender.Role.MACHINE ? packet : packet.from(source));

    List<Assumption> assumptions = new ArrayList<>();
    if (restsOnFile()) {
      assumptions.add(Assumption.RULES_FILE_LOADED);
    } else if (!toService
        && !hints.showNat(family)
        && rules.stream()
            .anyMatch(shown -> !shown.showsAllTables() || shown.legacyWarning().isPresent())) {
      assumptions.add(Assumption.NO_UNSEEN_NAT);
    }
    if (!own && !toService && address.isPrivate() && !wiring.showsAddresses()) {
      assumptions.add(Assumption.SERVER_ELSEWHERE);
    }
    // Docker and the CNI plugin add their rules to those of a file.
    Endings endings =
        new Endings(
            snapshot,
            this,
            restsOnFile() && sender.isGuest() ? sender.unlessShownBy(Endings.RULES) : sender,
            asked,
            tcp,
            toService);
    List<Way> ways = packets.outcomes().stream().map(endings::of).toList();
    if (ways.stream().anyMatch(way -> way.ending() == Way.Ending.UNMASQUERADED)) {
      assumptions.add(Assumption.NO_ROUTE_BACK);
    }
    if (ways.stream().anyMatch(way -> way.ending() == Way.Ending.REPLY_UNTRANSLATED)) {
      assumptions.addAll(BridgeModule.filters(node, family).assumptions());
    }
    return new Transit(this, sender, asked, tcp, toService, packets, ways, assumptions);
  }

  private PacketTracer tracer(Setup setup) {
    Machine machine =
        wiring
            .machine(setup.withRoutes)
            .withSets(LoadedSet.at(node))
            .withForwarding(!Sysctl.forwarding(setup.family).at(node).is(0L))
            .withBridgeNetfilter(!BridgeModule.filters(node, setup.family).is(false));
    for (Located<IpAddress> address :
        node.latest(ClusterNode.class).map(ClusterNode::addresses).orElse(List.of())) {
      machine = machine.withAddress(address.value());
    }
    // Each interface has a route_localnet of its own, so only a 1 settles it.
    machine = Sysctl.ROUTE_LOCALNET.at(node).is(1L) ? machine.withRouteLocalnet(true) : machine;
    return bare.on(setup.alsoOwn.map(machine::withAddress).orElse(machine));
  }

  @Override
  public String toString() {
    return "the kernel of " + node;
  }
}
