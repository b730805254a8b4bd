package dev.whydns.conformance.drills;

import dev.whydns.conformance.Dice;
import java.util.ArrayList;
import java.util.List;

/** One round's Services and pods, as calls of {@code cluster.sh}, and lookups that meet them. */
final class ClusterGenerator {
  private static final int NAMED_SERVICES = 8;
  private static final int DNS_SERVICES = 8;
  private static final String DOMAIN = ".svc.cluster.local.";

  private final Dice dice;
  private final int round;
  private final List<String> objects = new ArrayList<>();
  private final List<String> deletions = new ArrayList<>();
  private final List<String> addresses = new ArrayList<>();
  private int pods;

  ClusterGenerator(Dice dice, int round) {
    this.dice = dice;
    this.round = round;
    for (int at = 0; at < NAMED_SERVICES; at++) {
      namedService(at);
    }
    for (int at = 0; at < DNS_SERVICES; at++) {
      dnsService(at);
    }
  }

  /** With no kubelet to stop it, a pod that is deleted stays terminating. */
  String script() {
    return "clear_generated; { %s; } | apply; %s settle %s"
        .formatted(String.join("; ", objects), String.join(" ", deletions), clusterIp(200));
  }

  private String clusterIp(int number) {
    return "10.97." + round % 256 + "." + (number + 1);
  }

  private static String namespaceOf(int service) {
    return service % 2 == 0 ? "default" : "prod";
  }

  private void namedService(int number) {
    String namespace = namespaceOf(number);
    String name = "s" + number;
    if (dice.oneIn(7)) {
      String target =
          dice.oneOf("www.example.com", "gone.example.com", "db.prod.svc.cluster.local");
      service(namespace, name, "type: ExternalName, externalName: " + target);
      return;
    }
    boolean headless = !dice.oneIn(3);
    boolean selects = !dice.oneIn(6);
    if (!headless) {
      addresses.add(clusterIp(number));
    }
    service(
        namespace,
        name,
        (headless ? "clusterIP: None, " : "clusterIP: " + clusterIp(number) + ", " + type())
            + dice.maybe(4, "publishNotReadyAddresses: true, ")
            + (selects ? "selector: {k8s-app: " + name + "}, " : "")
            + "ports: [{name: web, port: 80}]");
    if (!selects) {
      String conditions =
          dice.oneOf(
              "", "ready: true", "ready: false", "ready: false, serving: true, terminating: true");
      objects.add("slice %s %s 10.30.0.%d '%s'".formatted(namespace, name, number + 1, conditions));
      return;
    }
    for (int at = dice.below(4) - 1; at >= 0; at--) {
      int node = dice.below(2);
      String address = "10.244." + node + "." + (10 + pods++);
      String spec =
          dice.oneIn(4)
              ? ""
              : "hostname: p%d, subdomain: %s,".formatted(at, dice.oneIn(5) ? "other" : name);
      addresses.add(address);
      objects.add(
          "pod %s %s '%s'".formatted(namespace, pod(namespace, name, at, node, address), spec));
    }
  }

  private void dnsService(int number) {
    String name = "dns" + number;
    String type = type();
    String target = dice.oneOf("53", "53", "53", "53", "dns", "dns", "dns-tcp", "5353");
    service(
        "kube-system",
        name,
        "clusterIP: %s, selector: {k8s-app: %s}, ".formatted(clusterIp(100 + number), name)
            + type
            + dice.maybe(2, "internalTrafficPolicy: Local, ")
            + (type.isEmpty() ? "" : dice.maybe(2, "externalTrafficPolicy: Local, "))
            + dice.maybe(5, "trafficDistribution: PreferSameNode, ")
            + dice.maybe(5, "sessionAffinity: ClientIP, ")
            + dice.maybe(6, "publishNotReadyAddresses: true, ")
            + "ports: [{name: dns, port: 53, protocol: UDP, targetPort: %s}%s]"
                .formatted(target, dice.oneIn(4) ? "" : ", {name: dns-tcp, port: 53}"));
    for (int at = dice.oneIn(10) ? -1 : dice.below(3); at >= 0; at--) {
      int node = dice.below(2);
      objects.add(
          "dns_pod " + pod("kube-system", name, at, node, "10.244." + node + "." + (130 + pods++)));
    }
  }

  private String type() {
    return dice.oneOf("", "type: NodePort, ", "type: LoadBalancer, ");
  }

  private void service(String namespace, String name, String spec) {
    objects.add("service %s %s '%s'".formatted(namespace, name, spec));
  }

  private String pod(String namespace, String app, int number, int node, String address) {
    String name = app + "-" + number;
    String state =
        dice.oneOf(
            "ready", "ready", "ready", "ready", "ready", "unready", "unready", "pending", "ended");
    if (dice.oneIn(4)) {
      deletions.add("kubectl -n " + namespace + " delete pod --wait=false " + name + ";");
    }
    return String.join(" ", name, app, "web" + (node + 1), address, state);
  }

  ClusterLookup lookup() {
    if (dice.oneIn(3)) {
      String server = clusterIp(100 + dice.below(DNS_SERVICES));
      return ClusterLookup.through(server, dice.oneIn(3), dice.oneIn(3));
    }
    int number = dice.below(NAMED_SERVICES);
    String service = "s" + number + "." + namespaceOf(dice.oneIn(10) ? number + 1 : number);
    String pod = "p" + dice.below(2) + ".";
    String address = addresses.isEmpty() ? "10.244.0.9" : dice.oneOf(addresses);
    String dashed = address.replace('.', '-');
    return switch (dice.below(10)) {
      case 0, 1, 2 -> ClusterLookup.dig(service + DOMAIN, dice.oneOf("A", "A", "A", "AAAA"));
      case 3 -> ClusterLookup.dig(pod + service + DOMAIN, "A");
      case 4 ->
          ClusterLookup.dig(dice.oneOf("_web._tcp.", "_web._udp.", "") + service + DOMAIN, "SRV");
      case 5 ->
          ClusterLookup.dig(
              dashed + dice.oneOf("." + service + DOMAIN, ".prod.pod.cluster.local."), "A");
      case 6 -> ClusterLookup.reverse(address);
      default ->
          ClusterLookup.program(dice.oneOf("s" + number, service, service + ".svc", pod + service));
    };
  }
}
