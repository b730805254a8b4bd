package dev.whydns.view.cluster;

import com.google.common.base.Suppliers;
import dev.whydns.cluster.GivenToPods;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.ClusterDefaults;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.Pod;
import dev.whydns.net.DomainName;
import dev.whydns.simulation.kubernetes.GivenValues;
import dev.whydns.simulation.kubernetes.PodResolver;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Tells the cluster's names from others. */
public final class ClusterNaming {
  private static final DomainName USUAL_DOMAIN = DomainName.of(PodResolver.USUAL_DOMAIN);
  private static final DomainName LOCAL = DomainName.of("local");
  private static final String SERVICES = "svc";

  /** The one Service that every cluster has, in the default namespace. */
  private static final String API = "kubernetes";

  private final Snapshot snapshot;
  private final Supplier<Fact<DomainName>> domain = Suppliers.memoize(this::findDomain);

  ClusterNaming(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  /** Returns the cluster's domain. If none is shown, cluster.local is assumed. */
  public Fact<DomainName> domain() {
    return domain.get();
  }

  private Fact<DomainName> findDomain() {
    return GivenValues.domains(snapshot).stream()
        .map(GivenToPods::word)
        .findFirst()
        .or(() -> ClusterDefaults.of(snapshot).domain())
        .map(
            word ->
                Fact.known(
                    DomainName.of(word.text()),
                    Origin.configured(new Evidence(word.span(), "this is the cluster's domain"))))
        .orElseGet(() -> Fact.assumed(USUAL_DOMAIN, Assumption.CLUSTER_DNS));
  }

  /** Tells whether only the cluster's DNS can hold a name that is looked up from a place. */
  public boolean isClusterName(DomainName name, Place from) {
    if (name.labelCount() <= 2) {
      return name.toString().equals(API) || fullName(name, from).filter(this::exists).isPresent();
    }
    if (name.isIn(USUAL_DOMAIN)) {
      return true;
    }
    // Other zones have a label "svc" too, so something more must point to a cluster.
    List<String> labels = name.labels();
    int at = labels.indexOf(SERVICES);
    return at >= 2
        && (at == labels.size() - 1
            || name.isIn(LOCAL)
            || name.isIn(servicesZone())
            || Cluster.of(snapshot).hasNamespace(labels.get(at - 1)));
  }

  /**
   * Tells whether a name or a search domain has the label {@code svc}, under which every cluster
   * keeps its Services. That is a weaker sign than {@link #isClusterName}.
   */
  public boolean isUnderServices(DomainName name) {
    return name.labels().contains(SERVICES);
  }

  /** Tells whether a name has a domain after its label {@code svc}, and so needs no search list. */
  public boolean isFullName(DomainName name) {
    int at = name.labels().indexOf(SERVICES);
    return at >= 0 && at < name.labelCount() - 1;
  }

  /**
   * Returns the full name of the Service that {@code SERVICE} or {@code SERVICE.NAMESPACE} stands
   * for at a place, whether or not it exists. Empty for any longer name.
   */
  public Optional<DomainName> fullName(DomainName shortName, Place from) {
    String namespace = Pod.of(from).map(Pod::namespace).orElse(Metadata.DEFAULT_NAMESPACE);
    return switch (shortName.labelCount()) {
      case 1 -> Optional.of(shortName.under(DomainName.of(namespace)).under(servicesZone()));
      case 2 -> Optional.of(shortName.under(servicesZone()));
      default -> Optional.empty();
    };
  }

  /** Tells whether a full name is that of a Service which is known to exist. */
  public boolean exists(DomainName fullName) {
    if (!fullName.parent().parent().equals(servicesZone())) {
      return false;
    }
    String name = fullName.labels().get(0);
    String namespace = fullName.labels().get(1);
    return (name.equals(API) && namespace.equals(Metadata.DEFAULT_NAMESPACE))
        || Cluster.of(snapshot).service(namespace, name).isPresent();
  }

  private DomainName servicesZone() {
    return DomainName.of(SERVICES).under(domain().value().orElseThrow());
  }
}
