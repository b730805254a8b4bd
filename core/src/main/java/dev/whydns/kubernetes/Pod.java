package dev.whydns.kubernetes;

import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What the cluster says of a pod's place: one pod, or any pod of a workload.
 *
 * @param specifiedBy the object that holds the specification: the pod itself, or the workload that
 *     made it
 */
public record Pod(
    Metadata metadata,
    Optional<Map<String, String>> labels,
    Optional<PodSpec> spec,
    Metadata specifiedBy,
    PodStatus status)
    implements Observation {
  private static final Pattern DNS_NAME =
      Pattern.compile("(?:^|-)(?:coredns|kube-dns|node-?local-?dns|dns-default)(?:-|$)");
  private static final Pattern HELPER_NAME =
      Pattern.compile("autoscaler|operator|exporter|helm-install|monitor|test|patch");
  private static final Set<String> DNS_IMAGES =
      Set.of(
          "coredns",
          "k8s-dns-node-cache",
          "dns-node-cache",
          "k8s-dns-kube-dns",
          "k8s-dns-dnsmasq-nanny");

  public static Optional<Pod> of(Place place) {
    return place.latest(Pod.class);
  }

  /** Tells whether a pod or workload is named as the usual DNS servers are. */
  public static boolean hasDnsServerName(String name) {
    return name.contains("dns")
        && DNS_NAME.matcher(name).find()
        && !HELPER_NAME.matcher(name).find();
  }

  public String namespace() {
    return metadata.namespace();
  }

  public List<Container> containers() {
    return spec.map(PodSpec::containers).orElse(List.of());
  }

  public List<Port> ports() {
    return containers().stream().flatMap(container -> container.ports().stream()).toList();
  }

  /** Returns the command that prints the pod's specification. */
  public Need manifest() {
    return new Need("kubectl get " + metadata.kubectlArguments() + " -o yaml");
  }

  public List<IpAddress> addresses() {
    return Located.values(status.addresses());
  }

  /** Tells whether this is CoreDNS, kube-dns or a node-local cache, by its image or its name. */
  public boolean isDnsServer() {
    return hasDnsServerName(metadata.name())
        || containers().stream()
            .map(Container::imageName)
            .anyMatch(image -> DNS_IMAGES.contains(image) || image.endsWith("-coredns"));
  }

  /** Tells whether this is a NodeLocal DNSCache pod. */
  public boolean isNodeLocalCache() {
    return metadata.name().replace("-", "").contains("nodelocaldns")
        || containers().stream()
            .anyMatch(container -> container.imageName().endsWith("dns-node-cache"));
  }
}
