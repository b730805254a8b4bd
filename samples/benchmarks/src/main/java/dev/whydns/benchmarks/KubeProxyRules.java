package dev.whydns.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The rules of a healthy kube-proxy node, in both modes. The DNS service's rules stand last. */
final class KubeProxyRules {
  private record Service(
      String name, String address, String protocol, int port, List<String> pods) {}

  private static final int ENDPOINTS_EACH = 10;
  private static final String PODS = "10.128.0.0/9";
  private static final String IPTABLES =
      """
      *filter
      :INPUT ACCEPT [0:0]
      :FORWARD ACCEPT [0:0]
      :OUTPUT ACCEPT [0:0]
      COMMIT
      *nat
      :PREROUTING ACCEPT [0:0]
      :INPUT ACCEPT [0:0]
      :OUTPUT ACCEPT [0:0]
      :POSTROUTING ACCEPT [0:0]
      :KUBE-MARK-MASQ - [0:0]
      :KUBE-POSTROUTING - [0:0]
      :KUBE-SERVICES - [0:0]
      %s\
      -A PREROUTING -m comment --comment "kubernetes service portals" -j KUBE-SERVICES
      -A OUTPUT -m comment --comment "kubernetes service portals" -j KUBE-SERVICES
      -A POSTROUTING -m comment --comment "kubernetes postrouting rules" -j KUBE-POSTROUTING
      -A POSTROUTING -s 10.128.0.0/9 ! -d 10.128.0.0/9 -j MASQUERADE
      -A KUBE-MARK-MASQ -j MARK --set-xmark 0x4000/0x4000
      -A KUBE-POSTROUTING -m mark ! --mark 0x4000/0x4000 -j RETURN
      -A KUBE-POSTROUTING -j MARK --set-xmark 0x4000/0x0
      -A KUBE-POSTROUTING -j MASQUERADE --random-fully
      %s%sCOMMIT
      """;
  private static final String NFTABLES =
      """
      table ip kube-proxy {
      \tmap service-ips {
      \t\ttype ipv4_addr . inet_proto . inet_service : verdict
      \t\telements = { %s }
      \t}
      %s}
      """;

  private KubeProxyRules() {}

  /** Returns what iptables-save prints: 32 rules for each service. */
  static String iptables(int count) {
    StringBuilder dispatch = new StringBuilder();
    SortedMap<String, String> chains = new TreeMap<>();
    for (Service service : services(count)) {
      String chain = "KUBE-SVC-" + hash(service.name, 16);
      String protocol = service.protocol;
      String match =
          "-d %s/32 -p %s%s -m %s --dport %s"
              .formatted(
                  service.address,
                  protocol,
                  comment(service.name + " cluster IP"),
                  protocol,
                  service.port);
      dispatch.append("-A KUBE-SERVICES " + match + " -j " + chain + "\n");
      append(chains, chain, " ! -s " + PODS + " " + match + " -j KUBE-MARK-MASQ");
      int left = service.pods.size();
      for (String pod : service.pods) {
        String endpoint = "KUBE-SEP-" + hash(service.name + pod, 16);
        String target = pod + ":" + service.port;
        String share =
            left == 1
                ? ""
                : String.format(
                    Locale.ROOT, " -m statistic --mode random --probability %.11f", 1.0 / left);
        left--;
        String name = comment(service.name);
        append(chains, chain, comment(service.name + " -> " + target) + share + " -j " + endpoint);
        append(chains, endpoint, " -s " + pod + "/32" + name + " -j KUBE-MARK-MASQ");
        append(
            chains,
            endpoint,
            " -p %s%s -m %s -j DNAT --to-destination %s"
                .formatted(protocol, name, protocol, target));
      }
    }
    StringBuilder declared = new StringBuilder();
    chains.keySet().forEach(name -> declared.append(":" + name + " - [0:0]\n"));
    return IPTABLES.formatted(declared, dispatch, String.join("", chains.values()));
  }

  /** Returns what {@code nft list ruleset} prints. */
  static String nftables(int count) {
    StringJoiner addresses = new StringJoiner(",\n\t\t\t     ");
    StringBuilder chains = new StringBuilder();
    chains
        .append(
            chain(
                "nat-prerouting",
                "type nat hook prerouting priority -100; policy accept;",
                "jump services"))
        .append(
            chain(
                "nat-output",
                "type nat hook output priority -100; policy accept;",
                "jump services"))
        .append(
            chain(
                "nat-postrouting",
                "type nat hook postrouting priority 100; policy accept;",
                "jump masquerading"))
        .append(chain("services", "ip daddr . meta l4proto . th dport vmap @service-ips"))
        .append(chain("mark-for-masquerade", "meta mark set meta mark | 0x00004000"))
        .append(
            chain(
                "masquerading",
                "meta mark & 0x00004000 == 0x00000000 return",
                "meta mark set meta mark ^ 0x00004000",
                "masquerade fully-random"));
    for (Service service : services(count)) {
      String path = service.name.replace(":", "/" + service.protocol + "/");
      String chain = "service-" + hash(service.name, 8) + "-" + path;
      addresses.add(
          "%s . %s . %s : goto %s"
              .formatted(service.address, service.protocol, service.port, chain));
      List<String> choices = new ArrayList<>();
      for (String pod : service.pods) {
        String endpoint =
            "endpoint-%s-%s__%s/%s".formatted(hash(service.name + pod, 8), path, pod, service.port);
        choices.add(choices.size() + " : goto " + endpoint);
        chains.append(
            chain(
                endpoint,
                "ip saddr " + pod + " jump mark-for-masquerade",
                "meta l4proto %s dnat to %s:%s".formatted(service.protocol, pod, service.port)));
      }
      chains.append(
          chain(
              chain,
              "ip daddr %s %s dport %s ip saddr != %s jump mark-for-masquerade"
                  .formatted(service.address, service.protocol, service.port, PODS),
              "numgen random mod %s vmap { %s }"
                  .formatted(choices.size(), String.join(", ", choices))));
    }
    return NFTABLES.formatted(addresses, chains);
  }

  private static List<Service> services(int count) {
    List<Service> services = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      int first = index * ENDPOINTS_EACH;
      List<String> pods =
          IntStream.range(first, first + ENDPOINTS_EACH)
              .mapToObj(pod -> Workloads.address("10.128.1.0", pod))
              .toList();
      String name = "team-" + index % 97 + "/app-" + index + ":http";
      services.add(new Service(name, Workloads.address("10.96.1.0", index), "tcp", 80, pods));
    }
    List<String> servers = List.of("10.128.0.2", "10.128.0.3");
    services.add(new Service("kube-system/kube-dns:dns-tcp", "10.96.0.10", "tcp", 53, servers));
    services.add(new Service("kube-system/kube-dns:dns", "10.96.0.10", "udp", 53, servers));
    return services;
  }

  private static void append(SortedMap<String, String> chains, String chain, String rule) {
    chains.merge(chain, "-A " + chain + rule + "\n", String::concat);
  }

  private static String chain(String name, String... lines) {
    return "\n\tchain " + name + " {\n\t\t" + String.join("\n\t\t", lines) + "\n\t}\n";
  }

  private static String comment(String text) {
    return " -m comment --comment \"" + text + "\"";
  }

  /** kube-proxy names a chain by the start of a SHA-256, in base 32. */
  private static String hash(String key, int length) {
    return BaseEncoding.base32()
        .encode(Hashing.sha256().hashString(key, UTF_8).asBytes())
        .substring(0, length);
  }
}
