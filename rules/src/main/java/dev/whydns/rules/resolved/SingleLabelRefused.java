package dev.whydns.rules.resolved;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.resolved.ResolvConfMode;
import dev.whydns.resolved.RoutingDomain;
import dev.whydns.rules.edits.ResolvedEdits;
import dev.whydns.rules.resolved.ResolvedUse.Attempt;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.FilePath;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Prose;
import dev.whydns.trace.Client;
import dev.whydns.view.resolved.NameRoute;
import dev.whydns.view.resolved.Resolved;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * {@code resolved-single-label-refused}: a dotless name is needed, and no search domain applies.
 */
public final class SingleLabelRefused extends Diagnosis {
  static final Rule RULE =
      ResolvedUse.rule(
          HostTopics.SEEN_LOOKUPS, "resolved-single-label-refused", SingleLabelRefused::find);

  private static final DomainName LOCALHOST = DomainName.of("localhost");

  private final List<DomainName> names;

  private SingleLabelRefused(Draft draft, List<DomainName> names) {
    super(draft);
    this.names = names;
  }

  /** Returns the dotless names that were seen to fail. */
  public List<DomainName> names() {
    return names;
  }

  private static List<SingleLabelRefused> find(ResolvedUse use) {
    // dig never searches, so its failure says nothing where programs do.
    List<Attempt> failures =
        use.failures(any -> true)
            .filter(one -> one.routes().stream().allMatch(NameRoute::isRefusedAsDotless))
            .filter(one -> !programsSearch(use, one.sighting().place()))
            .filter(one -> !one.name().equals(LOCALHOST) && !use.here().isOwnName(one.name()))
            .toList();
    // With no file shown, a program's dotless name is more often a container's or a slip.
    boolean onlyLogged =
        use.here().resolvConf().isUnknown()
            && failures.stream()
                .allMatch(one -> one.seen().client().equals(Optional.of(Client.GO)));
    if (failures.isEmpty() || onlyLogged) {
      return List.of();
    }
    List<DomainName> names = failures.stream().map(Attempt::name).distinct().toList();
    Draft draft = describe(use, names);
    addFixes(draft, use.resolved());
    return List.of(new SingleLabelRefused(use.support(draft, failures), names));
  }

  private static boolean programsSearch(ResolvedUse use, Place place) {
    Optional<ResolverSettings> settings = use.here().view().at(place).settings().value();
    return settings.isPresent()
        ? settings.get().search().stream().anyMatch(domain -> !domain.value().isRoot())
        : hasSearchDomain(use.resolved());
  }

  private static boolean hasSearchDomain(Resolved resolved) {
    return resolved.scopes().stream()
        .anyMatch(scope -> scope.isUsable() && !scope.searchDomains().isEmpty());
  }

  private static Draft describe(ResolvedUse use, List<DomainName> names) {
    String message =
        "systemd-resolved sends no dotless name to a DNS server, and no search domain completes ";
    Draft draft = Diagnosis.warning(message + Prose.list(names)).about("single label");
    use.resolved().scopes().stream()
        .flatMap(scope -> scope.domains().stream())
        .filter(domain -> !domain.name().isRoot())
        .limit(2)
        .forEach(domain -> draft.citing(domain.span(), whyUnused(domain)));
    String note = "programs have no search domain, so the name reaches resolved as it is";
    use.here().settings().value().stream()
        .flatMap(
            read -> Stream.concat(read.searchWords().stream(), read.nameserverWords().stream()))
        .findFirst()
        .ifPresent(word -> draft.citing(word.span(), note));
    for (SeenLookup seen : use.answeredDirectly()) {
      String held = seen.domainName().absolute();
      if (names.stream().anyMatch(name -> held.startsWith(name.absolute()))) {
        draft.citing(seen.span(), "DNS holds " + seen.name());
      }
    }
    if (use.resolved().mode().isEmpty()) {
      draft.toBeConfirmedBy(Need.file(FilePath.RESOLV_CONF));
    }
    return draft;
  }

  private static String whyUnused(RoutingDomain domain) {
    return domain.isRouteOnly()
        ? "with the ~, this domain is not searched"
        : "resolv.conf does not pass this search domain on to programs";
  }

  private static void addFixes(Draft draft, Resolved resolved) {
    draft.fix(
        hasSearchDomain(resolved)
            ? "link /etc/resolv.conf to "
                + ResolvConfMode.STUB_FILE
                + ", which lists the search domains"
            : "set a search domain, without ~: Domains= in resolved.conf or on the link, or"
                + " UseDomains=yes to take it from DHCP");
    draft.fix(
        Fix.of("set ResolveUnicastSingleLabel=yes in resolved.conf (systemd 246 or later)")
            .costing("dotless names leak to the upstream servers")
            .loweringSecurity()
            .editing(ResolvedEdits.set(resolved, "ResolveUnicastSingleLabel=yes")));
  }
}
