package dev.whydns.simulation.dnsmasq;

import dev.whydns.dnsmasq.DnsmasqInstance;
import dev.whydns.dnsmasq.DnsmasqOption;
import dev.whydns.machine.AddressTable;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.server.SocketClaim;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Numbers;
import dev.whydns.view.server.PortClaim;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The sockets that one dnsmasq opens, and the addresses on which it answers. */
record DnsmasqSockets(Place place, DnsmasqInstance instance) {
  private static final List<IpAddress> LOOPBACKS =
      List.of(IpAddress.LOOPBACK, IpAddress.LOOPBACK_V6);
  private static final Set<String> PACKAGED =
      Set.of("user", "group", "conf-dir", "conf-file", "local-service", "trust-anchor");

  /** Returns the DNS port, which is 0 where DNS is turned off. */
  int port() {
    return instance
        .option("port")
        .map(option -> Numbers.leading(option.value().text()))
        .filter(port -> port <= Endpoint.MAX_PORT)
        .orElse(Endpoint.DNS_PORT);
  }

  /** Tells whether it binds every address. It does so even if told to serve only some. */
  boolean isWildcard() {
    return !instance.has("bind-interfaces")
        && !instance.has("bind-dynamic")
        && !isForThisHostOnly();
  }

  /** Tells whether anyone changed the options that its package comes with. */
  boolean isConfigured() {
    return !PACKAGED.containsAll(instance.optionNames());
  }

  /** Returns the addresses that {@code listen-address} names. */
  List<Located<IpAddress>> listenAddresses() {
    return instance.values("listen-address").stream()
        .flatMap(word -> IpAddress.parse(word.text().strip()).map(word::holding).stream())
        .toList();
  }

  /**
   * Tells whether it answers on an address of its machine; empty if that address's interface is not
   * known.
   */
  Optional<Boolean> serves(IpAddress address) {
    if (Located.values(listenAddresses()).contains(address)) {
      return Optional.of(true);
    }
    boolean byInterface = instance.has("interface");
    if ((!byInterface && instance.has("listen-address"))
        || (address.isLoopback() && !isWildcard() && !LOOPBACKS.contains(address))) {
      return Optional.of(false);
    }
    if (address.isLoopback()) {
      return Optional.of(!names("except-interface", "lo"));
    }
    if (!byInterface && !instance.has("except-interface")) {
      return Optional.of(!isForThisHostOnly());
    }
    return AddressTable.of(place).stream()
        .filter(entry -> entry.address().equals(address))
        .flatMap(entry -> entry.device().stream())
        .findFirst()
        .map(
            device ->
                (!byInterface || names("interface", device)) && !names("except-interface", device));
  }

  /**
   * Tells whether it passes over an upstream as being itself, which takes an interface's own
   * address.
   */
  boolean isItself(Endpoint server) {
    IpAddress address = server.address();
    boolean local =
        LOOPBACKS.contains(address)
            || Located.values(listenAddresses()).contains(address)
            || AddressTable.of(place).stream().anyMatch(entry -> entry.address().equals(address));
    return server.port() == port() && local && serves(address).orElse(true);
  }

  /** Returns the addresses that it is known to bind one by one. */
  List<Located<IpAddress>> addresses() {
    Span why = instance.option("interface").map(DnsmasqOption::span).orElse(instance.span());
    Stream<Located<IpAddress>> byInterface =
        Stream.concat(
                Stream.of(IpAddress.LOOPBACK),
                AddressTable.of(place).stream().map(AddressTable.Entry::address))
            .filter(address -> serves(address).orElse(false))
            .map(address -> new Located<>(address, why));
    return Stream.concat(listenAddresses().stream(), byInterface).toList();
  }

  List<PortClaim> claims() {
    if (port() == 0) {
      return List.of();
    }
    boolean meantToStart =
        instance.running().isUnknown() && instance.unseen().isEmpty() && isConfigured();
    SocketClaim.Claimant claimant =
        new SocketClaim.Claimant(place, Program.DNSMASQ, instance.running(), meantToStart);
    if (isWildcard()) {
      Span span = instance.servedOption().map(DnsmasqOption::span).orElse(instance.span());
      Evidence line = new Evidence(span, "without bind-interfaces, dnsmasq binds every address");
      return List.of(claimant.claim(new Endpoint(IpAddress.ANY, port()), List.of(line)));
    }
    Map<IpAddress, PortClaim> claims = new LinkedHashMap<>();
    for (Located<IpAddress> address : addresses()) {
      Evidence line = new Evidence(address.span(), "dnsmasq binds " + address);
      claims.putIfAbsent(
          address.value(), claimant.claim(new Endpoint(address.value(), port()), List.of(line)));
    }
    return List.copyOf(claims.values());
  }

  /** With {@code local-service}, it answers only the networks to which its machine is attached. */
  Fact<Boolean> admit(IpAddress client) {
    Optional<DnsmasqOption> limit = localService();
    if (limit.isEmpty() || client.isLoopback()) {
      return instance.unseen().isEmpty()
          ? Fact.known(true, Origin.configured())
          : Fact.assumed(true, Assumption.DNSMASQ_OPTIONS_SHOWN);
    }
    Origin origin = Origin.configured(new Evidence(limit.get().span(), "this limits who may ask"));
    if (isForThisHostOnly()) {
      return Fact.known(false, origin);
    }
    boolean near = AddressTable.of(place).stream().anyMatch(own -> own.network().contains(client));
    return near || AddressTable.isWholeAt(place)
        ? Fact.known(near, origin)
        : Fact.unknown(AddressTable.COMMAND);
  }

  /** Any option that says where to serve turns {@code local-service} off. */
  private Optional<DnsmasqOption> localService() {
    boolean overruled =
        Stream.of("interface", "except-interface", "listen-address").anyMatch(instance::has);
    return overruled ? Optional.empty() : instance.option("local-service");
  }

  private boolean isForThisHostOnly() {
    return localService().filter(option -> option.value().is("host")).isPresent();
  }

  private boolean names(String option, String device) {
    return instance.values(option).stream()
        .map(Word::text)
        .anyMatch(
            name ->
                name.endsWith("*")
                    ? device.startsWith(name.substring(0, name.length() - 1))
                    : name.equals(device));
  }
}
