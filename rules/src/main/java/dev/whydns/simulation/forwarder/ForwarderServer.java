package dev.whydns.simulation.forwarder;

import com.google.common.collect.Multimaps;
import dev.whydns.forwarder.ForwardZone;
import dev.whydns.forwarder.Forwarder;
import dev.whydns.forwarder.NameGroup;
import dev.whydns.machine.AddressTable;
import dev.whydns.machine.RunningProcess;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.simulation.DnsServer;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.simulation.files.EffectiveFiles;
import dev.whydns.simulation.server.UpstreamGroup;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.view.server.Forwarding;
import dev.whydns.view.server.PortClaim;
import dev.whydns.view.server.Upstream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One dnsmasq, unbound or BIND at its place. */
record ForwarderServer(Snapshot snapshot, Place place, Forwarder settings) implements DnsServer {
  static Stream<ForwarderServer> at(Snapshot snapshot, Place place) {
    return place.all(Forwarder.class).stream().map(it -> new ForwarderServer(snapshot, place, it));
  }

  @Override
  public String name() {
    return settings.software().toString();
  }

  /** Returns the name of its process. */
  String program() {
    return settings.software().program().toString();
  }

  ForwarderSockets sockets() {
    return new ForwarderSockets(place, settings);
  }

  @Override
  public List<PortClaim> binds() {
    return sockets().claims();
  }

  @Override
  public Fact<Boolean> admits(IpAddress client, DomainName name) {
    boolean own =
        settings.held().records().containsKey(name) || ownZones().stream().anyMatch(name::isIn);
    if (settings.unmodelled().stream()
        .anyMatch(it -> !it.onlyAdds() && it.bearsOn(name, RecordType.A))) {
      return DnsServer.super.admits(client, name);
    }
    for (Forwarder.Gate gate : settings.gates()) {
      Optional<Located<Boolean>> verdict = gate.clients().judge(place, client);
      if (gate.guards() != (own ? Forwarder.Guards.OTHER_NAMES : Forwarder.Guards.OWN_NAMES)
          && verdict.filter(Located::value).isEmpty()) {
        return verdict
            .map(
                it ->
                    Fact.known(
                        false,
                        Origin.configured(new Evidence(it.span(), "this limits who may ask"))))
            .orElse(Fact.unknown(AddressTable.COMMAND));
      }
    }
    return settings.unseen().isEmpty()
        ? Fact.known(true, Origin.configured())
        : Fact.assumed(true, settings.software().optionsShown());
  }

  @Override
  public List<DomainName> ownZones() {
    return settings.localZones().stream()
        .filter(zone -> zone.keepsNames() && !zone.builtIn())
        .flatMap(zone -> zone.names().domain().stream())
        .distinct()
        .toList();
  }

  /** Zones that share their setting, as those that take the usual servers do, go one way. */
  @Override
  public List<Forwarding> forwards() {
    List<Forwarding> ways = new ArrayList<>();
    for (Collection<ForwardZone> zones :
        Multimaps.index(settings.forwardZones(), zone -> zone.forNames(NameGroup.ALL))
            .asMap()
            .values()) {
      Forwarding way = forwarding(zones.iterator().next());
      List<DomainName> names = zones.stream().flatMap(it -> it.names().domain().stream()).toList();
      if (!names.isEmpty()) {
        Optional<Need> missing = way.missing().or(() -> settings.unseen().stream().findFirst());
        ways.add(new UpstreamGroup(names, way.upstreams(), missing));
      }
    }
    return ways;
  }

  /** Returns the servers of a zone. dnsmasq passes over one that is itself. */
  Forwarding forwarding(ForwardZone zone) {
    List<Assumption> assumptions =
        settings.unseen().isEmpty() ? List.of() : List.of(settings.software().optionsShown());
    List<Upstream> servers = new ArrayList<>();
    for (Located<Endpoint> server : zone.servers()) {
      Evidence line = new Evidence(server.span(), name() + " forwards to this server");
      servers.add(new Upstream(server.value(), List.of(line), assumptions));
    }
    Optional<Need> missing = zone.resolvFile().flatMap(file -> addFrom(file, servers, assumptions));
    if (settings.software().isProxy()) {
      servers.removeIf(server -> sockets().isItself(server.endpoint()));
    }
    return new UpstreamGroup(
        zone.names().domain().stream().toList(), servers, zone.missing().or(() -> missing));
  }

  /** Adds the servers of a resolv.conf, and returns what would show more. */
  private Optional<Need> addFrom(
      Located<FilePath> named, List<Upstream> servers, List<Assumption> assumptions) {
    FilePath path = named.value();
    Fact<ResolvConf> file = EffectiveFiles.resolvConf(snapshot, place, path);
    Optional<ResolverSettings> read = file.value().map(ResolvReader.coreDns()::read);
    for (Located<IpAddress> address : read.map(ResolverSettings::nameservers).orElse(List.of())) {
      Evidence line = new Evidence(address.span(), name() + " takes this server from " + path);
      Upstream server =
          new Upstream(Endpoint.dns(address.value()), List.of(line), assumptions).from(file);
      boolean bySetting = named.span().text().contains(path.fileName());
      servers.add(
          bySetting
              ? server.through(new Evidence(named.span(), name() + " reads this file"))
              : server);
    }
    if (file.isUnknown() || read.filter(ResolverSettings::nameserversUnknown).isPresent()) {
      return Optional.of(Need.file(path));
    }
    // Its command line may well name another file.
    boolean onlyItself =
        path.equals(FilePath.RESOLV_CONF)
            && servers.stream().allMatch(it -> sockets().isItself(it.endpoint()));
    return onlyItself && place.all(RunningProcess.class).isEmpty()
        ? Optional.of(new Need("ps -fC " + program()))
        : Optional.empty();
  }

  @Override
  public Reply answer(Request request, Walk walk) {
    Reply reply = new Handling(this, request, walk).reply();
    return reply.outcome().isFailure() && !settings.unseen().isEmpty()
        ? walk.undecided(
            place, "not all of " + name() + "'s options are known", settings.unseen().get(0))
        : reply;
  }

  /** Block lists make the settings too long to compare. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ForwarderServer that
        && place.equals(that.place)
        && settings.span().equals(that.settings.span());
  }

  @Override
  public int hashCode() {
    return settings.span().hashCode();
  }
}
