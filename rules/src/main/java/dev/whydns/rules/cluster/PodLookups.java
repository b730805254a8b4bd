package dev.whydns.rules.cluster;

import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.trace.Query;
import dev.whydns.view.Sighting;
import dev.whydns.view.Sightings;
import dev.whydns.view.View;
import dev.whydns.view.cluster.ClusterNaming;
import dev.whydns.view.cluster.ClusterView;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The lookups that pods were seen to make, as witnesses for and against a fault of the cluster. */
record PodLookups(ClusterNaming names, Sightings sightings) {
  static PodLookups all(View view) {
    return new PodLookups(
        ClusterView.of(view).names(),
        view.sightings().where(seen -> seen.place().kind() != Place.Kind.NODE));
  }

  static PodLookups at(View view, Place pod) {
    return new PodLookups(ClusterView.of(view).names(), view.at(pod).sightings());
  }

  PodLookups where(Predicate<Sighting> test) {
    return new PodLookups(names, sightings.where(test));
  }

  PodLookups forClusterNames() {
    return where(lookup -> names.isClusterName(lookup.seen().domainName(), lookup.place()));
  }

  PodLookups throughResolvConf() {
    return where(lookup -> !lookup.seen().serverChosen());
  }

  List<Sighting> failed() {
    return sightings.stream().filter(lookup -> lookup.seen().isFailure()).toList();
  }

  /** Returns the failures that the model does not contradict. */
  List<Evidence> failures() {
    return sightings.stream()
        .filter(Sighting::failedAsTraced)
        .map(lookup -> lookup.seen().evidence())
        .toList();
  }

  /** Tells whether one of these got an answer from a server, and not from a hosts file. */
  boolean anyAnswered() {
    return sightings.anyWorks(trace -> !trace.queries().isEmpty());
  }

  static boolean asks(Sighting lookup, IpAddress address) {
    return Stream.concat(
            lookup.seen().server().stream(), lookup.trace().queries().stream().map(Query::server))
        .anyMatch(server -> server.address().equals(address));
  }
}
