package dev.whydns.rules.resolved;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.netconfig.LinkProfiles;
import dev.whydns.resolved.state.ResolvConfMode;
import dev.whydns.resolved.state.ResolvedStatus;
import dev.whydns.rules.edits.ResolvedEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.simulation.resolved.ResolvedHost;
import dev.whydns.simulation.resolved.Route;
import dev.whydns.simulation.resolved.Scope;
import dev.whydns.snapshot.Place;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Prose;
import dev.whydns.view.NameKinds;
import dev.whydns.view.View;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** {@code resolved-no-upstream}: no global, link or fallback server can take an ordinary name. */
public final class ResolvedNoUpstream extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "resolved-no-upstream",
          context -> Usage.all(context).flatMap(usage -> check(usage).stream()));

  private static final String GIVE_SERVER =
      "give the link a DNS server: by DHCP, in NetworkManager or netplan, or with DNS= in its"
          + " .network file";

  private final List<Endpoint> restricted;

  private ResolvedNoUpstream(Draft draft, List<Endpoint> restricted) {
    super(draft);
    this.restricted = restricted;
  }

  /** Returns the servers that it has, but only on links that are down or are no default route. */
  public List<Endpoint> restrictedServers() {
    return restricted;
  }

  private static Optional<ResolvedNoUpstream> check(Usage usage) {
    ResolvedHost host = usage.host();
    Predicate<Route> unserved = route -> route.isRefused(Route.Refusal.NO_SERVER);
    if (!unserved.test(usage.route(View.OUTSIDE_NAME))) {
      return toldByResolvectl(usage);
    }
    if (!usage.servesPrograms() || usage.anyWorks(unserved)) {
      return Optional.empty();
    }
    List<Usage.Attempt> failures =
        usage
            .failures(unserved)
            .filter(attempt -> attempt.seen().result() != SeenLookup.Result.NXDOMAIN)
            .toList();
    List<Scope> others =
        host.scopes().stream().filter(scope -> !scope.servers().isEmpty()).toList();
    boolean linksKnown = host.linksKnown().is(true);
    boolean noFallback =
        !others.isEmpty() || host.fallbackServers().filter(List::isEmpty).isPresent();
    boolean proven = linksKnown && noFallback && host.isGlobalShown();
    boolean futileLine = host.settings().assignment("DNS").isPresent();
    boolean refused =
        failures.stream().anyMatch(attempt -> attempt.seen().result() == SeenLookup.Result.REFUSED);
    if (!proven
        && (failures.isEmpty() || (!linksKnown && !noFallback && !futileLine && !refused))) {
      usage.context().unchecked(ResolvedHost.STATUS);
      return Optional.empty();
    }
    Draft draft =
        Diagnosis.error(
                others.isEmpty()
                    ? "systemd-resolved has no global, link or fallback DNS server, so it fails"
                        + " every outside name"
                    : "systemd-resolved sends ordinary names nowhere: "
                        + Prose.list(others)
                        + (others.size() == 1 ? " is" : " are")
                        + " down or not a default route")
            .about("upstream");
    others.forEach(
        scope ->
            scope
                .notDefaultBecause()
                .ifPresentOrElse(
                    why -> draft.citing(List.of(why)),
                    () ->
                        draft.citing(
                            scope.servers().get(0).span(),
                            scope.name() + " is not up, or has no address")));
    cite(host, draft);
    draft.restingOn(host.linksKnown());
    if (!proven) {
      draft.toBeConfirmedBy(ResolvedHost.STATUS);
    }
    others.stream()
        .filter(scope -> !scope.down())
        .limit(1)
        .forEach(
            scope ->
                draft.fix(
                    Fix.of(
                            "make "
                                + scope.name()
                                + " a default route: DNSDefaultRoute=yes, or the domain ~.")
                        .editing(
                            ResolvedEdits.route(
                                host.place(), scope.endpoints().get(0), DomainName.ROOT))));
    draft
        .fix(GIVE_SERVER)
        .fix(
            Fix.of("set DNS= in " + ResolvedHost.MAIN_FILE + ", and restart systemd-resolved")
                .costing("that server is asked on every network")
                .askingFor(
                    Words.SERVER, address -> ResolvedEdits.set(host.place(), "DNS=" + address)));
    return Optional.of(
        new ResolvedNoUpstream(
            usage.support(draft, failures),
            others.stream().flatMap(scope -> scope.endpoints().stream()).toList()));
  }

  /**
   * Without its status, resolvectl's "No appropriate name servers" for an ordinary name says as
   * much.
   */
  private static Optional<ResolvedNoUpstream> toldByResolvectl(Usage usage) {
    List<Usage.Attempt> refusals =
        usage.attempts().stream()
            .filter(
                attempt ->
                    attempt.seen().result() == SeenLookup.Result.REFUSED
                        && attempt.seen().program().contains("resolve")
                        && NameKinds.looksComplete(attempt.seen().domainName()))
            .toList();
    if (refusals.isEmpty() || usage.host().linksKnown().is(true)) {
      return Optional.empty();
    }
    Draft draft =
        Diagnosis.error(
                "systemd-resolved has no DNS server that takes " + refusals.get(0).seen().name())
            .about("upstream")
            .toBeConfirmedBy(ResolvedHost.STATUS)
            .fix(GIVE_SERVER);
    return Optional.of(new ResolvedNoUpstream(usage.support(draft, refusals), List.of()));
  }

  private static void cite(ResolvedHost host, Draft draft) {
    Place place = host.place();
    host.settings()
        .assignment("DNS")
        .ifPresent(line -> draft.citing(line.span(), "this gives no usable server"));
    host.settings()
        .assignment("FallbackDNS")
        .ifPresent(
            line -> draft.citing(line.span(), "this replaces the built-in fallback servers"));
    host.settings()
        .assignment("Domains")
        .filter(unused -> host.isIn(ResolvConfMode.FOREIGN))
        .ifPresent(
            line ->
                draft.citing(
                    line.span(),
                    "with this line, it no longer takes servers from /etc/resolv.conf"));
    LinkProfiles.of(place).stream()
        .filter(profile -> profile.servers().isEmpty())
        .limit(2)
        .forEach(profile -> draft.citing(profile.span(), "no DNS server is set for this link"));
    place.all(ResolvedStatus.class).stream()
        .flatMap(status -> status.scopes().stream())
        .filter(scope -> scope.servers().equals(Optional.of(List.of())))
        .limit(3)
        .forEach(scope -> draft.citing(scope.span(), "no DNS server is listed here"));
    place
        .file(ResolvConfMode.UPLINK_FILE)
        .value()
        .ifPresent(
            file ->
                draft.citing(file.whole().trim().wholeLine(), "its upstream file lists no server"));
  }
}
