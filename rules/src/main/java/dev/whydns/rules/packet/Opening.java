package dev.whydns.rules.packet;

import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.view.kernel.Ending;
import dev.whydns.view.kernel.Transit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The least that a firewall must let pass for a lost query, in the syntax of each tool.
 *
 * @param client the range of a guest or another machine; empty for the machine's own queries
 * @param server the server; empty where it changes, as a service's endpoints do
 */
record Opening(
    IpFamily family,
    Optional<Cidr> client,
    Optional<IpAddress> server,
    int port,
    List<String> protocols,
    boolean reply) {
  static Opening of(Loss loss) {
    Transit transit = loss.transit();
    List<String> protocols = new ArrayList<>();
    if (!transit.isTcp()) {
      protocols.add("udp");
    }
    // Large answers need TCP, so opening UDP alone would leave half of the fault.
    if (transit.isTcp() || transit.overOtherProtocol().surely(Ending.DROPPED).isPresent()) {
      protocols.add("tcp");
    }
    Optional<IpAddress> server =
        transit.isToService() || transit.isToAnyServer() ? Optional.empty() : loss.way().server();
    return new Opening(
        loss.family(),
        loss.sources(),
        server,
        loss.way().serverPort(),
        protocols,
        loss.way().stop().orElseThrow().isReply());
  }

  List<String> iptablesRules() {
    String match =
        reply
            ? part("-s ", server) + "-p %s --sport %s -m conntrack --ctstate ESTABLISHED"
            : part("-s ", client) + part("-d ", server) + "-p %s --dport %s";
    return protocols.stream()
        .map(protocol -> match.formatted(protocol, port) + " -j ACCEPT")
        .toList();
  }

  List<String> nftRules() {
    String ip = family == IpFamily.IPV4 ? "ip" : "ip6";
    String match =
        reply
            ? part(ip + " saddr ", server) + "%s sport %s ct state established"
            : part(ip + " saddr ", client) + part(ip + " daddr ", server) + "%s dport %s";
    return protocols.stream().map(protocol -> match.formatted(protocol, port) + " accept").toList();
  }

  /** Returns the words of a ufw rule that follow its direction. */
  String ufwRule() {
    String protocol = protocols.size() == 1 ? " proto " + protocols.get(0) : "";
    return part("from ", client)
        + "to "
        + server.map(IpAddress::toString).orElse("any")
        + " port "
        + port
        + protocol;
  }

  List<String> firewalldRichRules() {
    String ends =
        "rule family=%s %s%s"
            .formatted(
                family.name().toLowerCase(Locale.ROOT),
                part("source address=", client),
                part("destination address=", server));
    if (port == Endpoint.DNS_PORT && protocols.size() > 1) {
      return List.of(ends + "service name=dns accept");
    }
    return protocols.stream()
        .map(protocol -> ends + "port port=" + port + " protocol=" + protocol + " accept")
        .toList();
  }

  private static String part(String keyword, Optional<?> value) {
    return value.map(present -> keyword + present + " ").orElse("");
  }
}
