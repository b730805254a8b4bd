package dev.whydns.forwarder;

import com.google.common.base.Splitter;
import dev.whydns.machine.AddressTable;
import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Place;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A set of addresses, which may depend on the machine's interfaces. */
@FunctionalInterface
public interface AddressGroup {
  /** Tells whether an address is one of these; empty if the input does not say. */
  Optional<Boolean> include(Place machine, IpAddress address);

  /** Tells whether every address of a family is one of these. */
  default boolean includeAll(boolean v6) {
    return false;
  }

  /** Addresses that are given by number. */
  record Range(List<Cidr> networks) implements AddressGroup {
    @Override
    public Optional<Boolean> include(Place machine, IpAddress address) {
      return Optional.of(networks.stream().anyMatch(network -> network.contains(address)));
    }

    @Override
    public boolean includeAll(boolean v6) {
      return networks.contains(new Cidr(v6 ? IpAddress.ANY_V6 : IpAddress.ANY, 0));
    }
  }

  static AddressGroup in(Cidr network) {
    return new Range(List.of(network));
  }

  /** Returns the networks of a list with blanks between them. */
  static AddressGroup in(String networks) {
    return new Range(
        Splitter.on(' ').splitToStream(networks).map(it -> Cidr.parse(it).orElseThrow()).toList());
  }

  /** Reads an address or a network. */
  static Optional<Cidr> network(String text) {
    return Cidr.parse(text).or(() -> IpAddress.parseScoped(text).map(Cidr::of));
  }

  /** Returns the addresses of an interface. A final star in its name matches anything. */
  static AddressGroup ofDevice(String name) {
    Predicate<String> named =
        device ->
            name.endsWith("*")
                ? device.startsWith(name.substring(0, name.length() - 1))
                : device.equals(name);
    return (machine, address) -> {
      if (address.isLoopback() || name.equals("lo")) {
        return Optional.of(address.isLoopback() && named.test("lo"));
      }
      return AddressTable.of(machine).stream()
          .filter(entry -> entry.address().equals(address))
          .flatMap(entry -> entry.device().stream())
          .findFirst()
          .map(named::test);
    };
  }
}
