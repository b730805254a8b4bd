package dev.whydns.simulation.kubernetes;

import dev.whydns.cluster.ApiObject;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.PodSpec;
import dev.whydns.kubernetes.Port;
import dev.whydns.kubernetes.Service;
import dev.whydns.kubernetes.Workload;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import java.util.List;
import java.util.Optional;

/** The pods that a service selects. */
final class ServicePods {
  private final Service service;
  private final Cluster cluster;
  private final List<Place> places;

  ServicePods(Snapshot snapshot, Service service) {
    this.service = service;
    this.cluster = Cluster.of(snapshot);
    this.places =
        snapshot.places().stream()
            .filter(place -> Pod.of(place).filter(this::isSelected).isPresent())
            .toList();
  }

  List<Place> places() {
    return places;
  }

  List<Pod> all() {
    return places.stream().flatMap(place -> Pod.of(place).stream()).toList();
  }

  Optional<Place> at(IpAddress address) {
    return places.stream()
        .filter(place -> Pod.of(place).orElseThrow().addresses().contains(address))
        .findFirst();
  }

  /** Where labels are not shown, the DNS service is taken to select the DNS pods. */
  private boolean isSelected(Pod pod) {
    if (!pod.namespace().equals(service.namespace())) {
      return false;
    }
    if (pod.labels().isPresent() && service.selector().isPresent()) {
      return service.selects(pod.labels().get());
    }
    boolean dns = service.isClusterDns() || service.name().equals("kube-dns-upstream");
    return dns && pod.isDnsServer() && !pod.isNodeLocalCache();
  }

  boolean mayBeReady(Pod pod) {
    boolean ready = pod.status().ready().map(Located::value).orElse(true);
    // A pod that has ended, or has no address yet, is no endpoint at all.
    boolean unplaced =
        pod.addresses().isEmpty()
            && pod.status().state().filter(state -> state.is("Pending")).isPresent();
    boolean published = service.publishesNotReady() && !unplaced && !pod.status().hasEnded();
    return (ready || published) && zeroReplicas(pod).isEmpty();
  }

  /** Returns the line that scales a workload to 0, if the pod stands for such a one. */
  Optional<Span> zeroReplicas(Pod pod) {
    if (pod.metadata().kind().equals(ApiObject.POD)) {
      return Optional.empty();
    }
    return cluster.all(Workload.class).stream()
        .filter(workload -> workload.metadata().equals(pod.metadata()))
        .flatMap(workload -> workload.replicas().stream())
        .filter(count -> count.value() == 0)
        .map(Located::span)
        .findFirst();
  }

  /**
   * Returns the pod's port to which a port of the service leads. A named target must be the name of
   * a container's port of the same protocol.
   */
  static Optional<Integer> targetOf(Pod pod, Port port) {
    if (port.targetNumber().isPresent()) {
      return port.targetNumber();
    }
    Optional<String> name = port.target().map(Word::text).filter(text -> !Placeholders.isIn(text));
    if (name.isEmpty() || pod.spec().filter(PodSpec::isWhole).isEmpty()) {
      return Optional.of(port.number());
    }
    return pod.ports().stream()
        .filter(each -> each.name().equals(name.get()) && each.transport() == port.transport())
        .map(Port::number)
        .findFirst();
  }
}
