package dev.whydns.conformance.collect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.whydns.conformance.Execution;
import dev.whydns.conformance.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** As much of a Kubernetes API server as kubectl needs to list a small, broken cluster. */
final class MockApiServer {
  private static final String PODS =
      """
      {"metadata": {"name": "coredns-5d78c9869d-x2x4z", "namespace": "kube-system", "labels": {"k8s-app": "kube-dns"}},
       "spec": {"nodeName": "sandbox", "dnsPolicy": "Default",
        "volumes": [{"name": "config", "configMap": {"name": "coredns"}}],
        "containers": [{"name": "coredns", "image": "coredns/coredns:1.11.1", "args": ["-conf", "/etc/coredns/Corefile", "-key", "hunter2"],
         "env": [{"name": "KEY", "value": "hunter2"}],
         "volumeMounts": [{"name": "config", "mountPath": "/etc/coredns"}]}]},
       "status": {"phase": "Running", "podIP": "10.244.0.2"}}
      """;
  private static final String APPLICATION =
      """
      {"metadata": {"name": "web", "namespace": "default", "annotations": {"applied": "hunter2"}},
       "spec": {"nodeName": "sandbox", "hostNetwork": true, "dnsPolicy": "ClusterFirst",
        "containers": [{"name": "web", "image": "web:1", "args": ["hunter2"], "env": [{"name": "KEY", "value": "hunter2"}]}]}}
      """;
  private static final String COREDNS =
      """
      {"kind": "ConfigMap", "apiVersion": "v1", "metadata": {"name": "coredns", "namespace": "kube-system",
        "annotations": {"applied": "hunter2"}},
       "data": {"Corefile": ".:53 {\\n    kubernetes cluster.local\\n    forward . /etc/resolv.conf\\n    loop \\n\\tetcd {\\n        credentials root hunter2\\n    }\\n}\\n", "key": "hunter2"}}
      """;
  private static final String LOG =
      "[FATAL] plugin/loop: Loop (127.0.0.1:4321 -> :53) detected for zone \".\"\n";
  private static final Map<String, String> KINDS =
      Map.of(
          "nodes", "Node",
          "namespaces", "Namespace",
          "pods", "Pod",
          "services", "Service",
          "endpoints", "Endpoints",
          "configmaps", "ConfigMap",
          "events", "Event",
          "networkpolicies", "NetworkPolicy",
          "replicationcontrollers", "ReplicationController");
  private static final Map<String, String> APPS =
      Map.of("daemonsets", "DaemonSet", "deployments", "Deployment", "replicasets", "ReplicaSet");

  private MockApiServer() {}

  /** Runs a shell script against the server, and prints its output and the paths it asked for. */
  public static void main(String[] arguments) throws IOException {
    Sandbox.requireInside();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", MockApiServer::answer);
    server.start();
    Files.writeString(
        Path.of("/run/kubeconfig"),
        """
        {"apiVersion": "v1", "kind": "Config", "current-context": "mock",
         "clusters": [{"name": "mock", "cluster": {"server": "http://127.0.0.1:%d"}}],
         "contexts": [{"name": "mock", "context": {"cluster": "mock"}}]}
        """
            .formatted(server.getAddress().getPort()));
    try {
      String script = "export KUBECONFIG=/run/kubeconfig HOME=/run\n" + arguments[0];
      System.out.print(Execution.of("sh", "-c", script).orThrow());
    } finally {
      server.stop(0);
    }
  }

  private static void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    System.err.println(exchange.getRequestMethod() + " " + path);
    String body = bodyOf(path);
    exchange.getResponseHeaders().add("Content-Type", "application/json");
    exchange.sendResponseHeaders(body.isEmpty() ? 404 : 200, 0);
    exchange.getResponseBody().write(body.getBytes(UTF_8));
    exchange.close();
  }

  private static String bodyOf(String path) {
    String last = path.substring(path.lastIndexOf('/') + 1);
    String items =
        switch (path.replaceFirst("^/api/v1", "")) {
          case "/pods" -> PODS + "," + APPLICATION;
          case "/namespaces/kube-system/pods" -> PODS;
          case "/namespaces/default/pods" -> APPLICATION;
          case "/nodes" -> "{\"metadata\": {\"name\": \"sandbox\"}}";
          default -> "";
        };
    String kind = KINDS.getOrDefault(last, APPS.get(last));
    if (kind != null) {
      return "{\"kind\": \"%sList\", \"apiVersion\": \"%s\", \"items\": [%s]}"
          .formatted(kind, APPS.containsKey(last) ? "apps/v1" : "v1", items);
    }
    return switch (last) {
      case "version" -> "{\"major\": \"1\", \"minor\": \"32\", \"gitVersion\": \"v1.32.0\"}";
      case "api" -> "{\"kind\": \"APIVersions\", \"versions\": [\"v1\"]}";
      case "apis" -> "{\"kind\": \"APIGroupList\", \"groups\": []}";
      case "v1" ->
          KINDS.entrySet().stream()
              .map(
                  each ->
                      "{\"name\": \"%s\", \"kind\": \"%s\", \"namespaced\": %s}"
                          .formatted(
                              each.getKey(),
                              each.getValue(),
                              !each.getKey().matches("nodes|namespaces")))
              .collect(
                  joining(
                      ",",
                      "{\"kind\": \"APIResourceList\", \"groupVersion\": \"v1\", \"resources\": [",
                      "]}"));
      case "kube-system" ->
          "{\"kind\": \"Namespace\", \"apiVersion\": \"v1\", \"metadata\": {\"name\":"
              + " \"kube-system\"}}";
      case "coredns" -> COREDNS;
      case "log" -> path.contains("coredns") ? LOG : "started with hunter2\n";
      default -> "";
    };
  }
}
