package dev.whydns.parsers.cluster;

import dev.whydns.coredns.Corefile;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.ClusterDefaults;
import dev.whydns.kubernetes.ClusterNode;
import dev.whydns.kubernetes.ClusterObject;
import dev.whydns.kubernetes.ClusterResolver;
import dev.whydns.kubernetes.ConfigMap;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.Workload;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.snapshot.Place;
import dev.whydns.source.FilePath;
import dev.whydns.source.Problem;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Turns the objects that were read into places and the cluster's index. */
final class ClusterAssembly {
  private ClusterAssembly() {}

  static void finish(SnapshotDraft snapshot) {
    snapshot.nodes().forEach(node -> KubeletInputs.readProcesses(node, snapshot));
    ClusterDraft draft = ClusterDraft.of(snapshot);
    List<ClusterObject> every = new ArrayList<>();
    List<ClusterObject> undisputed = new ArrayList<>();
    List<List<ClusterObject>> settled = draft.settle();
    for (List<ClusterObject> candidates : settled) {
      every.addAll(candidates);
      if (candidates.size() == 1) {
        undisputed.addAll(candidates);
      } else {
        Metadata first = candidates.get(0).metadata();
        draft.unlist(first.kind());
        snapshot.report(
            Problem.info(
                candidates.get(1).metadata().span(),
                first
                    + " differs from the one at "
                    + first.span()
                    + ", so the two are not taken for one object"));
      }
    }
    Cluster cluster =
        new Cluster(undisputed, draft.listings(), Completeness.scope(snapshot, settled));
    snapshot.share(cluster);
    List<Workload> workloads = only(Workload.class, every);
    NodeFinder nodes = new NodeFinder(snapshot, only(ClusterNode.class, every), workloads);
    PodPlaces pods = new PodPlaces(snapshot, nodes);
    pods.make(workloads, draft);
    new Mounts(snapshot, pods, only(ConfigMap.class, every)).mountAll();
    new NeedsAssembly(snapshot, cluster).noteAll(draft.resources());
    QueryTakers.noteAll(snapshot, cluster, draft.resources());
    pods.spread();
    only(ConfigMap.class, undisputed).forEach(map -> KubeletInputs.readConfigMap(map, snapshot));
    ClusterDefaults defaults = defaults(snapshot, cluster, nodes);
    snapshot.share(defaults);
    PlatformMarks.find(snapshot, cluster, defaults).ifPresent(snapshot::share);
  }

  private static ClusterDefaults defaults(
      SnapshotDraft snapshot, Cluster cluster, NodeFinder nodes) {
    List<PlaceDraft> withFiles =
        snapshot.places().stream().filter(place -> !place.files().isEmpty()).toList();
    Optional<ClusterResolver> seen =
        withFiles.stream()
            .filter(
                place ->
                    place.kind() == Place.Kind.POD && place.file(FilePath.RESOLV_CONF).isPresent())
            .flatMap(place -> ClusterResolver.seenIn(place.view()).stream())
            .findFirst();
    Optional<Word> service =
        cluster.dnsServices().stream()
            .flatMap(dns -> dns.addresses().stream())
            .map(address -> new Word(address.value().toString(), address.span()))
            .findFirst();
    Optional<Word> served =
        withFiles.stream()
            .flatMap(place -> place.all(Corefile.class).stream())
            .flatMap(corefile -> corefile.blocks().stream())
            .flatMap(block -> block.directives("kubernetes").stream())
            .flatMap(plugin -> plugin.arguments().stream())
            .filter(
                zone ->
                    zone.text().matches("[a-z][a-z0-9.-]{0,250}") && !zone.text().contains(".arpa"))
            .findFirst();
    return new ClusterDefaults(
        nodes.candidates().stream().map(PlaceDraft::name).findFirst(),
        seen.map(ClusterResolver::address).or(() -> service),
        seen.map(ClusterResolver::domain).or(() -> served));
  }

  private static <T> List<T> only(Class<T> type, List<ClusterObject> objects) {
    return objects.stream().filter(type::isInstance).map(type::cast).toList();
  }
}
