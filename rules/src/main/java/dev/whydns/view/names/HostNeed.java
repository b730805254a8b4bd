package dev.whydns.view.names;

import dev.whydns.clue.NameShape;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.NeededHost;
import dev.whydns.net.DomainName;
import dev.whydns.simulation.kubernetes.PodResolver;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.text.Printable;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A host that an object needs, and the search list with which it is looked up.
 *
 * @param failures the lookups of it that were seen to fail
 */
record HostNeed(
    NeededHost host,
    Metadata owner,
    Optional<Place> pod,
    List<DomainName> search,
    List<Evidence> failures) {
  static final String SERVICES = "svc";
  static final DomainName USUAL_DOMAIN = DomainName.of(PodResolver.USUAL_DOMAIN);

  DomainName name() {
    return DomainName.of(host.name().text());
  }

  boolean isUnderServices() {
    return name().labels().indexOf(SERVICES) > 0;
  }

  /** Returns what follows the label svc, unless that is nothing. */
  Optional<DomainName> domain() {
    List<String> labels = name().labels();
    int after = labels.indexOf(SERVICES) + 1;
    return after > 1 && after < labels.size()
        ? Optional.of(DomainName.of(String.join(".", labels.subList(after, labels.size()))))
        : Optional.empty();
  }

  /** Returns the labels in front of svc, or all if there is none. */
  List<String> front() {
    List<String> labels = name().labels();
    return isUnderServices() ? labels.subList(0, labels.indexOf(SERVICES)) : labels;
  }

  /** Returns the Services that the name may stand for, in the order of the search list. */
  List<WantedService> readings() {
    List<WantedService> readings = new ArrayList<>();
    for (String namespace : isUnderServices() ? List.<String>of() : searchedNamespaces()) {
      List<String> labels = new ArrayList<>(front());
      labels.add(namespace);
      WantedService.of(labels).ifPresent(readings::add);
    }
    WantedService.of(front()).ifPresent(readings::add);
    return readings;
  }

  private List<String> searchedNamespaces() {
    return search.stream()
        .map(DomainName::labels)
        .filter(labels -> labels.indexOf(SERVICES) == 1)
        .map(labels -> labels.get(0))
        .toList();
  }

  /** Tells whether a reading takes its namespace from the name, and not from the search list. */
  boolean spellsNamespaceOf(WantedService reading) {
    return front().size() == (reading.pod().isPresent() ? 3 : 2);
  }

  /** Tells whether the name could be one of the internet's. */
  boolean looksPublic() {
    return NameShape.of(name()) == NameShape.PUBLIC;
  }

  /** Tells whether the search list goes on beyond the cluster's own domains. */
  boolean isSearchedOutside() {
    return search.stream()
        .anyMatch(
            domain ->
                !domain.labels().contains(SERVICES)
                    && !search.contains(DomainName.of(SERVICES).under(domain)));
  }

  /** Returns the name with another Service in the place of the one that it asks for. */
  DomainName pointedAt(WantedService reading, String service, String namespace) {
    List<String> labels = new ArrayList<>(name().labels());
    int at = reading.pod().isPresent() ? 1 : 0;
    labels.set(at, service);
    if (spellsNamespaceOf(reading)) {
      labels.set(at + 1, namespace);
    } else if (!namespace.equals(reading.namespace())) {
      labels.add(at + 1, namespace);
    }
    return DomainName.of(String.join(".", labels));
  }

  /** Returns the whole name that a reading has under a cluster domain. */
  static DomainName inFull(WantedService reading, DomainName domain) {
    String pod = reading.pod().map(label -> label + ".").orElse("");
    return DomainName.of(pod + reading.name() + "." + reading.namespace() + ".svc").under(domain);
  }

  /** Returns the lookup that the pod makes, with the client that its image suggests. */
  Optional<Lookup> lookup() {
    Lookup lookup = Lookup.of(host.name().text());
    Lookup byClient =
        host.asker() == NeededHost.Asker.ALPINE_CONTAINER ? lookup.by(Client.MUSL) : lookup;
    return pod.filter(place -> host.isAskedInPod()).map(byClient::from);
  }

  Need lookupCommand() {
    return new Need(
        "kubectl exec "
            + owner.kubectlArguments()
            + " -- getent hosts "
            + Printable.shellWord(host.name().text()));
  }

  /**
   * Tells whether the cluster's objects decide it. A pod that asks elsewhere is left to other
   * rules.
   */
  boolean asksCluster() {
    return !search.isEmpty();
  }
}
