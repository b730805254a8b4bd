package dev.whydns.packet;

import dev.whydns.net.Cidr;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.PortRange;
import dev.whydns.netfilter.Ruleset;
import dev.whydns.nftables.NftRuleset;
import dev.whydns.source.Limits;
import java.util.List;

/**
 * Follows a query through one machine's routes and firewall rules, and its reply back. Immutable
 * and thread-safe.
 *
 * <pre>{@code
 * Ruleset rules = IptablesParser.parse(source).value();
 * Packet query = Packet.udp(Endpoint.dns(service)).from(pod);
 * Verdict verdict = PacketTracer.of(rules).trace(query).verdict();
 * }</pre>
 */
public final class PacketTracer {

  private final Machine machine;
  private final boolean unseenIsEmpty;
  private final Firewall firewall;
  private final Limits limits;

  private PacketTracer(Firewall firewall, Machine machine, boolean unseenIsEmpty, Limits limits) {
    this.limits = limits;

    this.machine = machine;
    this.unseenIsEmpty = unseenIsEmpty;
    this.firewall = firewall;
  }

  /** Returns a tracer for one ruleset. */
  public static PacketTracer of(Ruleset ruleset) {
    return of(List.of(ruleset));
  }

  /**
   * Returns a tracer for all that is shown of a machine's rules, oldest first: both families, both
   * backends, or one table at a time. A later showing of a table replaces an earlier one.
   */
  public static PacketTracer of(List<Ruleset> rulesets) {
    return new PacketTracer(
        new Firewall(List.copyOf(rulesets)), Machine.unknown(), false, Limits.standard());
  }

  /** Returns a tracer for a machine that has only nftables rules. */
  public static PacketTracer of(NftRuleset ruleset) {
    return of(List.of()).withNftables(List.of(ruleset));
  }

  /**
   * Returns a tracer that also runs all that is shown of the machine's nftables, oldest first, in
   * place of any given before. The tables of iptables-nft count once, though both tools list them.
   */
  public PacketTracer withNftables(List<NftRuleset> rulesets) {
    return new PacketTracer(firewall.withNftables(rulesets), machine, unseenIsEmpty, limits);
  }

  /** Tells whether every chain that could translate a forwarded packet is shown. */
  public boolean showsTranslation(IpFamily family) {
    return firewall.showsTranslation(family);
  }

  /** Returns a tracer for the same rules on a machine, in place of any given before. */
  public PacketTracer on(Machine known) {
    return new PacketTracer(firewall, known, unseenIsEmpty, limits);
  }

  /**
   * Takes a table or backend that is not shown at all as empty. By default it may hold anything.
   */
  public PacketTracer assumingUnseenTablesAreEmpty() {
    return new PacketTracer(firewall, machine, true, limits);
  }

  /**
   * Returns a tracer that gives a packet up as undecided at another {@code trace-branches} limit.
   */
  public PacketTracer within(Limits stated) {
    return new PacketTracer(firewall, machine, unseenIsEmpty, stated);
  }

  /**
   * Follows a query. The server is taken to listen, and to reply from the address that it was sent
   * to.
   */
  public PacketTrace trace(Packet query) {
    Hooks hooks = new Hooks(query, machine, firewall, unseenIsEmpty, new Budget(limits));
    Cidr to = End.only(query.destination.address());
    End server = new End(to, PortRange.of(query.destination.port()), machine.owns(to));
    try {
      return Outcomes.of(
          query.isNeighbourDiscovery()
              ? new NeighbourDiscovery(query, machine, hooks).trace(server)
              : Exchange.trace(query, machine, hooks, server));
    } catch (Budget.Exhausted e) {
      PacketStep step =
          Happening.of(
              PacketStep.Kind.UNKNOWN, query.legs().get(0), String.valueOf(e.getMessage()));
      return Outcomes.of(
          Spread.of(Outcomes.Ending.stopped(server, Fate.UNKNOWN, step)).after(step));
    }
  }

  @Override
  public String toString() {
    return "PacketTracer" + firewall;
  }
}
