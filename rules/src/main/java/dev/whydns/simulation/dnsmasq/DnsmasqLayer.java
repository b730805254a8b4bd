package dev.whydns.simulation.dnsmasq;

import dev.whydns.dnsmasq.DnsmasqInstance;
import dev.whydns.dnsmasq.DnsmasqInstances;
import dev.whydns.dnsmasq.DomainRule;
import dev.whydns.machine.Activity;
import dev.whydns.machine.SocketTable;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolved.StubListener;
import dev.whydns.simulation.DnsServer;
import dev.whydns.simulation.Layer;
import dev.whydns.simulation.resolved.ResolvedLayer;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.symptom.BindFailure;
import dev.whydns.trace.Lookup;
import dev.whydns.view.SampleNames;
import dev.whydns.view.server.Server;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** dnsmasq, as far as listening and forwarding go. */
public final class DnsmasqLayer implements Layer {
  private static final int MOST_PLANNED_DOMAINS = 16;

  @Override
  public Optional<Fact<DnsServer>> listener(Snapshot snapshot, Place place, Endpoint local) {
    return DnsmasqInstances.of(place).stream()
        .flatMap(instance -> listener(new DnsmasqServer(snapshot, place, instance), local).stream())
        .min(Comparator.comparing(fact -> fact.value().isEmpty()));
  }

  @Override
  public List<Server> servers(Snapshot snapshot, Place place) {
    return DnsmasqInstances.of(place).stream()
        .<Server>map(instance -> new DnsmasqServer(snapshot, place, instance))
        .toList();
  }

  private static Optional<Fact<DnsServer>> listener(DnsmasqServer dnsmasq, Endpoint local) {
    DnsmasqSockets binding = dnsmasq.sockets();
    Place place = binding.place();
    DnsmasqInstance instance = binding.instance();
    Optional<Boolean> serves = binding.serves(local.address());
    Fact<SocketTable.Listener> socket =
        SocketTable.listenerAt(place, SocketTable.Protocol.UDP, local);
    Optional<Boolean> ownSocket =
        socket
            .value()
            .flatMap(SocketTable.Listener::process)
            .map(Program.DNSMASQ.toString()::equals);
    if (binding.port() != local.port()
        || !ownSocket.orElse(true)
        || !(binding.isWildcard() || serves.orElse(true))) {
      return Optional.empty();
    }
    DnsServer server = dnsmasq;
    Optional<Origin> stopped =
        instance
            .running()
            .origin()
            .filter(unused -> instance.running().is(false))
            .or(
                () ->
                    place.all(BindFailure.class).stream()
                        .filter(
                            failure ->
                                failure.server().equals(server.name())
                                    && !instance.running().is(true))
                        .findFirst()
                        .map(
                            failure ->
                                Origin.observed(
                                    new Evidence(failure.span(), "dnsmasq did not start"))));
    if (stopped.isPresent()) {
      return ownSocket.isPresent() ? Optional.empty() : Optional.of(Fact.absent(stopped.get()));
    }
    if (socket.isKnown()) {
      return Optional.of(socket.map(found -> server))
          .filter(
              unused ->
                  serves.orElse(true)
                      || socket.value().orElseThrow().local().address().isUnspecified());
    }
    // A wildcard gets the stub's addresses only where systemd-resolved does not hold them.
    boolean stub = local.equals(StubListener.STUB) || local.equals(StubListener.PROXY);
    if (stub
        && !Located.values(binding.listenAddresses()).contains(local.address())
        && !Activity.of(place, Program.RESOLVED).is(false)) {
      return Optional.empty();
    }
    if (serves.isEmpty() || (instance.running().isUnknown() && !binding.isConfigured())) {
      return Optional.of(Fact.unknown(SocketTable.COMMAND));
    }
    return Optional.of(
        instance.running().isKnown()
            ? instance.running().map(unused -> server)
            : Fact.assumed(server, Assumption.DNSMASQ_RUNNING));
  }

  /** One name for the usual servers, and one for each domain that has servers of its own. */
  @Override
  public Stream<Lookup> plan(Snapshot snapshot) {
    return snapshot.places().stream()
        .flatMap(
            place ->
                DnsmasqInstances.of(place).stream()
                    .map(instance -> new DnsmasqSockets(place, instance)))
        .filter(
            binding ->
                binding.port() != 0
                    && binding.isConfigured()
                    && !binding.instance().running().is(false))
        .flatMap(
            binding -> {
              Endpoint local =
                  new Endpoint(
                      Located.values(binding.listenAddresses()).stream()
                          .findFirst()
                          .orElse(IpAddress.LOOPBACK),
                      binding.port());
              return Stream.concat(
                      Stream.of(DomainName.ROOT),
                      binding.instance().rules().stream()
                          .filter(rule -> rule.action() == DomainRule.Action.FORWARD)
                          .flatMap(rule -> rule.domain().stream()))
                  .distinct()
                  .limit(MOST_PLANNED_DOMAINS)
                  .map(
                      domain ->
                          ResolvedLayer.probe(binding.place(), SampleNames.under(domain), local));
            });
  }
}
