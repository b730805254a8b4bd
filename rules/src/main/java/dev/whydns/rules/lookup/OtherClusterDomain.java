package dev.whydns.rules.lookup;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.rules.topic.ClusterTopics;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.source.Located;
import dev.whydns.view.Sighting;
import dev.whydns.view.View;
import dev.whydns.view.cluster.ClusterView;
import dev.whydns.view.names.KnownNames;
import dev.whydns.view.names.NameFault;
import java.util.List;
import java.util.Optional;

/** A Service is asked for under a cluster domain that the pod's search line contradicts. */
public final class OtherClusterDomain extends Diagnosis {
  static final Rule RULE =
      HostTopics.SEEN_LOOKUPS
          .or(ClusterTopics.NEEDED_NAMES)
          .rule("name-other-cluster-domain", OtherClusterDomain::find);

  private final DomainName clusterDomain;

  private OtherClusterDomain(Draft draft, DomainName clusterDomain) {
    super(draft);
    this.clusterDomain = clusterDomain;
  }

  /** Returns the domain that the cluster has. */
  public DomainName clusterDomain() {
    return clusterDomain;
  }

  private static List<OtherClusterDomain> find(Context context) {
    View view = context.view();
    List<DomainName> served = Located.values(ClusterView.of(view).dns().servedDomains());
    List<OtherClusterDomain> found =
        NameFaults.describeAll(
            context,
            NameFault.Kind.OTHER_DOMAIN,
            "end the name at .svc, which works in every cluster",
            (draft, fault) ->
                new OtherClusterDomain(
                    draft, ClusterView.of(view).names().domain().value().orElseThrow()));
    for (Sighting failure : NameFaults.otherDenials(context)) {
      Optional<DomainName> asked = domainAfterSvc(failure.seen().domainName());
      Optional<Located<DomainName>> own = searchedDomain(view, failure);
      if (asked.isEmpty() || own.isEmpty() || served.contains(asked.get())) {
        continue;
      }
      if (!asked.get().isRoot() && !asked.get().isIn(own.get().value())) {
        Draft draft = describe(failure, asked.get(), own.get(), KnownNames.of(view));
        found.add(new OtherClusterDomain(draft, own.get().value()));
      }
    }
    return found;
  }

  private static Optional<Located<DomainName>> searchedDomain(View view, Sighting failure) {
    return view.at(failure.place()).settings().value().stream()
        .flatMap(settings -> settings.search().stream())
        .filter(domain -> domain.value().labels().indexOf("svc") == 0)
        // A kubelet that is not shown is only assumed to have the usual domain.
        .filter(domain -> view.at(failure.place()).resolvConf().isKnown())
        .findFirst()
        .map(domain -> new Located<>(domain.value().parent(), domain.span()));
  }

  private static Optional<DomainName> domainAfterSvc(DomainName name) {
    List<String> labels = name.labels();
    int svc = labels.indexOf("svc");
    return svc < 2
        ? Optional.empty()
        : Optional.of(DomainName.of(String.join(".", labels.subList(svc + 1, labels.size()))));
  }

  private static Draft describe(
      Sighting failure, DomainName asked, Located<DomainName> own, KnownNames known) {
    String name = failure.seen().name();
    return Diagnosis.error(
            "%s ends in %s, but this cluster's domain is %s".formatted(name, asked, own.value()))
        .at(failure.place())
        .about(name)
        .citing(known.settingOf(name))
        .citing(own.span(), "the kubelet puts the cluster's domain here")
        .explaining(failure.seen().evidence())
        .fix("end the name at .svc, which works in every cluster, or write " + own.value());
  }
}
