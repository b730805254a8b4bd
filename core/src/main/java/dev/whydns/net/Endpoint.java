package dev.whydns.net;

import dev.whydns.text.Numbers;
import java.util.Objects;
import java.util.Optional;

/** An address and a port. */
public record Endpoint(IpAddress address, int port) {
  public static final int DNS_PORT = 53;

  /** The port of DNS over TLS. */
  public static final int TLS_PORT = 853;

  public static final int MAX_PORT = 65535;

  public Endpoint {
    Objects.checkIndex(port, MAX_PORT + 1);
  }

  /** Returns port 53 of an address. */
  public static Endpoint dns(IpAddress address) {
    return new Endpoint(address, DNS_PORT);
  }

  /** Reads {@code address}, {@code a.b.c.d:port}, {@code [v6]} or {@code [v6]:port}. */
  public static Optional<Endpoint> parse(String text, int defaultPort) {
    int colon = text.lastIndexOf(':');
    boolean hasPort = colon > 0 && (text.indexOf(':') == colon || text.charAt(colon - 1) == ']');
    String host = hasPort ? text.substring(0, colon) : text;
    Optional<Integer> port =
        hasPort ? Numbers.decimal(text.substring(colon + 1), MAX_PORT) : Optional.of(defaultPort);
    boolean bracketed = host.startsWith("[") && host.endsWith("]");
    return IpAddress.parseScoped(bracketed ? host.substring(1, host.length() - 1) : host)
        .flatMap(address -> port.map(number -> new Endpoint(address, number)));
  }

  /** Returns the address alone if the port is 53. */
  @Override
  public String toString() {
    if (port == DNS_PORT) {
      return address.toString();
    }
    return (address.isV6() ? "[" + address + "]" : address.toString()) + ":" + port;
  }
}
