package dev.whydns.simulation.kubernetes;

import com.google.common.collect.ImmutableSet;
import dev.whydns.cluster.ApiObject;
import dev.whydns.cluster.NoEndpoints;
import dev.whydns.cluster.NoEndpoints.Reason;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.Endpoints;
import dev.whydns.kubernetes.Listing;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.Port;
import dev.whydns.kubernetes.Service;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Printable;
import dev.whydns.text.Prose;
import dev.whydns.view.coredns.CoreDns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Works out why a port of a service has no backend. */
final class Outages {
  private record Outage(
      ApiObject service, Reason reason, String cause, List<Evidence> evidence, Optional<Need> doubt)
      implements NoEndpoints {}

  private final Snapshot snapshot;
  private final Service service;
  private final Port port;
  private final ServicePods pods;
  private final List<Pod> selected;
  private final List<Endpoints.Address> addresses;
  private final Optional<Listing> podListing;

  /** The endpoints that lack the port. Without any, the lack may be only suspected. */
  private final List<Evidence> proof = new ArrayList<>();

  /** Takes all of the service's endpoints, or none if they are not shown. */
  Outages(Snapshot snapshot, Service service, Port port, ServicePods pods, List<Endpoints> sets) {
    this.snapshot = snapshot;
    this.service = service;
    this.port = port;
    this.pods = pods;
    this.selected = pods.all();
    this.addresses = sets.stream().flatMap(set -> set.addresses().stream()).toList();
    this.podListing = Cluster.of(snapshot).listing(ApiObject.POD, service.namespace());
    for (Endpoints set : sets) {
      String note = set.metadata() + " has no ready address for " + port.describe();
      proof.add(new Evidence(set.metadata().span(), note));
    }
  }

  static NoEndpoints noSuchPort(Service service, int number, Port.Transport transport) {
    Port nearest =
        service.ports().stream()
            .filter(each -> each.number() == number)
            .findFirst()
            .orElse(service.ports().get(0));
    return new Outage(
        service.metadata(),
        Reason.NO_SUCH_PORT,
        "it has no " + transport + " port " + number,
        List.of(new Evidence(nearest.span(), "this is " + nearest.describe())),
        Optional.empty());
  }

  static NoEndpoints unheardTarget(Service service, Word target, Backends.Backend backend) {
    return new Outage(
        service.metadata(),
        Reason.TARGET_PORT_UNMATCHED,
        "its targetPort is " + backend.port() + ", where CoreDNS does not listen",
        List.of(new Evidence(target.span(), "no block of the Corefile is for this port")),
        Optional.empty());
  }

  static NoEndpoints undeclaredTarget(Service service, Word target, Backends.Backend backend) {
    return new Outage(
        service.metadata(),
        Reason.TARGET_PORT_UNMATCHED,
        "its targetPort is " + backend.port() + ", and its pods declare port 53",
        List.of(new Evidence(target.span(), "no container declares this port")),
        Optional.of(CoreDns.COREFILE));
  }

  static NoEndpoints noneOnNode(Service service, String node) {
    Evidence policy =
        new Evidence(
            service.keepsToNode().orElseThrow(), "a query goes only to a pod on the sender's node");
    return new Outage(
        service.metadata(),
        Reason.NONE_ON_NODE,
        "its internalTrafficPolicy is Local and none of its pods is on " + node,
        List.of(policy),
        Optional.empty());
  }

  /** Returns the most specific reason that the input shows. */
  Optional<NoEndpoints> explain() {
    return unmatchedTarget()
        .or(this::scaledToZero)
        .or(this::notReady)
        .or(this::unmatchedSelector)
        .or(this::noPods);
  }

