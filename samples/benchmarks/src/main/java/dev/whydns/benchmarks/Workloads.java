package dev.whydns.benchmarks;

import static java.util.stream.Collectors.joining;

import com.google.common.net.InetAddresses;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The inputs that are measured, but for clusters and firewalls. */
final class Workloads {
  static final String COREFILE =
      """
      .:53 {
          errors
          health
          ready
          kubernetes cluster.local in-addr.arpa ip6.arpa {
             pods insecure
             fallthrough in-addr.arpa ip6.arpa
          }
          forward . 10.0.0.2
          cache 30
          loop
          reload
      }
      """;

  private static final String WORKLOAD =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: %1$s
        namespace: %2$s
      spec:
        selector:
          matchLabels: {app: %1$s}
        template:
          metadata:
            labels: {app: %1$s}
          spec:
            containers:
            - name: a
              image: x/y:1
      ---
      apiVersion: v1
      kind: Service
      metadata:
        name: %1$s
        namespace: %2$s
      spec:
        selector: {app: %1$s}
        ports:
        - port: 80
      """;

  private Workloads() {}

  /** A node whose own queries go to the DNS service, and so through kube-proxy's rules. */
  static String nodeShowing(String command, String rules) {
    return "root@node:~# cat /etc/resolv.conf\nnameserver 10.96.0.10\nroot@node:~# "
        + command
        + "\n"
        + rules;
  }

  /** Each query is for a name of its own, and every tenth times out. */
  static String coreDnsLog(int lines) {
    return "$ cat Corefile\n"
        + COREFILE
        + "$ kubectl -n kube-system logs coredns-5d78c9869d-abcde\n.:53\nCoreDNS-1.11.1\n"
        + repeated(lines, Workloads::logLine);
  }

  private static String logLine(int index) {
    int port = 30_000 + index % 30_000;
    return index % 10 == 0
        ? "[ERROR] plugin/errors: 2 h%s.example.com. A: read udp 10.128.0.2:%s->10.0.0.2:53: i/o timeout\n"
            .formatted(index, port)
        : "[INFO] 10.128.%s.%s:%s - %s \"A IN h%s.team-1.svc.cluster.local. udp 54 false 512\" NXDOMAIN qr,aa,rd 147 0.000112s\n"
            .formatted(index % 200, index % 250 + 2, port, index % 65_536, index);
  }

  /** A Corefile with stub domains, each with an upstream of its own. */
  static String corefile(int blocks) {
    return COREFILE
        + repeated(
            blocks,
            index ->
                "z%s.example.com:53 {\n    errors\n    cache 30\n    forward . %s\n}\n"
                    .formatted(index, address("10.1.0.1", index)));
  }

  /** A Deployment and its Service. */
  static String manifest(int index) {
    return WORKLOAD.formatted("a" + index, "t" + index / 25);
  }

  /**
   * The typical node under another name, with a pod subnet, a DNS pod and a resolver of its own.
   */
  static String fleetNode(String typical, int index) {
    String subnet = "10." + (192 + index / 256) + "." + index % 256;
    return typical
        .replace("master", "node-" + index)
        .replace("t6b9c", String.valueOf(10_000 + index))
        .replace("10.224.0.0/16", "10.192.0.0/11")
        .replace("10.224.0.", subnet + ".")
        .replace("172.16.254.1", address("172.16.0.1", index));
  }

  static String address(String first, int offset) {
    int number = InetAddresses.coerceToInteger(InetAddresses.forString(first));
    return InetAddresses.fromInteger(number + offset).getHostAddress();
  }

  private static String repeated(int count, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(joining());
  }
}
