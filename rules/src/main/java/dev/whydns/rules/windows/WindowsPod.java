package dev.whydns.rules.windows;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.topic.Topic;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.symptom.Symptom;
import dev.whydns.view.PlaceView;
import dev.whydns.view.View;
import dev.whydns.view.cluster.ClusterNaming;
import dev.whydns.view.cluster.ClusterView;
import dev.whydns.windows.WindowsLookup;
import dev.whydns.windows.WindowsLookup.Result;
import dev.whydns.windows.WindowsResolver;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A Windows pod or container, with what it was seen to do. */
record WindowsPod(
    View view, Place place, Optional<WindowsResolver> resolver, List<WindowsLookup> lookups) {
  static final Need IPCONFIG = new Need("ipconfig /all");

  /** Makes a rule that looks at one Windows pod at a time. */
  static Rule rule(String id, Function<WindowsPod, Optional<? extends Diagnosis>> check) {
    return Topic.of(WindowsResolver.class, WindowsLookup.class)
        .ruleAtEachPlace(id, place -> at(place).flatMap(check));
  }

  ClusterView cluster() {
    return ClusterView.of(view);
  }

  private static Optional<WindowsPod> at(PlaceView view) {
    Place place = view.place();
    WindowsPod pod =
        new WindowsPod(
            view.view(),
            place,
            place.latest(WindowsResolver.class),
            place.all(WindowsLookup.class));
    boolean windows = pod.resolver.isPresent() || !pod.lookups.isEmpty();
    return windows && pod.isContained() ? Optional.of(pod) : Optional.empty();
  }

  /** A paste often leaves out the kubectl exec, so its output seems to come from a machine. */
  private boolean isContained() {
    ClusterNaming names = cluster().names();
    return place.kind() != Place.Kind.NODE
        || !cluster().dns().addresses().isEmpty()
        || resolver.filter(WindowsResolver::virtual).isPresent()
        || !failed(Result.NO_SERVERS).isEmpty()
        || Stream.concat(suffixes().stream(), lookups.stream().map(WindowsLookup::domainName))
            .anyMatch(
                name ->
                    names.isUnderServices(name)
                        || (name.labelCount() > 1 && names.isClusterName(name, place)));
  }

  List<DomainName> suffixes() {
    return resolver.map(WindowsResolver::suffixes).orElse(List.of()).stream()
        .map(word -> DomainName.of(word.text()))
        .toList();
  }

  Optional<Located<IpAddress>> server() {
    return resolver.flatMap(shown -> shown.servers().stream().findFirst());
  }

  /** Returns the server that a lookup names, or else the pod's own. */
  Optional<IpAddress> askedBy(WindowsLookup lookup) {
    return lookup.server().or(() -> server().map(Located::value));
  }

  List<WindowsLookup> failed(Result... results) {
    return lookups.stream().filter(lookup -> List.of(results).contains(lookup.result())).toList();
  }

  static List<Evidence> evidence(List<WindowsLookup> lookups) {
    return lookups.stream().map(Symptom::evidence).toList();
  }

  @Override
  public String toString() {
    return place.kind() == Place.Kind.NODE ? "the Windows pod" : "the Windows " + place;
  }
}
