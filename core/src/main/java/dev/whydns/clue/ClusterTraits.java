package dev.whydns.clue;

import dev.whydns.net.Cidr;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What a kind of cluster has unless it is told otherwise.
 *
 * @param marks what only its nodes, objects and paths hold
 * @param kubeletFiles the files that set its kubelet up
 * @param avoidsLoopback whether pods get systemd-resolved's own servers where a node has the stub
 * @param nodeCache where each node may answer for the cluster with a program that is no pod
 */
public record ClusterTraits(
    Optional<Pattern> marks,
    DnsInstallation dns,
    Optional<Cidr> podRange,
    String kubeletFiles,
    boolean avoidsLoopback,
    Optional<Cidr> nodeCache) {
  public static final ClusterTraits KUBEADM =
      new ClusterTraits(
          Optional.empty(),
          DnsInstallation.KUBE_DNS,
          Optional.empty(),
          "/var/lib/kubelet/config.yaml /var/lib/kubelet/kubeadm-flags.env",
          false,
          Optional.empty());

  static ClusterTraits markedBy(String marks) {
    return new ClusterTraits(
        Optional.of(Pattern.compile(marks)),
        KUBEADM.dns,
        KUBEADM.podRange,
        KUBEADM.kubeletFiles,
        false,
        KUBEADM.nodeCache);
  }

  ClusterTraits dns(DnsInstallation other) {
    return new ClusterTraits(marks, other, podRange, kubeletFiles, avoidsLoopback, nodeCache);
  }

  ClusterTraits pods(String range) {
    return new ClusterTraits(
        marks, dns, Cidr.parse(range), kubeletFiles, avoidsLoopback, nodeCache);
  }

  ClusterTraits kubelet(String files) {
    return new ClusterTraits(marks, dns, podRange, files, avoidsLoopback, nodeCache);
  }

  ClusterTraits avoidingLoopback() {
    return new ClusterTraits(marks, dns, podRange, kubeletFiles, true, nodeCache);
  }

  ClusterTraits cachingAt(String range) {
    return new ClusterTraits(marks, dns, podRange, kubeletFiles, avoidsLoopback, Cidr.parse(range));
  }
}
