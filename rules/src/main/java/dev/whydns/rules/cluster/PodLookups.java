package dev.whydns.rules.cluster;

import dev.whydns.diagnosis.Context;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.Pod;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.kubernetes.PodResolver;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Query;
import dev.whydns.view.Sighting;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The lookups that pods were seen to make, as witnesses for and against a fault of the cluster. */
final class PodLookups {
  private PodLookups() {}

  /** Returns the lookups by pods that pass a test. */
  static List<Sighting> where(Context context, Predicate<Sighting> test) {
    return context.view().sightings().stream()
        .filter(sighting -> sighting.place().kind() != Place.Kind.NODE && test.test(sighting))
        .toList();
  }

  static List<Evidence> failures(List<Sighting> sightings) {
    return sightings.stream()
        .map(Sighting::seen)
        .filter(SeenLookup::isFailure)
        .map(SeenLookup::evidence)
        .toList();
  }

  /** Tells whether one of these got an answer from a server, and not from a hosts file. */
  static boolean anyAnswered(List<Sighting> sightings) {
    return sightings.stream()
        .anyMatch(
            sighting -> !sighting.seen().isFailure() && !sighting.trace().queries().isEmpty());
  }

  static boolean asks(Sighting sighting, IpAddress address) {
    return Stream.concat(
            sighting.seen().server().stream(),
            sighting.trace().queries().stream().map(Query::server))
        .anyMatch(server -> server.address().equals(address));
  }

  /**
   * Tells whether only the cluster's DNS can hold a name, when it is looked up from a namespace.
   */
  static boolean isClusterName(Cluster cluster, DomainName name, String namespace) {
    List<String> labels = name.labels();
    return switch (labels.size()) {
      case 0 -> false;
      case 1 ->
          labels.get(0).equals("kubernetes")
              || cluster.service(namespace, labels.get(0)).isPresent();
      case 2 ->
          labels.equals(List.of("kubernetes", "default"))
              || cluster.service(labels.get(1), labels.get(0)).isPresent();
      default -> {
        int at = labels.indexOf("svc");
        yield name.isIn(DomainName.of(PodResolver.USUAL_DOMAIN))
            || (at >= 2
                && (at == labels.size() - 1
                    || name.absolute().endsWith(".local.")
                    || cluster.hasNamespace(labels.get(at - 1))));
      }
    };
  }

  static boolean isForClusterName(Context context, Sighting sighting) {
    return isClusterName(
        Cluster.of(context.snapshot()),
        sighting.seen().domainName(),
        Pod.of(sighting.place()).map(Pod::namespace).orElse(Metadata.DEFAULT_NAMESPACE));
  }
}
