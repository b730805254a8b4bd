package dev.whydns.forwarder;

import dev.whydns.machine.AddressTable;
import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The groups of addresses that every forwarder has a word for. */
public final class UsualAddresses {
  /** What a template, a key or a list that was not supplied stands for. */
  public static final AddressGroup UNKNOWN = (machine, address) -> Optional.empty();

  public static final AddressGroup ALL = AddressGroup.in("0.0.0.0/0 ::/0");
  public static final AddressGroup LOOPBACK = AddressGroup.in("127.0.0.0/8 ::1/128");

  /** The addresses of the machine's interfaces. */
  public static final AddressGroup OWN = onInterfaces(Cidr::of, entry -> Cidr.of(entry.address()));

  /** The networks in which the machine has an address. */
  public static final AddressGroup ATTACHED =
      onInterfaces(own -> new Cidr(own, own.isV6() ? 128 : 8), AddressTable.Entry::network);

  private UsualAddresses() {}

  private static AddressGroup onInterfaces(
      Function<IpAddress, Cidr> ofLoopback, Function<AddressTable.Entry, Cidr> ofEntry) {
    return (machine, address) -> {
      boolean found =
          Stream.concat(
                  Stream.of(IpAddress.LOOPBACK, IpAddress.LOOPBACK_V6).map(ofLoopback),
                  AddressTable.of(machine).stream().map(ofEntry))
              .anyMatch(network -> network.contains(address));
      boolean settled = found || address.isLoopback() || AddressTable.isWholeAt(machine);
      return settled ? Optional.of(found) : Optional.empty();
    };
  }
}
