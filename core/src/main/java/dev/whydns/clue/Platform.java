package dev.whydns.clue;

import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Where a lookup can run, with the nameservers that give it away. The more special come first. */
@SuppressWarnings("ImmutableEnumChecker") // The list of ranges is immutable.
public enum Platform implements Clue.Topic {
  OPENSHIFT("an OpenShift cluster", Kind.CLUSTER, "oc", "172.30.0.10/32"),
  MICROK8S("a MicroK8s cluster", Kind.CLUSTER, "microk8s kubectl", "10.152.183.10/32"),
  K3S("a k3s or RKE2 cluster", Kind.CLUSTER, "kubectl", "10.43.0.10/32"),
  KUBERNETES(
      "a Kubernetes cluster",
      Kind.CLUSTER,
      "kubectl",
      // kubeadm, EKS, AKS, GKE, Kubespray, kops, and the node-local caches.
      "10.96.0.10/32",
      "10.100.0.10/32",
      "172.20.0.10/32",
      "10.0.0.10/32",
      "34.118.224.10/32",
      "10.233.0.3/32",
      "100.64.0.10/32",
      "169.254.20.10/32",
      "169.254.25.10/32"),
  PODMAN("a Podman container", Kind.CONTAINER, "podman", "10.89.0.0/16"),
  DOCKER("a Docker container", Kind.CONTAINER, "docker", "127.0.0.11/32", "192.168.65.0/24"),
  WSL("WSL", Kind.MACHINE, "", "10.255.255.254/32"),
  ANDROID("Android", Kind.MACHINE, ""),
  MACHINE("a machine", Kind.MACHINE, "");

  /** Which layers lie on a lookup's way. */
  public enum Kind {
    CLUSTER,
    CONTAINER,
    MACHINE
  }

  private final String phrase;
  private final Kind kind;
  private final String tool;
  private final List<Cidr> nameservers;

  Platform(String phrase, Kind kind, String tool, String... nameservers) {
    this.phrase = phrase;
    this.kind = kind;
    this.tool = tool;
    this.nameservers = Stream.of(nameservers).map(text -> Cidr.parse(text).orElseThrow()).toList();
  }

  /** Returns the platform that usually has its nameserver at an address. */
  public static Optional<Platform> serving(IpAddress nameserver) {
    return Stream.of(values())
        .filter(platform -> platform.nameservers.stream().anyMatch(at -> at.contains(nameserver)))
        .findFirst();
  }

  public Kind kind() {
    return kind;
  }

  /** Returns the command that manages its pods or containers. */
  public String tool() {
    return tool;
  }

  @Override
  public String toString() {
    return phrase;
  }
}
