package dev.whydns.simulation.kubernetes;

import dev.whydns.hosts.HostsFile;
import dev.whydns.kubernetes.ClusterNode;
import dev.whydns.kubernetes.Container;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.PodSpec;
import dev.whydns.machine.Memo;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.simulation.resolved.NodeFiles;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import java.util.List;
import java.util.Optional;

/** The files that the kubelet writes or mounts into a pod. */
public final class PodFiles {
  private static final Memo<Fact<ResolvConf>> FILES = new Memo<>();

  private PodFiles() {}

  /** Returns a file of a pod, whether supplied or generated, or else that of another place. */
  public static Fact<ResolvConf> resolvConf(Snapshot snapshot, Place place, FilePath path) {
    return FILES.in(
        snapshot,
        List.of(place, path),
        () ->
            generated(snapshot, place, path)
                .orElseGet(() -> NodeFiles.resolvConf(snapshot, place, path)));
  }

  private static Optional<Fact<ResolvConf>> generated(
      Snapshot snapshot, Place place, FilePath path) {
    Optional<Pod> pod =
        Pod.of(place).filter(found -> place.file(path).isUnknown() && !isWindows(place, found));
    if (pod.isEmpty()) {
      return Optional.empty();
    }
    for (Container container : pod.get().containers()) {
      for (Container.Mount mount : container.mounts()) {
        if (mount.path().equals(path)
            || (mount.hostPath().isPresent() && path.toString().startsWith(mount.path() + "/"))) {
          return Optional.of(mounted(snapshot, place, path, mount));
        }
      }
    }
    return path.equals(FilePath.RESOLV_CONF)
        ? Optional.of(PodResolver.of(snapshot, place, pod.get()).map(PodResolver.Result::file))
        : Optional.empty();
  }

  private static Fact<ResolvConf> mounted(
      Snapshot snapshot, Place place, FilePath path, Container.Mount mount) {
    if (mount.hostPath().isEmpty()) {
      return Fact.unknown(Need.file(path));
    }
    FilePath onHost =
        FilePath.of(
            mount.hostPath().get()
                + "/"
                + mount.subPath().orElse("")
                + path.toString().substring(mount.path().toString().length()));
    return Kubelet.of(snapshot, place)
        .onNode(node -> NodeFiles.resolvConf(snapshot, node, onHost), Need.file(onHost))
        .derivedFrom(
            Fact.known(
                true,
                Origin.configured(
                    new Evidence(mount.span(), "the node's " + onHost + " is mounted here"))));
  }

  public static Optional<Fact<HostsFile>> hostsFile(Snapshot snapshot, Place place) {
    return Pod.of(place)
        .filter(pod -> place.file(FilePath.HOSTS).isUnknown())
        .flatMap(
            pod ->
                pod.spec()
                    .filter(PodSpec::isWhole)
                    .map(spec -> GeneratedHosts.ofPod(snapshot, place, pod, spec)));
  }

  public static boolean isWindows(Place place, Pod pod) {
    return pod.spec().filter(PodSpec::windows).isPresent()
        || place
            .node()
            .flatMap(node -> node.latest(ClusterNode.class))
            .filter(ClusterNode::windows)
            .isPresent();
  }
}
