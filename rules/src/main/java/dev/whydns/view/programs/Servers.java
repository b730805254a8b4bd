package dev.whydns.view.programs;

import dev.whydns.machine.SocketTable;
import dev.whydns.netconfig.IgnoredLease;
import dev.whydns.resolved.IgnoredSetting;
import dev.whydns.simulation.coredns.CoreDnsServer;
import dev.whydns.simulation.coredns.ServerLogs;
import dev.whydns.simulation.forwarder.ForwarderLayer;
import dev.whydns.simulation.managers.ResolvConfManagers;
import dev.whydns.simulation.resolved.ResolvedConfs;
import dev.whydns.simulation.resolved.ResolvedHost;
import dev.whydns.simulation.resolved.ResolvedLayer;
import dev.whydns.simulation.server.FailedBinds;
import dev.whydns.simulation.server.SocketClaim;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.trace.Trace;
import dev.whydns.view.View;
import dev.whydns.view.coredns.CoreDns;
import dev.whydns.view.coredns.StartUpFault;
import dev.whydns.view.resolved.NextResolvConf;
import dev.whydns.view.resolved.Resolved;
import dev.whydns.view.server.PortClaim;
import java.util.List;
import java.util.Optional;

/** The programs that serve DNS, or that decide which servers a machine uses. */
public final class Servers {
  /** The command that shows who holds which port. */
  public static final Need SOCKETS = SocketTable.COMMAND;

  private final View view;

  private Servers(View view) {
    this.view = view;
  }

  public static Servers of(View view) {
    return new Servers(view);
  }

  /** Returns one CoreDNS of each set of replicas that have the same Corefile and upstreams. */
  public List<CoreDns> coreDns() {
    return List.copyOf(CoreDnsServer.distinct(view.snapshot()));
  }

  public List<CoreDns> coreDnsAt(Place place) {
    return List.copyOf(CoreDnsServer.at(view.snapshot(), place));
  }

  /** Returns the CoreDNS that most likely wrote the log that the input shows at a place. */
  public Optional<CoreDns> writerOfLog(Place place) {
    return ServerLogs.writer(view.snapshot(), place).map(CoreDns.class::cast);
  }

  /** Returns what a place's log says that CoreDNS refused, where the Corefile was not supplied. */
  public List<StartUpFault> faultsOnlyLogged(Place place) {
    return ServerLogs.faultsWithoutCorefile(view.snapshot(), place);
  }

  /**
   * Returns a place's systemd-resolved. Any node may have one; other places only if it is shown.
   */
  public Optional<Resolved> resolved(Place place) {
    return ResolvedLayer.mayRunAt(place) ? Optional.of(ResolvedHost.at(place)) : Optional.empty();
  }

  /**
   * Returns the lines of resolved.conf and its drop-ins that have no effect, packaged ones aside.
   */
  public List<IgnoredSetting> ignoredResolvedSettings(Place place) {
    return ResolvedConfs.ignoredAt(place);
  }

  /** Returns what a manager will write to a node's /etc/resolv.conf, if one is shown to. */
  public Optional<NextResolvConf> nextResolvConf(Place place) {
    return ResolvConfManagers.next(place);
  }

  /**
   * Returns what would show the server, if a lookup's first query stays on its machine and nothing
   * that is modelled takes it.
   */
  public Optional<Need> unseenForwarder(Trace trace) {
    return ForwarderLayer.unseenAt(view, trace);
  }

  /** Returns the listening sockets that the input shows, of any program. */
  public List<PortClaim> sockets(Place place) {
    return SocketClaim.held(place);
  }

  /** Returns the addresses that programs logged to be in use, and have not got since. */
  public List<PortClaim> failedBinds(Place place) {
    return FailedBinds.at(view.at(place));
  }

  /** Returns a NetworkManager connection that turns down DHCP's nameservers, and has no others. */
  public Optional<Located<String>> ignoredLease(Place place) {
    return place
        .latest(IgnoredLease.class)
        .map(lease -> new Located<>(lease.connection(), lease.setting()));
  }
}
