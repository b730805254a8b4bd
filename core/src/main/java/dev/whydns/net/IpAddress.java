package dev.whydns.net;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An IPv4 or IPv6 address. Unlike {@code InetAddress}, it never causes a lookup. */
public final class IpAddress implements Comparable<IpAddress> {
  public static final IpAddress LOOPBACK = v4(0x7f000001L);
  public static final IpAddress LOOPBACK_V6 = v6(0, 1);
  public static final IpAddress ANY = v4(0);
  public static final IpAddress ANY_V6 = v6(0, 0);

  // An IPv4 address takes the top 32 bits, so that prefixes work alike in both families.
  private final long high;
  private final long low;
  private final boolean v6;

  private IpAddress(long high, long low, boolean v6) {
    this.high = high;
    this.low = low;
    this.v6 = v6;
  }

  static IpAddress v4(long bits) {
    return new IpAddress(bits << 32, 0, false);
  }

  static IpAddress v6(long high, long low) {
    return new IpAddress(high, low, true);
  }

  /** Reads an address as {@code inet_pton} does: four decimal parts, or IPv6 without a scope. */
  public static Optional<IpAddress> parse(String text) {
    return text.indexOf(':') >= 0 ? AddressSyntax.v6(text) : AddressSyntax.dottedQuad(text);
  }

  /** Like {@link #parse}, and passes over the {@code %scope} of an IPv6 address. */
  public static Optional<IpAddress> parseScoped(String text) {
    int scope = text.indexOf('%');
    return scope < 0 ? parse(text) : AddressSyntax.v6(text.substring(0, scope));
  }

  /** Like {@link #parseScoped}, with the IPv4 forms of {@code inet_aton}, such as {@code 127.1}. */
  public static Optional<IpAddress> parseLenient(String text) {
    return text.indexOf(':') >= 0 ? parseScoped(text) : AddressSyntax.inetAton(text);
  }

  /** Like {@link #parse}, but throws {@link IllegalArgumentException} if the text is no address. */
  public static IpAddress of(String text) {
    return parse(text).orElseThrow(() -> new IllegalArgumentException("not an address: " + text));
  }

  public boolean isV6() {
    return v6;
  }

  /** Returns 32 or 128. */
  public int bitLength() {
    return v6 ? 128 : 32;
  }

  public boolean isLoopback() {
    return v6 ? equals(LOOPBACK_V6) : high >>> 56 == 127;
  }

  /** Tells whether this is in 169.254.0.0/16 or fe80::/10. */
  public boolean isLinkLocal() {
    return v6 ? high >>> 54 == 0x3fa : high >>> 48 == 0xa9fe;
  }

  /** Tells whether this is 0.0.0.0 or {@code ::}. */
  public boolean isUnspecified() {
    return high == 0 && low == 0;
  }

  /** Tells whether a packet to this address stays in the sender's own network namespace. */
  public boolean isSelf() {
    return isLoopback() || isUnspecified();
  }

  /**
   * Tells whether this is a private, shared or link-local address. Documentation ranges are not.
   */
  public boolean isPrivate() {
    if (v6) {
      return high >>> 57 == 0x7e || high >>> 54 == 0x3fa;
    }
    return high >>> 56 == 10
        || high >>> 52 == 0xac1
        || high >>> 48 == 0xc0a8
        || high >>> 48 == 0xa9fe
        || high >>> 54 == 0x191;
  }

  /** Returns the IPv4 address inside {@code ::ffff:a.b.c.d}, or else this one. */
  public IpAddress unmapped() {
    return v6 && high == 0 && low >>> 32 == 0xffff ? v4(low & 0xffffffffL) : this;
  }

  /** Returns this address with all but its first {@code prefixLength} bits cleared. */
  public IpAddress masked(int prefixLength) {
    long keptHigh = high & topBits(prefixLength);
    long keptLow = low & topBits(prefixLength - 64);
    return keptHigh == high && keptLow == low ? this : new IpAddress(keptHigh, keptLow, v6);
  }

  /** Returns the bits that this address shares with a mask. */
  public IpAddress and(IpAddress mask) {
    return new IpAddress(high & mask.high, low & mask.low, v6);
  }

  /** Returns the netmask of this address's family with so many leading ones. */
  public IpAddress netmask(int prefixLength) {
    return new IpAddress(-1, -1, v6).masked(Math.min(prefixLength, bitLength()));
  }

  /** Returns the name under in-addr.arpa or ip6.arpa that a reverse lookup asks for. */
  public DomainName reverseName() {
    StringBuilder name = new StringBuilder();
    int width = v6 ? 4 : 8;
    for (int offset = bitLength() - width; offset >= 0; offset -= width) {
      name.append(Integer.toString(bits(offset, width), v6 ? 16 : 10)).append('.');
    }
    return DomainName.of(name + (v6 ? "ip6.arpa" : "in-addr.arpa"));
  }

  boolean sharesPrefix(IpAddress other, int length) {
    return v6 == other.v6
        && ((high ^ other.high) & topBits(length)) == 0
        && ((low ^ other.low) & topBits(length - 64)) == 0;
  }

  int bits(int offset, int width) {
    return (int) (((offset < 64 ? high : low) << (offset % 64)) >>> (64 - width));
  }

  private static long topBits(int count) {
    return count <= 0 ? 0 : count >= 64 ? -1 : -1L << (64 - count);
  }

  @Override
  public int compareTo(IpAddress other) {
    if (v6 != other.v6) {
      return v6 ? 1 : -1;
    }
    int byHigh = Long.compareUnsigned(high, other.high);
    return byHigh != 0 ? byHigh : Long.compareUnsigned(low, other.low);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof IpAddress that && high == that.high && low == that.low && v6 == that.v6;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(high) * 31 + Long.hashCode(low);
  }

  @Override
  public String toString() {
    return AddressSyntax.format(this);
  }
}
