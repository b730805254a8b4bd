package dev.whydns.parsers.cluster;

import com.google.common.collect.Iterables;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.machine.Cores;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the Kubernetes objects in YAML documents, inside Lists too. */
public final class Resources {
  public static final String KUBELET_CONFIGURATION = "KubeletConfiguration";

  private static final Set<String> WITHOUT_NAMESPACE =
      Set.of(
          "Namespace",
          "Node",
          "ClusterRole",
          "ClusterRoleBinding",
          "IPPool",
          "Tier",
          KUBELET_CONFIGURATION);

  private static final List<String> OF_WHOLE_CLUSTER = List.of("Cluster", "Global", "Admin");

  /** A field that only one kind has. Java clients leave {@code kind} out of what they serialise. */
  private record Sign(String kind, String path) {}

  private static final List<Sign> SIGNS =
      List.of(
          new Sign("Pod", "spec.containers"),
          new Sign("CronJob", "spec.jobTemplate"),
          new Sign("StatefulSet", "spec.serviceName"),
          new Sign("DaemonSet", "spec.updateStrategy"),
          new Sign("Deployment", "spec.template.spec"),
          new Sign("Service", "spec.clusterIP"),
          new Sign("Service", "spec.ports"),
          new Sign("Service", "spec.externalName"),
          new Sign("Endpoints", "subsets"),
          new Sign("EndpointSlice", "addressType"),
          new Sign("NetworkPolicy", "spec.podSelector"),
          new Sign("Node", "status.nodeInfo"),
          new Sign("Node", "spec.podCIDR"),
          new Sign("Namespace", "spec.finalizers"),
          new Sign("Secret", "type"),
          new Sign("ConfigMap", "data"));

  private Resources() {}

  /** Returns the objects of a document, and none if it is not Kubernetes'. */
  public static List<Resource> in(YamlNode document, String defaultNamespace) {
    return in(document, "", defaultNamespace);
  }

  private static List<Resource> in(YamlNode node, String listedKind, String defaultNamespace) {
    List<Resource> found = new ArrayList<>();
    collect(node, listedKind, defaultNamespace, found);
    return found;
  }

  public static boolean hasNamespace(String kind) {
    return !WITHOUT_NAMESPACE.contains(kind)
        && !(kind.endsWith(NetworkPolicy.KIND) && Iterables.any(OF_WHOLE_CLUSTER, kind::contains));
  }

  private static void collect(
      YamlNode node, String listedKind, String defaultNamespace, List<Resource> found) {
    String written = node.get("kind").text();
    if (node.isSequence()
        || (node.get("items").isSequence() && (written.isEmpty() || written.endsWith("List")))) {
      String itemKind =
          written.isEmpty() ? "" : written.substring(0, written.length() - "List".length());
      List<YamlNode> items = (node.isSequence() ? node : node.get("items")).items();
      Cores.map(items, items.size(), item -> in(item, itemKind, defaultNamespace))
          .forEach(found::addAll);
    } else if (node.get("kubeletconfig").isMapping()) {
      collect(node.get("kubeletconfig"), KUBELET_CONFIGURATION, defaultNamespace, found);
    } else if (node.isMapping()) {
      String kind =
          !written.isEmpty() ? written : !listedKind.isEmpty() ? listedKind : guessKind(node);
      if (!kind.isEmpty()) {
        found.add(
            new Resource(
                metadata(kind, node, defaultNamespace), node.get("apiVersion").text(), node));
      }
    }
  }

  private static String guessKind(YamlNode node) {
    if (node.key("clusterDNS").isPresent() || node.key("resolvConf").isPresent()) {
      return KUBELET_CONFIGURATION;
    }
    if (!node.get("metadata").isMapping()) {
      return node.get("data", "Corefile").isPresent() ? "ConfigMap" : "";
    }
    return SIGNS.stream()
        .filter(sign -> node.get(sign.path().split("\\.", -1)).isPresent())
        .map(Sign::kind)
        .findFirst()
        .orElse("");
  }

  private static Metadata metadata(String kind, YamlNode node, String defaultNamespace) {
    YamlNode metadata = node.get("metadata");
    Optional<Word> name = metadata.get("name").word().or(() -> metadata.get("generateName").word());
    String namespace = metadata.get("namespace").word().map(Word::text).orElse(defaultNamespace);
    // Calico's kind of this name is another than Kubernetes'.
    boolean calicos =
        kind.equals(NetworkPolicy.KIND)
            && node.get("apiVersion").text().contains("projectcalico.org/");
    return new Metadata(
        calicos ? NetworkPolicy.Dialect.CALICO.kinds().get(0) : kind,
        hasNamespace(kind) ? namespace : "",
        name.map(Word::text)
            .orElseGet(() -> node.get("data", "Corefile").isPresent() ? "coredns" : "unnamed"),
        metadata.get("labels").strings(),
        name.map(Word::span).or(() -> node.key("kind")).orElseGet(node::span));
  }
}
