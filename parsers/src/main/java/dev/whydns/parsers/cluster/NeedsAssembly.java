package dev.whydns.parsers.cluster;

import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.ConfigMap;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.NeededHost;
import dev.whydns.kubernetes.NeededHosts;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.PodNeeds;
import dev.whydns.kubernetes.Service;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.needed.ConfigMapHosts;
import dev.whydns.parsers.needed.PodNeedsReader;
import dev.whydns.snapshot.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives each pod, volume and ExternalName the hosts that it needs. */
final class NeedsAssembly {
  private record Reading(Metadata configMap, PodNeeds.ConfigUse use) {}

  private final SnapshotDraft snapshot;
  private final Cluster cluster;

  /** Replicas share one reading of a ConfigMap. */
  private final Map<Reading, List<NeededHost>> readings = new HashMap<>();

  NeedsAssembly(SnapshotDraft snapshot, Cluster cluster) {
    this.snapshot = snapshot;
    this.cluster = cluster;
  }

  void noteAll(List<Resource> resources) {
    for (PlaceDraft place : snapshot.places(Place.Kind.POD)) {
      place.latest(Pod.class).flatMap(this::neededBy).ifPresent(place::observe);
    }
    for (Resource resource : resources) {
      if (resource.kind().equals("PersistentVolume")) {
        List<NeededHost> servers = PodNeedsReader.serversOf(resource.node().get("spec"));
        snapshot.share(new NeededHosts(resource.metadata(), servers));
      }
    }
    for (Service service : cluster.all(Service.class)) {
      service
          .externalName()
          .map(name -> new NeededHost(name, Optional.empty(), NeededHost.Asker.DNS_SERVER))
          .ifPresent(host -> snapshot.share(new NeededHosts(service.metadata(), List.of(host))));
    }
  }

  private Optional<NeededHosts> neededBy(Pod pod) {
    if (pod.spec().isEmpty() || pod.status().hasEnded()) {
      return Optional.empty();
    }
    PodNeeds needs = pod.spec().get().needs();
    List<NeededHost> hosts = new ArrayList<>(needs.hosts());
    for (PodNeeds.ConfigUse use : needs.configMaps()) {
      cluster
          .configMap(pod.namespace(), use.configMap())
          .ifPresent(it -> hosts.addAll(in(it, use)));
    }
    return hosts.isEmpty() && needs.nodeName().isEmpty()
        ? Optional.empty()
        : Optional.of(new NeededHosts(pod.specifiedBy(), hosts.stream().distinct().toList()));
  }

  private List<NeededHost> in(ConfigMap map, PodNeeds.ConfigUse use) {
    return readings.computeIfAbsent(
        new Reading(map.metadata(), use), reading -> ConfigMapHosts.in(map, use));
  }
}
