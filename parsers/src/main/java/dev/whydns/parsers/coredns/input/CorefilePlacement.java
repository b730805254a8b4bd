package dev.whydns.parsers.coredns.input;

import dev.whydns.coredns.Corefile;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.PodStatus;
import dev.whydns.machine.FileState;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts a Corefile that can only run in a cluster, but was given as a node's file, into a pod. */
final class CorefilePlacement {
  private CorefilePlacement() {}

  static void moveIntoPods(SnapshotDraft snapshot) {
    for (PlaceDraft node : snapshot.nodes()) {
      List<FileState.Present> corefiles =
          node.files().stream()
              .filter(
                  file ->
                      file.parsed().orElse(null) instanceof Corefile corefile && needsPod(corefile))
              .toList();
      boolean customOnly =
          node.all(Corefile.class).isEmpty()
              && node.files().stream().anyMatch(file -> CoreDnsInputs.isCustom(file.path()));
      if (corefiles.isEmpty() && !customOnly) {
        continue;
      }
      List<FileState.Present> named =
          node.files().stream()
              .filter(
                  file ->
                      file.parsed().orElse(null) instanceof CoreDnsInputs.Named
                          || file.path().toString().startsWith("/etc/coredns/"))
              .toList();
      Span span = (customOnly ? named : corefiles).get(0).source().span(0, 0);
      List<FileState.Present> moved = Stream.concat(corefiles.stream(), named.stream()).toList();
      for (PlaceDraft pod : podsFor(snapshot, node, span, customOnly)) {
        moved.forEach(pod::observe);
      }
      node.forget(FileState.Present.class, moved::contains);
    }
  }

  /** Without an endpoint or a kubeconfig, the plugin takes its credentials from the pod. */
  private static boolean needsPod(Corefile corefile) {
    return corefile.blocks().stream()
        .flatMap(block -> block.directives("kubernetes").stream())
        .anyMatch(
            plugin ->
                plugin.options("endpoint").isEmpty() && plugin.options("kubeconfig").isEmpty());
  }

  private static List<PlaceDraft> podsFor(
      SnapshotDraft snapshot, PlaceDraft node, Span span, boolean customOnly) {
    List<PlaceDraft> shown =
        snapshot.places(Place.Kind.POD).stream()
            .filter(
                pod ->
                    pod.latest(Pod.class)
                        .filter(found -> found.isDnsServer() && !found.isNodeLocalCache())
                        .isPresent())
            .filter(pod -> customOnly || pod.all(Corefile.class).isEmpty())
            .toList();
    if (!shown.isEmpty()
        && snapshot.nodes().stream().filter(other -> !other.all(Corefile.class).isEmpty()).count()
            <= 1) {
      return shown;
    }
    String name = "coredns";
    for (int count = 2;
        snapshot.find(Metadata.SYSTEM_NAMESPACE + "/" + name).isPresent();
        count++) {
      name = "coredns-" + count;
    }
    PlaceDraft pod = snapshot.pod(Metadata.SYSTEM_NAMESPACE, name);
    Metadata metadata = new Metadata("Pod", Metadata.SYSTEM_NAMESPACE, name, Map.of(), span);
    pod.observe(new Pod(metadata, Optional.empty(), Optional.empty(), metadata, PodStatus.UNKNOWN));
    pod.runsOn(node);
    return List.of(pod);
  }
}
