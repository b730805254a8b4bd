package dev.whydns.forwarder;

import com.google.common.base.Splitter;
import dev.whydns.net.Cidr;
import dev.whydns.net.DomainName;
import java.util.List;
import java.util.stream.IntStream;

/** The zones in which the names of addresses are looked up. */
public final class ReverseZones {
  /** The ranges of RFC 6303 and RFC 7793, whose zones a resolver serves itself, empty. */
  public static final List<DomainName> LOCALLY_SERVED =
      of(
          "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 0.0.0.0/8 169.254.0.0/16"
              + " 192.0.2.0/24 198.51.100.0/24 203.0.113.0/24 255.255.255.255/32 ::/128 fd00::/8"
              + " fe80::/10 2001:db8::/32");

  private ReverseZones() {}

  /** Returns the zones of the networks of a list with blanks between them. */
  public static List<DomainName> of(String networks) {
    return Splitter.on(' ')
        .splitToStream(networks)
        .flatMap(network -> of(Cidr.parse(network).orElseThrow()).stream())
        .toList();
  }

  /** Returns the zones of a network: several if its prefix ends within a label. */
  public static List<DomainName> of(Cidr network) {
    boolean v6 = network.network().isV6();
    int bitsPerLabel = v6 ? 4 : 8;
    int radix = v6 ? 16 : 10;
    int hostBits = network.network().bitLength() - network.prefixLength();
    DomainName first = network.network().reverseName();
    for (int i = 0; i < hostBits / bitsPerLabel; i++) {
      first = first.parent();
    }
    if (hostBits % bitsPerLabel == 0) {
      return List.of(first);
    }
    int lowest = Integer.parseInt(first.labels().get(0), radix);
    DomainName parent = first.parent();
    return IntStream.range(lowest, lowest + (1 << (hostBits % bitsPerLabel)))
        .mapToObj(label -> DomainName.of(Integer.toString(label, radix)).under(parent))
        .toList();
  }
}
