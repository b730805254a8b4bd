package dev.whydns.benchmarks;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;

/**
 * What {@code kubectl get -A} prints of a cluster. It has 5 pods to a Service, 10 to a policy, 25
 * to a node and 50 to a namespace, and one policy blocks DNS.
 */
final class ClusterDump {
  private static final String TIME = "2026-01-27T08:14:52Z";
  private static final String SYSTEM = "kube-system";
  private static final int BLOCKED_APP = 3;

  private final List<Object> items = new ArrayList<>();
  private final int nodes;
  private int pods;

  ClusterDump(int size) {
    nodes = size / 25;
    for (int node = 0; node < nodes; node++) {
      addNode(node);
    }
    List<String> teams = IntStream.range(0, size / 50).mapToObj(team -> "team-" + team).toList();
    for (String name : Stream.concat(Stream.of(SYSTEM), teams.stream()).toList()) {
      add("v1", "Namespace", metadata(name, "", map("kubernetes.io/metadata.name", name)));
    }
    addDns();
    for (int app = 0; app < size / 5; app++) {
      String namespace = teams.get(app % teams.size());
      addApp(app, namespace);
      if (app < size / 10) {
        addPolicy(app, namespace);
      }
    }
  }

  String json() throws IOException {
    DefaultIndenter indenter = new DefaultIndenter("    ", "\n");
    DefaultPrettyPrinter layout =
        new DefaultPrettyPrinter(
                Separators.createDefaultInstance()
                    .withObjectFieldValueSpacing(Separators.Spacing.AFTER))
            .withObjectIndenter(indenter)
            .withArrayIndenter(indenter);
    return new ObjectMapper().writer(layout).writeValueAsString(list()) + "\n";
  }

  String yaml() {
    DumpSettings layout =
        DumpSettings.builder()
            .setDefaultFlowStyle(FlowStyle.BLOCK)
            .setDereferenceAliases(true)
            .build();
    return new Dump(layout).dumpToString(list());
  }

  private Map<String, Object> list() {
    return map(
        "apiVersion", "v1", "items", items, "kind", "List", "metadata", map("resourceVersion", ""));
  }

  private void addNode(int node) {
    String name = "node-" + node;
    Object address = map("type", "InternalIP", "address", Workloads.address("192.168.0.10", node));
    add(
        "v1",
        "Node",
        metadata(name, "", map("kubernetes.io/hostname", name)),
        "spec",
        map("podCIDR", Workloads.address("10.128.0.0", 256 * node) + "/24"),
        "status",
        map("addresses", List.of(address), "nodeInfo", map("kubeletVersion", "v1.30.2")));
  }

  private void addDns() {
    Map<String, Object> labels = map("k8s-app", "kube-dns");
    List<Map<String, Object>> ports = List.of(port("dns", 53, "UDP"), port("dns-tcp", 53, "TCP"));
    List<String> addresses = new ArrayList<>();
    for (int replica = 0; replica < 2; replica++) {
      addresses.add(
          addPod(
              metadata("coredns-5d78c9869d-0000" + replica, SYSTEM, labels),
              "registry.k8s.io/coredns/coredns:v1.11.1",
              "Default",
              ports));
    }
    addService("kube-dns", SYSTEM, labels, "10.96.0.10", addresses, ports);
    add(
        "v1",
        "ConfigMap",
        metadata("coredns", SYSTEM, map()),
        "data",
        map("Corefile", Workloads.COREFILE));
  }

  private void addApp(int app, String namespace) {
    String name = "app-" + app;
    Map<String, Object> labels = map("app", name, "pod-template-hash", "6c8f7b9d54");
    List<Map<String, Object>> ports = List.of(port("http", 8080, "TCP"));
    List<String> addresses = new ArrayList<>();
    for (int replica = 0; replica < 5; replica++) {
      addresses.add(
          addPod(
              metadata(name + "-6c8f7b9d54-0000" + replica, namespace, labels),
              "example/app:1.2",
              "ClusterFirst",
              ports));
    }
    addService(
        name, namespace, map("app", name), Workloads.address("10.96.1.0", app), addresses, ports);
  }

