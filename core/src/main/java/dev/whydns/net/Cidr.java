package dev.whydns.net;

import dev.whydns.text.Numbers;
import java.util.Objects;
import java.util.Optional;

/** A range of addresses that share a prefix. Host bits are cleared. */
public record Cidr(IpAddress network, int prefixLength) {
  public Cidr {
    Objects.checkIndex(prefixLength, network.bitLength() + 1);
    network = network.masked(prefixLength);
  }

  /** Returns the range that holds one address alone. */
  public static Cidr of(IpAddress address) {
    return new Cidr(address, address.bitLength());
  }

  /** Reads {@code address/length}. */
  public static Optional<Cidr> parse(String text) {
    int slash = text.indexOf('/');
    if (slash < 0) {
      return Optional.empty();
    }
    return IpAddress.parse(text.substring(0, slash))
        .flatMap(
            address ->
                Numbers.decimal(text.substring(slash + 1), address.bitLength())
                    .map(length -> new Cidr(address, length)));
  }

  public boolean contains(IpAddress address) {
    return address.sharesPrefix(network, prefixLength);
  }

  public boolean contains(Cidr other) {
    return other.prefixLength >= prefixLength && contains(other.network);
  }

  public boolean overlaps(Cidr other) {
    return contains(other) || other.contains(this);
  }

  @Override
  public String toString() {
    return network + "/" + prefixLength;
  }
}
