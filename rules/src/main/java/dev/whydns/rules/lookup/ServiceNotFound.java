package dev.whydns.rules.lookup;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.rules.topic.ClusterTopics;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.text.Prose;
import dev.whydns.view.Sighting;
import dev.whydns.view.names.KnownNames;
import dev.whydns.view.names.NameFault;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A lookup fails for, or a manifest needs, a Service that its namespace does not have. */
public final class ServiceNotFound extends Diagnosis {
  static final Rule RULE =
      HostTopics.SEEN_LOOKUPS
          .or(ClusterTopics.NEEDED_NAMES)
          .rule("service-not-found", ServiceNotFound::find);

  private record Wanted(String service, String namespace) {}

  private ServiceNotFound(Draft draft) {
    super(draft);
  }

  private static List<ServiceNotFound> find(Context context) {
    KnownNames known = KnownNames.of(context.view());
    List<ServiceNotFound> found =
        NameFaults.describeAll(
            context,
            NameFault.Kind.NO_SERVICE,
            "create the Service, or use the name of one that exists",
            (draft, fault) -> new ServiceNotFound(draft));
    Map<List<Object>, Draft> byLookup = new LinkedHashMap<>();
    for (Sighting failure : NameFaults.otherDenials(context)) {
      Optional<Wanted> wanted = wantedBy(failure, known);
      Optional<Evidence> list = wanted.flatMap(it -> known.listWithout(it.namespace, it.service));
      if (list.isPresent() && known.nearMiss(failure.seen().domainName()).isEmpty()) {
        byLookup
            .computeIfAbsent(
                List.of(failure.place(), failure.seen().name()),
                first -> describe(failure, wanted.get(), list.get(), known))
            .explaining(failure.seen().evidence());
      }
    }
    byLookup.values().forEach(draft -> found.add(new ServiceNotFound(draft)));
    return found;
  }

  /** A bare name counts only if a Service like it exists: it may be any outside host's. */
  private static Optional<Wanted> wantedBy(Sighting failure, KnownNames known) {
    DomainName name = failure.seen().domainName();
    List<String> labels = name.labels();
    int svc = labels.indexOf("svc");
    if (svc > 1 && KnownNames.beforeSearchDomain(name, List.of()).isEmpty()) {
      return Optional.of(new Wanted(labels.get(svc - 2), labels.get(svc - 1)));
    }
    Place asker = failure.place();
    boolean bare = labels.size() == 1 && asker.kind() == Place.Kind.POD;
    return bare && !known.servicesLike(labels.get(0)).isEmpty()
        ? Optional.of(new Wanted(labels.get(0), asker.name().split("/", 2)[0]))
        : Optional.empty();
  }

  private static Draft describe(Sighting failure, Wanted wanted, Evidence list, KnownNames known) {
    List<DomainName> alike = known.servicesLike(wanted.service);
    return Diagnosis.error(
            "namespace %s has no Service %s".formatted(wanted.namespace, wanted.service))
        .at(failure.place())
        .about(failure.seen().name())
        .citing(known.settingOf(failure.seen().name()))
        .citing(List.of(failure.seen().evidence(), list))
        .fix(
            alike.isEmpty()
                ? "create the Service, or use the name of one that exists"
                : "use the name of a Service that exists: " + Prose.list(alike));
  }
}
