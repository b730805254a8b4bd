package dev.whydns.parsers.gitops;

import static java.util.stream.Collectors.joining;

import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Writes the objects that the chart of github.com/coredns/helm makes of its values. */
final class CoreDnsChart {
  private static final String OBJECTS =
      """
      apiVersion: v1
      kind: Service
      metadata:
        name: %3$s
        namespace: %2$s
        labels: {%4$s}
      spec:
        clusterIP: %5$s
        clusterIPs: [%6$s]
        selector: {%4$s}
        ports: [%7$s]
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: %1$s
        namespace: %2$s
      spec:
        template:
          metadata:
            labels: {%4$s}
          spec:
            dnsPolicy: %8$s
            dnsConfig: {nameservers: [%9$s]}
            containers:
            - name: coredns
              image: %10$s
              args: [-conf, /etc/coredns/Corefile]
              volumeMounts: [{name: config, mountPath: /etc/coredns}%11$s]
            volumes: [{name: config, configMap: {name: %1$s}}, {name: extra, emptyDir: {}}]
      """;

  private static final String CONFIG_MAP =
      """
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: %s
        namespace: %s
      data:
      """;

  private final YamlNode values;

  private CoreDnsChart(YamlNode values) {
    this.values = values;
  }

  /** Tells whether values have this chart's list of servers, whatever the chart is called. */
  static boolean takes(YamlNode values) {
    return values.get("servers").items().stream()
        .flatMap(server -> server.get("plugins").items().stream())
        .anyMatch(plugin -> plugin.get("name").isPresent());
  }

  /** Returns the manifests. Without servers in the values the Corefile stays unknown. */
  static String manifests(YamlNode values, String release, String namespace) {
    return new CoreDnsChart(values).write(release, namespace);
  }

  private String write(String release, String statedNamespace) {
    String chart = or(values.get("nameOverride"), "coredns");
    String name =
        or(
            values.get("fullnameOverride"),
            release.contains(chart) ? release : release + "-" + chart);
    boolean ofCluster = values.get("isClusterService").bool().map(is -> is.value()).orElse(true);
    String namespace = statedNamespace.isEmpty() && ofCluster ? "kube-system" : statedNamespace;
    String labels =
        "app.kubernetes.io/name: %s, app.kubernetes.io/instance: %s"
                .formatted(quote(chart), quote(release))
            + (ofCluster
                ? ", k8s-app: " + quote(or(values.get("k8sAppLabelOverride"), "coredns"))
                : "");
    String tag = values.get("image", "tag").text();
    return OBJECTS.formatted(
            quote(name),
            quote(namespace),
            quote(or(values.get("service", "name"), name)),
            labels,
            quote(values.get("service", "clusterIP").text()),
            quoteAll(values.get("service", "clusterIPs")),
            ports(),
            quote(
                ofCluster ? or(values.get("deployment", "dnsPolicy"), "Default") : "ClusterFirst"),
            quoteAll(values.get("deployment", "dnsConfig", "nameservers")),
            quote(
                or(values.get("image", "repository"), "coredns/coredns")
                    + ":"
                    + (tag.isEmpty() ? "${appVersion}" : tag)),
            extraMounts())
        + (values.get("servers").isPresent() && !values.get("deployment", "skipConfig").isTrue()
            ? CONFIG_MAP.formatted(quote(name), quote(namespace)) + files()
            : "");
  }

  private String ports() {
    Set<String> ports = new LinkedHashSet<>();
    for (YamlNode server : values.get("servers").items()) {
      String target = or(server.get("port"), "53");
      String port =
          "{port: %s, targetPort: %s, protocol: "
              .formatted(quote(or(server.get("servicePort"), target)), quote(target));
      List<YamlNode> zones = server.get("zones").items();
      if (zones.isEmpty()) {
        ports.add(port + "UDP}");
      }
      for (YamlNode zone : zones) {
        boolean plain = or(zone.get("scheme"), "dns://").equals("dns://");
        ports.add(port + (plain ? "UDP}" : "TCP}"));
        if (zone.get("use_tcp").isTrue()) {
          ports.add(port + "TCP}");
        }
      }
    }
    return ports.isEmpty()
        ? "{port: 53, protocol: UDP}, {port: 53, protocol: TCP}"
        : String.join(", ", ports);
  }

  private String extraMounts() {
    List<YamlNode> mounts = new ArrayList<>(values.get("extraVolumeMounts").items());
    mounts.addAll(values.get("extraSecrets").items());
    return mounts.stream()
        .map(mount -> ", {name: extra, mountPath: " + quote(mount.get("mountPath").text()) + "}")
        .collect(joining());
  }

  private String files() {
    StringBuilder files = new StringBuilder(file("Corefile", corefile()));
    for (YamlNode zone : values.get("zoneFiles").items()) {
      files.append(file(zone.get("filename").text(), zone.get("contents").text()));
    }
    return files.toString();
  }

  private static String file(String name, String text) {
    return "  " + quote(name) + ": |2\n" + text.indent(4);
  }

  private String corefile() {
    StringBuilder text = new StringBuilder();
    for (YamlNode.Entry extra : values.get("extraConfig").entries()) {
      text.append(extra.key().text() + " " + extra.value().get("parameters").text() + "\n");
    }
    for (YamlNode server : values.get("servers").items()) {
      String zones =
          server.get("zones").items().stream()
              .map(zone -> zone.get("scheme").text() + or(zone.get("zone"), "."))
              .collect(joining(" "));
      // As in the chart, the port is put on the last zone only.
      String port = server.get("port").isPresent() ? ":" + server.get("port").text() : "";
      text.append(zones.isEmpty() ? "." : zones).append(port).append(" {\n");
      for (YamlNode plugin : server.get("plugins").items()) {
        String block = plugin.get("configBlock").text();
        text.append((plugin.get("name").text() + " " + plugin.get("parameters").text()).strip())
            .append(block.isEmpty() ? "\n" : " {\n" + block.indent(4) + "}\n");
      }
      text.append("}\n");
    }
    return text.toString();
  }

  private static String or(YamlNode value, String otherwise) {
    return value.text().isEmpty() ? otherwise : value.text();
  }

  static String quoteAll(YamlNode list) {
    return list.words().stream().map(Word::text).map(CoreDnsChart::quote).collect(joining(", "));
  }

  /** Returns a scalar that stays one, whatever it holds. An empty one is null. */
  static String quote(String text) {
    return text.isEmpty() ? "~" : "'" + text.replace("'", "''").replaceAll("\\R", " ") + "'";
  }
}