  private Optional<NoEndpoints> unmatchedTarget() {
    if (port.target().isEmpty() || port.targetNumber().isPresent()) {
      return Optional.empty();
    }
    boolean noPodHasIt =
        !selected.isEmpty()
            && selected.stream().allMatch(pod -> ServicePods.targetOf(pod, port).isEmpty());
    if (!noPodHasIt && !servesOtherPorts()) {
      return Optional.empty();
    }
    Word name = port.target().get();
    return outage(
        Reason.TARGET_PORT_UNMATCHED,
        "its targetPort "
            + Prose.quote(name)
            + " names no "
            + port.transport()
            + " port of its pods",
        new Evidence(name.span(), "no " + port.transport() + " container port has this name"),
        true);
  }

  private Optional<NoEndpoints> scaledToZero() {
    for (Pod pod : selected) {
      Optional<Span> replicas = pods.zeroReplicas(pod);
      if (replicas.isPresent()) {
        Evidence blamed = new Evidence(replicas.get(), "there are no replicas");
        return outage(Reason.SCALED_TO_ZERO, "its workload is scaled to 0", blamed, true);
      }
    }
    return Optional.empty();
  }

  private Optional<NoEndpoints> notReady() {
    if (servesOtherPorts()) {
      return Optional.empty();
    }
    Optional<Span> line =
        selected.stream()
            .flatMap(pod -> pod.status().ready().stream())
            .filter(ready -> !ready.value())
            .map(Located::span)
            .findFirst()
            .or(() -> addresses.stream().map(unready -> unready.address().span()).findFirst());
    if (line.isEmpty()) {
      return Optional.empty();
    }
    return outage(
        Reason.NOT_READY,
        "none of its pods is ready",
        new Evidence(line.get(), "this pod is not ready"),
        !proof.isEmpty() || podListing.isPresent());
  }

  private Optional<NoEndpoints> unmatchedSelector() {
    if (!selected.isEmpty() || service.selector().isEmpty()) {
      return Optional.empty();
    }
    Optional<Pod> passedOver =
        snapshot.places().stream()
            .flatMap(place -> Pod.of(place).stream())
            .filter(pod -> pod.namespace().equals(service.namespace()))
            .filter(pod -> pod.isDnsServer() && !pod.isNodeLocalCache())
            .findFirst();
    if (passedOver.isEmpty()) {
      return Optional.empty();
    }
    Pod pod = passedOver.get();
    return outage(
        Reason.SELECTOR_UNMATCHED,
        "its selector does not match " + pod.specifiedBy(),
        new Evidence(
            service.selector().get().span(), "this is the selector of " + service.metadata()),
        !proof.isEmpty(),
        new Evidence(
            pod.specifiedBy().span(), "its pods have the labels " + pod.labels().orElse(Map.of())));
  }

  private Optional<NoEndpoints> noPods() {
    if (!proof.isEmpty()) {
      return outage(Reason.NO_PODS, "no pod serves its " + port.describe(), proof.get(0), true);
    }
    if (podListing.isEmpty() || !selected.isEmpty() || !service.isClusterDns()) {
      return Optional.empty();
    }
    Evidence blamed = new Evidence(podListing.get().span(), "this lists no DNS pod");
    return outage(Reason.NO_PODS, "no DNS pod runs in " + service.namespace(), blamed, false);
  }

  private boolean servesOtherPorts() {
    return addresses.stream().anyMatch(Endpoints.Address::serving);
  }

  private Optional<NoEndpoints> outage(
      Reason reason, String cause, Evidence blamed, boolean proven, Evidence... more) {
    List<Evidence> evidence =
        ImmutableSet.<Evidence>builder().add(blamed).addAll(proof).add(more).build().asList();
    Need endpoints =
        new Need(
            "kubectl -n %s get endpoints %s -o yaml"
                .formatted(
                    Printable.shellWord(service.namespace()), Printable.shellWord(service.name())));
    Optional<Need> doubt = proven ? Optional.empty() : Optional.of(endpoints);
    return Optional.of(new Outage(service.metadata(), reason, cause, evidence, doubt));
  }
}
