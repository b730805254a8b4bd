package dev.whydns.parsers.cluster;

import static java.util.stream.Collectors.toSet;

import dev.whydns.kubernetes.ClusterNode;
import dev.whydns.kubernetes.ClusterObject;
import dev.whydns.kubernetes.ConfigMap;
import dev.whydns.kubernetes.Endpoints;
import dev.whydns.kubernetes.Namespace;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.kubernetes.PodSpec;
import dev.whydns.kubernetes.Service;
import dev.whydns.kubernetes.Workload;
import dev.whydns.net.IpAddress;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts together several sights of one object. */
final class Sights {
  private Sights() {}

  /** Returns the later sight, with what it leaves out taken from the earlier. */
  static ClusterObject update(ClusterObject earlier, ClusterObject later) {
    if (earlier instanceof Workload old && later instanceof Workload now) {
      boolean fuller = isDetailed(old) && !isDetailed(now);
      return new Workload(
          fuller ? old.metadata() : now.metadata(),
          now.podLabels().or(old::podLabels),
          fuller ? old.spec() : now.spec().or(old::spec),
          now.status().or(old.status()),
          now.replicas().or(old::replicas));
    }
    if (earlier instanceof Service old
        && later instanceof Service now
        && !now.detailed()
        && portNumbers(old).equals(portNumbers(now))) {
      return new Service(
          old.metadata(),
          now.addresses().isEmpty() || old.addresses().size() > 1
              ? old.addresses()
              : now.addresses(),
          now.headless(),
          now.externalName(),
          old.ports(),
          now.selector().or(old::selector),
          old.publishesNotReady(),
          old.keepsToNode(),
          old.detailed());
    }
    if (earlier instanceof Endpoints old
        && later instanceof Endpoints now
        && !isDetailed(now)
        && isDetailed(old)
        && agrees(now, old)) {
      return old;
    }
    if (earlier instanceof ClusterNode old && later instanceof ClusterNode now) {
      return new ClusterNode(
          now.metadata().labels().isEmpty() ? old.metadata() : now.metadata(),
          now.addresses().isEmpty() ? old.addresses() : now.addresses(),
          now.podRanges().isEmpty() ? old.podRanges() : now.podRanges(),
          now.kubeletVersion().or(old::kubeletVersion),
          now.runtime().or(old::runtime),
          now.windows() || old.windows());
    }
    return later instanceof Namespace && later.metadata().labels().isEmpty() ? earlier : later;
  }

  /** Sights in different inputs have no order, so two full ones that differ are never joined. */
  static List<ClusterObject> candidates(Collection<ClusterObject> sights) {
    if (sights.size() == 1) {
      return List.copyOf(sights);
    }
    List<ClusterObject> sorted =
        sights.stream()
            .sorted(Comparator.comparing(sight -> sight.metadata().span(), Span.READING_ORDER))
            .toList();
    Map<Object, ClusterObject> full = new LinkedHashMap<>();
    sorted.stream()
        .filter(Sights::isDetailed)
        .forEach(sight -> full.putIfAbsent(content(sight), sight));
    if (full.size() > 1) {
      return List.copyOf(full.values());
    }
    return Stream.concat(
            full.values().stream(), sorted.stream().filter(sight -> !isDetailed(sight)))
        .reduce(Sights::update)
        .stream()
        .toList();
  }

  private static boolean isDetailed(ClusterObject object) {
    if (object instanceof Workload workload) {
      return workload.spec().filter(PodSpec::isWhole).isPresent();
    }
    if (object instanceof Endpoints endpoints) {
      return endpoints.subsets().stream().allMatch(Endpoints.Subset::detailed);
    }
    return object instanceof Service service
        ? service.detailed()
        : object instanceof ConfigMap || object instanceof NetworkPolicy;
  }

  private static Object content(ClusterObject object) {
    if (object instanceof NetworkPolicy policy) {
      return policy.span().text().strip();
    }
    if (object instanceof ConfigMap map) {
      return map.data().entrySet().stream()
          .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().text()));
    }
    if (object instanceof Service service) {
      return List.of(
          Located.values(service.addresses()),
          portNumbers(service),
          service.headless(),
          service.selector().map(Located::value),
          service.externalName().map(Word::text));
    }
    return object instanceof Workload workload
        ? workload.spec().orElseThrow().span().text()
        : readyAddresses((Endpoints) object);
  }

  private static Set<List<Object>> portNumbers(Service service) {
    return service.ports().stream()
        .map(port -> List.<Object>of(port.number(), port.transport()))
        .collect(toSet());
  }

  /**
   * A table shows three address and port pairs and counts the rest, so it can agree only roughly.
   */
  private static boolean agrees(Endpoints row, Endpoints full) {
    return readyAddresses(row).isEmpty() == readyAddresses(full).isEmpty()
        && readyAddresses(full).containsAll(readyAddresses(row));
  }

  private static Set<IpAddress> readyAddresses(Endpoints endpoints) {
    return endpoints.addresses().stream()
        .filter(Endpoints.Address::ready)
        .map(address -> address.address().value())
        .collect(toSet());
  }
}
