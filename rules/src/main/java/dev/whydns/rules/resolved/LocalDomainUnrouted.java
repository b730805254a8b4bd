package dev.whydns.rules.resolved;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.resolved.state.ResolvConfMode;
import dev.whydns.rules.edits.ResolvedEdits;
import dev.whydns.simulation.host.Probes;
import dev.whydns.simulation.resolved.ResolvedHost;
import dev.whydns.simulation.resolved.ResolvedLayer;
import dev.whydns.simulation.resolved.Route;
import dev.whydns.simulation.resolved.Scope;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.view.NameKinds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * {@code resolved-local-domain-unrouted}: a DNS domain under .local is in use, and no routing
 * domain covers it.
 */
public final class LocalDomainUnrouted extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "resolved-local-domain-unrouted",
          context -> Usage.all(context).flatMap(LocalDomainUnrouted::check));

  private final DomainName domain;

  private LocalDomainUnrouted(Draft draft, DomainName domain) {
    super(draft);
    this.domain = domain;
  }

  /** Returns the domain that needs a route. */
  public DomainName domain() {
    return domain;
  }

  private static Stream<LocalDomainUnrouted> check(Usage usage) {
    Map<DomainName, List<Evidence>> inUse = new TreeMap<>();
    BiConsumer<DomainName, Evidence> sign =
        (name, line) -> {
          if (name.labelCount() > 1 && name.isIn(Route.LOCAL)) {
            inUse.computeIfAbsent(domainOf(name), unused -> new ArrayList<>()).add(line);
          }
        };
    new Probes(usage.context(), usage.place())
        .settings().stream()
            .flatMap(settings -> settings.search().stream())
            .forEach(
                search ->
                    sign.accept(
                        ResolvedLayer.nameUnder(search.value()),
                        new Evidence(search.span(), "programs search this domain")));
    usage
        .answeredDirectly()
        .forEach(
            seen ->
                sign.accept(
                    seen.domainName(), new Evidence(seen.span(), "DNS holds " + seen.name())));
    // A name such as printer.local is more likely meant for multicast DNS, unless it was put to a
    // DNS tool.
    usage
        .failures(LocalDomainUnrouted::isUnrouted)
        .filter(attempt -> attempt.sighting().place().equals(usage.place()))
        .map(Usage.Attempt::seen)
        .filter(
            seen -> seen.domainName().labelCount() > 2 || (seen.isDirect() && !seen.serverChosen()))
        .filter(seen -> !isFoundByMulticast(usage.place(), seen.domainName()))
        .forEach(seen -> sign.accept(seen.domainName(), seen.evidence()));
    return inUse.entrySet().stream()
        .flatMap(entry -> judge(usage, entry.getKey(), entry.getValue()).stream());
  }

  private static DomainName domainOf(DomainName name) {
    return name.labelCount() == 2
        ? Route.LOCAL
        : DomainName.of(name.labels().get(name.labelCount() - 2)).under(Route.LOCAL);
  }

  /** Programs resolve the name, and no DNS server is shown to hold it. */
  private static boolean isFoundByMulticast(Place place, DomainName name) {
    List<SeenLookup> answers =
        place.all(SeenLookup.class).stream()
            .filter(seen -> !seen.isFailure() && seen.domainName().equals(name))
            .toList();
    return !answers.isEmpty() && answers.stream().noneMatch(SeenLookup::isDirect);
  }

  private static boolean isUnrouted(Route route) {
    return route.isRefused(Route.Refusal.DOT_LOCAL);
  }

  private static Optional<LocalDomainUnrouted> judge(
      Usage usage, DomainName domain, List<Evidence> signs) {
    ResolvedHost host = usage.host();
    Predicate<Route> affected = route -> isUnrouted(route) && domainOf(route.name()).equals(domain);
    // For a complete name, a search domain is a detour that would have failed anyway.
    List<Usage.Attempt> failures =
        usage
            .failures(affected)
            .filter(attempt -> !NameKinds.looksComplete(attempt.seen().domainName()))
            .filter(attempt -> !isFoundByMulticast(usage.place(), attempt.seen().domainName()))
            .filter(
                attempt ->
                    attempt.seen().result() != SeenLookup.Result.NXDOMAIN
                        || !attempt.seen().isDirect())
            .toList();
    boolean covered =
        host.scopes().stream()
            .filter(Scope::isUsable)
            .flatMap(scope -> scope.domains().stream())
            .anyMatch(routed -> routed.name().isIn(domain));
    boolean foreseen =
        !covered
            && host.linksKnown().is(true)
            && usage.servesPrograms()
            && !host.isIn(ResolvConfMode.UPLINK)
            && isUnrouted(usage.route(ResolvedLayer.nameUnder(domain)));
    if ((failures.isEmpty() && !foreseen) || usage.anyWorks(affected)) {
      return Optional.empty();
    }
    String what =
        failures.stream()
            .flatMap(attempt -> attempt.routes().stream())
            .filter(affected)
            .findFirst()
            .map(route -> route.name().toString())
            .orElse("names under " + domain);
    Draft draft =
        Diagnosis.error(
                "systemd-resolved keeps .local for multicast DNS and sends "
                    + what
                    + " to no DNS server, because no routing domain covers "
                    + domain)
            .about(domain);
    for (Scope scope : host.scopes()) {
      scope.domains().stream()
          .filter(routed -> domain.isIn(routed.name()))
          .forEach(
              routed ->
                  draft.citing(
                      routed.span(),
                      scope.isUsable()
                          ? "multicast DNS outranks this domain"
                          : "this does not count, since there is no server for " + scope.name()));
    }
    host.scopes().stream()
        .flatMap(scope -> scope.servers().stream())
        .limit(1)
        .forEach(
            server ->
                draft.citing(server.span(), "this server is not asked for names under .local"));
    draft
        .citing(signs)
        .restingOn(host.linksKnown())
        .fix(
            Fix.of(
                    "add the routing domain ~"
                        + domain
                        + " where the server that holds it is set: Domains= beside DNS=, or the"
                        + " link's search domains")
                .editing(routeToOnlyScope(host, domain)))
        .fix(
            Fix.of(
                    "link /etc/resolv.conf to "
                        + ResolvConfMode.UPLINK_FILE
                        + ", and keep resolve off the hosts line")
                .costing("programs lose resolved's cache and per-link routing"));
    return Optional.of(new LocalDomainUnrouted(usage.support(draft, failures), domain));
  }

  /** Of several scopes, only the user knows which holds the domain. */
  private static List<Edit> routeToOnlyScope(ResolvedHost host, DomainName domain) {
    List<Scope> served =
        host.scopes().stream().filter(scope -> !scope.servers().isEmpty()).toList();
    return served.size() == 1
        ? ResolvedEdits.route(host.place(), served.get(0).endpoints().get(0), domain)
        : List.of();
  }
}
