package dev.whydns.rules.resolved;

import dev.whydns.coredns.ServerBlock;
import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.dnsmasq.DnsmasqInstance;
import dev.whydns.dnsmasq.DnsmasqInstances;
import dev.whydns.dnsmasq.DnsmasqOption;
import dev.whydns.machine.Activity;
import dev.whydns.machine.SocketTable;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolved.StubListener;
import dev.whydns.simulation.dnsmasq.DnsmasqSockets;
import dev.whydns.simulation.resolved.ResolvedHost;
import dev.whydns.simulation.resolved.ResolvedLayer;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A server's wish for an address, or its hold on it.
 *
 * @param evidence the lines that show the claim
 * @param running whether the server runs
 */
record PortClaim(String server, Endpoint endpoint, List<Evidence> evidence, Fact<Boolean> running) {
  static final String RESOLVED = Program.RESOLVED.toString();
  static final String DNSMASQ = Program.DNSMASQ.toString();
  static final String UNNAMED = "another program";
  static final String COREDNS = Program.COREDNS.toString();

  /**
   * A TCP listener on the wildcard excludes every other on its port. That of IPv6 usually covers
   * IPv4 too.
   */
  boolean overlaps(Endpoint other) {
    IpAddress own = endpoint.address();
    return endpoint.port() == other.port()
        && (own.equals(other.address()) || own.isUnspecified() || other.address().isUnspecified());
  }

  /** Returns the sockets that the input shows. */
  static Stream<PortClaim> held(Place place) {
    return place.latest(SocketTable.class).stream()
        .flatMap(table -> table.listeners().stream())
        .map(
            socket -> {
              String owner =
                  socket
                      .program()
                      .filter(program -> program != Program.OTHER_DNS_SERVER)
                      .map(Program::toString)
                      .or(socket::process)
                      .orElse(socket.local().equals(StubListener.STUB) ? RESOLVED : UNNAMED);
              return new PortClaim(
                  owner,
                  socket.local(),
                  List.of(new Evidence(socket.span(), owner + " holds this address")),
                  Fact.known(true, Origin.observed()));
            });
  }

  /** Returns what the configurations at a place ask for. */
  static Stream<PortClaim> configured(Place place) {
    return Stream.of(
            DnsmasqInstances.of(place).stream()
                .flatMap(instance -> ofDnsmasq(new DnsmasqSockets(place, instance))),
            place.all(CoreDnsInstance.class).stream()
                .filter(unused -> place.kind() == Place.Kind.NODE)
                .flatMap(instance -> ofCoreDns(place, instance)),
            Stream.of(place)
                .filter(ResolvedLayer::mayRunAt)
                .map(ResolvedHost::at)
                .flatMap(PortClaim::ofResolved))
        .flatMap(Function.identity());
  }

  private static Stream<PortClaim> ofResolved(ResolvedHost host) {
    return host.settings().listeners().stream()
        .map(
            listener ->
                new PortClaim(
                    RESOLVED,
                    listener.endpoint(),
                    listener
                        .span()
                        .map(
                            span ->
                                new Evidence(
                                    span, "systemd-resolved listens on " + listener.endpoint()))
                        .stream()
                        .toList(),
                    Activity.of(host.place(), Program.RESOLVED)));
  }

  private static Stream<PortClaim> ofDnsmasq(DnsmasqSockets binding) {
    DnsmasqInstance instance = binding.instance();
    if (binding.port() == 0) {
      return Stream.empty();
    }
    if (binding.isWildcard()) {
      Span span =
          instance
              .option("listen-address")
              .or(() -> instance.option("interface"))
              .map(DnsmasqOption::span)
              .orElse(instance.span());
      return Stream.of(
          new PortClaim(
              DNSMASQ,
              new Endpoint(IpAddress.ANY, binding.port()),
              List.of(new Evidence(span, "without bind-interfaces, dnsmasq binds every address")),
              instance.running()));
    }
    return binding.addresses().stream()
        .map(
            address ->
                new PortClaim(
                    DNSMASQ,
                    new Endpoint(address.value(), binding.port()),
                    List.of(new Evidence(address.span(), "dnsmasq binds " + address)),
                    instance.running()));
  }

  /** A Corefile with the kubernetes plugin is a pod's, wherever it was printed. */
  private static Stream<PortClaim> ofCoreDns(Place place, CoreDnsInstance instance) {
    List<ServerBlock> blocks = instance.corefile().blocks();
    Fact<Boolean> running = Activity.of(place, Program.COREDNS);
    if (blocks.stream()
        .anyMatch(block -> !block.directives("kubernetes").isEmpty() || !block.gaps().isEmpty())) {
      return Stream.empty();
    }
    return blocks.stream()
        .flatMap(
            block ->
                block.keys().stream()
                    .flatMap(
                        key ->
                            key.port(instance.defaultPort()).stream()
                                .flatMap(
                                    port ->
                                        block.directives("bind").isEmpty()
                                            ? Stream.of(
                                                new PortClaim(
                                                    COREDNS,
                                                    new Endpoint(IpAddress.ANY, port),
                                                    List.of(
                                                        new Evidence(
                                                            key.word().span(),
                                                            "without bind, CoreDNS binds every"
                                                                + " address")),
                                                    running))
                                            : block.directives("bind").stream()
                                                .flatMap(bind -> bind.arguments().stream())
                                                .flatMap(
                                                    word ->
                                                        IpAddress.parse(word.text()).stream()
                                                            .map(
                                                                address ->
                                                                    new PortClaim(
                                                                        COREDNS,
                                                                        new Endpoint(address, port),
                                                                        List.of(
                                                                            new Evidence(
                                                                                word.span(),
                                                                                "CoreDNS binds this"
                                                                                    + " address")),
                                                                        running))))));
  }
}