  /** Returns the pod's address. */
  private String addPod(
      Map<String, Object> metadata,
      String image,
      String dnsPolicy,
      List<Map<String, Object>> ports) {
    int node = pods % nodes;
    String address = Workloads.address("10.128.0.2", 256 * node + pods++ / nodes);
    Object toleration =
        map(
            "effect",
            "NoExecute",
            "key",
            "node.kubernetes.io/not-ready",
            "operator",
            "Exists",
            "tolerationSeconds",
            300);
    List<?> conditions =
        Stream.of("Initialized", "Ready", "ContainersReady", "PodScheduled")
            .map(type -> map("type", type, "status", "True", "lastTransitionTime", TIME))
            .toList();
    Object container = container(String.valueOf(metadata.get("name")), image, ports);
    add(
        "v1",
        "Pod",
        metadata,
        "spec",
        map(
            "containers",
            List.of(container),
            "dnsPolicy",
            dnsPolicy,
            "nodeName",
            "node-" + node,
            "tolerations",
            Collections.nCopies(2, toleration)),
        "status",
        map(
            "phase",
            "Running",
            "podIP",
            address,
            "hostIP",
            Workloads.address("192.168.0.10", node),
            "conditions",
            conditions));
    return address;
  }

  private static Object container(String pod, String image, List<Map<String, Object>> ports) {
    List<?> exposed =
        ports.stream()
            .map(
                port ->
                    map(
                        "containerPort",
                        port.getOrDefault("port", 0),
                        "protocol",
                        port.getOrDefault("protocol", "")))
            .toList();
    List<?> settings =
        IntStream.range(0, 20)
            .mapToObj(n -> map("name", "SETTING_" + n, "value", "value-" + n + "-of-" + pod))
            .toList();
    List<?> mounts =
        IntStream.range(0, 3)
            .mapToObj(n -> map("name", "vol-" + n, "mountPath", "/var/run/x" + n, "readOnly", true))
            .toList();
    Object resources =
        map(
            "limits",
            map("cpu", "500m", "memory", "512Mi"),
            "requests",
            map("cpu", "100m", "memory", "128Mi"));
    Object probe =
        map(
            "httpGet",
            map("path", "/healthz", "port", 8080, "scheme", "HTTP"),
            "periodSeconds",
            10,
            "failureThreshold",
            3);
    return map(
        "name",
        "app",
        "image",
        image,
        "ports",
        exposed,
        "env",
        settings,
        "resources",
        resources,
        "livenessProbe",
        probe,
        "volumeMounts",
        mounts);
  }

  private void addService(
      String name,
      String namespace,
      Map<String, Object> selector,
      String address,
      List<String> backends,
      List<Map<String, Object>> ports) {
    add(
        "v1",
        "Service",
        metadata(name, namespace, selector),
        "spec",
        map("clusterIP", address, "type", "ClusterIP", "selector", selector, "ports", ports));
    List<?> endpoints =
        backends.stream()
            .map(pod -> map("addresses", List.of(pod), "conditions", map("ready", true)))
            .toList();
    add(
        "discovery.k8s.io/v1",
        "EndpointSlice",
        metadata(name + "-abcde", namespace, map("kubernetes.io/service-name", name)),
        "addressType",
        "IPv4",
        "endpoints",
        endpoints,
        "ports",
        ports);
  }

  private void addPolicy(int app, String namespace) {
    Object toNextApp = map("to", List.of(map("podSelector", selector("app", "app-" + (app + 1)))));
    Object toDns =
        map(
            "to",
                List.of(map("namespaceSelector", selector("kubernetes.io/metadata.name", SYSTEM))),
            "ports",
                List.of(map("port", 53, "protocol", "UDP"), map("port", 53, "protocol", "TCP")));
    List<?> egress = app == BLOCKED_APP ? List.of(toNextApp) : List.of(toNextApp, toDns);
    add(
        "networking.k8s.io/v1",
        "NetworkPolicy",
        metadata("pol-" + app, namespace, map()),
        "spec",
        map(
            "podSelector",
            selector("app", "app-" + app),
            "policyTypes",
            List.of("Egress"),
            "egress",
            egress));
  }

  private void add(String version, String kind, Object metadata, Object... rest) {
    Map<String, Object> object = map("apiVersion", version, "kind", kind, "metadata", metadata);
    object.putAll(map(rest));
    items.add(object);
  }

  private static Map<String, Object> metadata(
      String name, String namespace, Map<String, Object> labels) {
    Map<String, Object> metadata =
        map(
            "creationTimestamp",
            TIME,
            "name",
            name,
            "resourceVersion",
            "1184",
            "uid",
            "5c0e7d41-93b6-4f28-a1d7-6e2b80c4f915",
            "namespace",
            namespace,
            "labels",
            labels);
    metadata.values().removeAll(List.of("", Map.of()));
    return metadata;
  }

  private static Map<String, Object> port(String name, int number, String protocol) {
    return map("name", name, "port", number, "protocol", protocol);
  }

  private static Object selector(String label, String value) {
    return map("matchLabels", map(label, value));
  }

  private static Map<String, Object> map(Object... keysAndValues) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int at = 0; at < keysAndValues.length; at += 2) {
      map.put((String) keysAndValues[at], keysAndValues[at + 1]);
    }
    return map;
  }
}
