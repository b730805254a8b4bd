package dev.whydns.simulation.dnsmasq;

import dev.whydns.dnsmasq.DnsmasqInstance;
import dev.whydns.dnsmasq.DnsmasqOption;
import dev.whydns.machine.AddressTable;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Numbers;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The sockets that one dnsmasq opens, and the addresses on which it answers. */
public record DnsmasqSockets(Place place, DnsmasqInstance instance) {
  private static final List<IpAddress> LOOPBACKS =
      List.of(IpAddress.LOOPBACK, IpAddress.LOOPBACK_V6);
  private static final Set<String> PACKAGED =
      Set.of("user", "group", "conf-dir", "conf-file", "local-service", "trust-anchor");

  /** Returns the DNS port, which is 0 where DNS is turned off. */
  public int port() {
    return instance
        .option("port")
        .map(option -> Numbers.leading(option.value().text()))
        .filter(port -> port <= Endpoint.MAX_PORT)
        .orElse(Endpoint.DNS_PORT);
  }

  /** Tells whether it binds every address. It does so even if told to serve only some. */
  public boolean isWildcard() {
    return !instance.has("bind-interfaces")
        && !instance.has("bind-dynamic")
        && !isForThisHostOnly();
  }

  /** Tells whether anyone changed the options that its package comes with. */
  public boolean isConfigured() {
    return !PACKAGED.containsAll(instance.optionNames());
  }

  /** Returns the addresses that {@code listen-address} names. */
  public List<Located<IpAddress>> listenAddresses() {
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
  public List<Located<IpAddress>> addresses() {
    Span why = instance.option("interface").map(DnsmasqOption::span).orElse(instance.span());
    Stream<Located<IpAddress>> byInterface =
        Stream.concat(
                Stream.of(IpAddress.LOOPBACK),
                AddressTable.of(place).stream().map(AddressTable.Entry::address))
            .filter(address -> serves(address).orElse(false))
            .map(address -> new Located<>(address, why));
    return Stream.concat(listenAddresses().stream(), byInterface).toList();
  }

  private boolean isForThisHostOnly() {
    return instance.option("local-service").filter(option -> option.value().is("host")).isPresent()
        && Stream.of("interface", "except-interface", "listen-address").noneMatch(instance::has);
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
