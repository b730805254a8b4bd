package dev.whydns.rules.resolved;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.resolved.ResolvConfMode;
import dev.whydns.rules.edits.ResolvedEdits;
import dev.whydns.rules.resolved.ResolvedUse.Attempt;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.view.NameKinds;
import dev.whydns.view.SampleNames;
import dev.whydns.view.resolved.DnsScope;
import dev.whydns.view.resolved.NameRoute;
import dev.whydns.view.resolved.Resolved;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * {@code resolved-local-domain-unrouted}: a DNS domain under .local is in use, and no routing
 * domain covers it.
 */
public final class LocalDomainUnrouted extends Diagnosis {
  static final Rule RULE =
      ResolvedUse.rule(
          ServerTopics.RESOLVED, "resolved-local-domain-unrouted", LocalDomainUnrouted::find);

  private static final Fix BYPASS =
      Fix.of(
              "link /etc/resolv.conf to "
                  + ResolvConfMode.UPLINK_FILE
                  + ", and keep resolve off the hosts line")
          .costing("programs lose resolved's cache and per-link routing");

  private final DomainName domain;

  private LocalDomainUnrouted(Draft draft, DomainName domain) {
    super(draft);
    this.domain = domain;
  }

  /** Returns the domain that needs a route. */
  public DomainName domain() {
    return domain;
  }

  private static List<LocalDomainUnrouted> find(ResolvedUse use) {
    List<LocalDomainUnrouted> found = new ArrayList<>();
    ListMultimap<DomainName, Evidence> inUse = domainsInUse(use);
    for (DomainName domain : inUse.keySet()) {
      Predicate<NameRoute> unrouted = route -> isUnrouted(route, domain);
      List<Attempt> failures =
          use.failures(unrouted).filter(failure -> needsRoute(use, failure)).toList();
      if ((!failures.isEmpty() || isForeseen(use, domain)) && !use.anyWorks(unrouted)) {
        Draft draft = describe(use.resolved(), domain, failures, inUse.get(domain));
        draft.fix(routing(use, domain)).fix(BYPASS);
        found.add(new LocalDomainUnrouted(use.support(draft, failures), domain));
      }
    }
    return found;
  }

  /** Returns the domains under .local that DNS is expected to hold, with the signs of that. */
  private static ListMultimap<DomainName, Evidence> domainsInUse(ResolvedUse use) {
    ListMultimap<DomainName, Evidence> signs = MultimapBuilder.treeKeys().arrayListValues().build();
    BiConsumer<DomainName, Evidence> add =
        (name, sign) -> domainOf(name).ifPresent(domain -> signs.put(domain, sign));
    for (Located<DomainName> search :
        use.here().settings().value().map(ResolverSettings::search).orElse(List.of())) {
      Evidence sign = new Evidence(search.span(), "programs search this domain");
      add.accept(SampleNames.under(search.value()), sign);
    }
    for (SeenLookup seen : use.answeredDirectly()) {
      add.accept(seen.domainName(), new Evidence(seen.span(), "DNS holds " + seen.name()));
    }
    use.failures(NameRoute::isKeptForMulticast)
        .filter(failure -> isMeantForDns(use, failure))
        .forEach(failure -> add.accept(failure.name(), failure.seen().evidence()));
    return signs;
  }

  private static Optional<DomainName> domainOf(DomainName name) {
    if (name.labelCount() < 2 || !name.isIn(NameRoute.LOCAL)) {
      return Optional.empty();
    }
    DomainName domain = name.parent();
    while (domain.labelCount() > 2) {
      domain = domain.parent();
    }
    return Optional.of(domain);
  }

  private static boolean isUnrouted(NameRoute route, DomainName domain) {
    return route.isKeptForMulticast() && domainOf(route.name()).equals(Optional.of(domain));
  }

  /** A name such as printer.local is meant for multicast DNS, unless it was put to a DNS tool. */
  private static boolean isMeantForDns(ResolvedUse use, Attempt failure) {
    SeenLookup seen = failure.seen();
    return failure.sighting().place().equals(use.here().place())
        && (failure.name().labelCount() > 2 || (seen.isDirect() && !seen.serverChosen()))
        && !isFoundByMulticast(use, failure.name());
  }

  /** A complete name would have failed under a search domain anyway. */
  private static boolean needsRoute(ResolvedUse use, Attempt failure) {
    return !NameKinds.looksComplete(failure.name())
        && !isFoundByMulticast(use, failure.name())
        && !(failure.seen().isDirect() && failure.endedIn(SeenLookup.Result.NXDOMAIN));
  }

  /** Tells whether programs resolve the name, and no DNS server is shown to hold it. */
  private static boolean isFoundByMulticast(ResolvedUse use, DomainName name) {
    List<SeenLookup> answers =
        use.here().place().all(SeenLookup.class).stream()
            .filter(seen -> !seen.isFailure() && seen.domainName().equals(name))
            .toList();
    return !answers.isEmpty() && answers.stream().noneMatch(SeenLookup::isDirect);
  }

  private static boolean isForeseen(ResolvedUse use, DomainName domain) {
    boolean partlyRouted =
        use.resolved().scopes().stream()
            .filter(DnsScope::isUsable)
            .flatMap(scope -> scope.domains().stream())
            .anyMatch(routed -> routed.name().isIn(domain));
    return !partlyRouted
        && use.isForeseeable()
        && use.route(SampleNames.under(domain)).isKeptForMulticast();
  }

  private static Draft describe(
      Resolved resolved, DomainName domain, List<Attempt> failures, List<Evidence> signs) {
    String names =
        failures.stream()
            .flatMap(failure -> failure.routes().stream())
            .filter(route -> isUnrouted(route, domain))
            .findFirst()
            .map(route -> route.name().toString())
            .orElse("names under " + domain);
    String message =
        "systemd-resolved keeps .local for multicast DNS and sends %s to no DNS server, because no"
            + " routing domain covers %s";
    Draft draft = Diagnosis.error(message.formatted(names, domain)).about(domain);
    for (DnsScope scope : resolved.scopes()) {
      String futile =
          scope.isUsable()
              ? "multicast DNS outranks this domain"
              : "this does not count, since there is no server for " + scope.name();
      scope.domains().stream()
          .filter(routed -> domain.isIn(routed.name()))
          .forEach(routed -> draft.citing(routed.span(), futile));
    }
    resolved.scopes().stream()
        .flatMap(scope -> scope.servers().stream())
        .findFirst()
        .ifPresent(
            server ->
                draft.citing(server.span(), "this server is not asked for names under .local"));
    return draft.citing(signs).restingOn(resolved.linksKnown());
  }

  /** Of several scopes, only the user knows which holds the domain. */
  private static Fix routing(ResolvedUse use, DomainName domain) {
    List<DnsScope> served = use.scopesWithServers();
    String title =
        "add the routing domain ~%s where the server that holds it is set: Domains= beside DNS=, or"
            + " the link's search domains";
    Fix fix = Fix.of(title.formatted(domain));
    return served.size() == 1
        ? fix.editing(ResolvedEdits.route(use.resolved(), served.get(0), domain))
        : fix;
  }
}
