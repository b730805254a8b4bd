package dev.whydns.assertions;

import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.text.Prose;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Reads an assertion's arguments. No query is sent for an invalid name, so much would hold of it.
 */
final class Names {
  private Names() {}

  /** Refuses what is neither a host name nor an address. */
  static String valid(String name) {
    if (IpAddress.parse(name).isEmpty() && zone(name).isRoot()) {
      throw new IllegalArgumentException(Prose.quote(name) + " is not a host name");
    }
    return name;
  }

  static DomainName zone(String text) {
    DomainName name = DomainName.of(text);
    if (text.isEmpty() || !name.isEncodable() || !text.matches("[\\w.-]+")) {
      throw new IllegalArgumentException(
          Prose.quote(text)
              + " is not a valid name"
              + (text.startsWith("*.")
                  ? "; for all names in a zone, give the zone to sendsZoneOnlyTo or"
                      + " neverSendsOutZone"
                  : ""));
    }
    return name;
  }

  static Set<Endpoint> servers(List<String> texts) {
    Set<Endpoint> servers = new LinkedHashSet<>();
    for (String text : texts) {
      servers.add(
          Endpoint.parse(text, Endpoint.DNS_PORT)
              .orElseThrow(() -> new IllegalArgumentException("not an address: " + text)));
    }
    return servers;
  }
}
