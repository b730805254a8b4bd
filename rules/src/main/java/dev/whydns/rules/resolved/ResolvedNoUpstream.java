package dev.whydns.rules.resolved;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.rules.edits.NetworkManagerEdits;
import dev.whydns.rules.edits.ResolvedEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.rules.resolved.ResolvedUse.Attempt;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.symptom.SeenLookup.Result;
import dev.whydns.text.Prose;
import dev.whydns.view.NameKinds;
import dev.whydns.view.View;
import dev.whydns.view.programs.Servers;
import dev.whydns.view.resolved.DnsScope;
import dev.whydns.view.resolved.NameRoute;
import dev.whydns.view.resolved.Resolved;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** {@code resolved-no-upstream}: no global, link or fallback server can take an ordinary name. */
public final class ResolvedNoUpstream extends Diagnosis {
  static final Rule RULE =
      ServerTopics.RESOLVED.rule("resolved-no-upstream", ResolvedNoUpstream::find);

  private static final String GIVE_SERVER =
      "give the link a DNS server: by DHCP, in NetworkManager or netplan, or with DNS= in its"
          + " .network file";

  /** The programs that print resolved's own reason for a failure. */
  private static final Set<String> OWN_TOOLS = Set.of("resolvectl", "systemd-resolve");

  private final List<Endpoint> restricted;

  private ResolvedNoUpstream(Draft draft, List<DnsScope> restricted) {
    super(draft.about("upstream"));
    this.restricted = restricted.stream().flatMap(scope -> scope.endpoints().stream()).toList();
  }

  /** Returns the servers that it has, but only on links that are down or are no default route. */
  public List<Endpoint> restrictedServers() {
    return restricted;
  }

  private static List<ResolvedNoUpstream> find(Context context) {
    List<ResolvedNoUpstream> found = new ArrayList<>();
    for (ResolvedUse use : ResolvedUse.all(context)) {
      boolean noRoute = use.route(View.OUTSIDE_NAME).lacksServer();
      (noRoute ? weigh(context, use) : toldByResolvectl(use)).ifPresent(found::add);
    }
    return found;
  }

  private static Optional<ResolvedNoUpstream> weigh(Context context, ResolvedUse use) {
    if (!use.servesPrograms() || use.anyWorks(NameRoute::lacksServer)) {
      return Optional.empty();
    }
    Resolved resolved = use.resolved();
    List<Attempt> failures =
        use.failures(NameRoute::lacksServer).filter(one -> !one.endedIn(Result.NXDOMAIN)).toList();
    List<DnsScope> restricted = use.scopesWithServers();
    boolean linksKnown = resolved.linksKnown().is(true);
    boolean noFallback =
        !restricted.isEmpty() || resolved.fallbackServers().filter(List::isEmpty).isPresent();
    boolean proven = linksKnown && noFallback && resolved.isGlobalShown();
    boolean hinted =
        linksKnown
            || noFallback
            || resolved.settings().assignment("DNS").isPresent()
            || failures.stream().anyMatch(failure -> failure.endedIn(Result.REFUSED));
    if (!proven && (failures.isEmpty() || !hinted)) {
      context.unchecked(Resolved.STATUS);
      return Optional.empty();
    }
    Draft draft = describe(restricted);
    Servers.of(context.view())
        .ignoredLease(use.here().place())
        .ifPresent(connection -> NetworkManagerEdits.takeLease(draft, connection));
    draft.citing(resolved.emptyServerLists()).restingOn(resolved.linksKnown());
    if (!proven) {
      draft.toBeConfirmedBy(Resolved.STATUS);
    }
    addFixes(draft, resolved, restricted);
    return Optional.of(new ResolvedNoUpstream(use.support(draft, failures), restricted));
  }

  /** "No appropriate name servers" for an ordinary name stands in for the status. */
  private static Optional<ResolvedNoUpstream> toldByResolvectl(ResolvedUse use) {
    List<Attempt> refusals =
        use.attempts().stream()
            .filter(one -> one.endedIn(Result.REFUSED) && OWN_TOOLS.contains(one.seen().program()))
            .filter(one -> NameKinds.looksComplete(one.name()))
            .toList();
    if (refusals.isEmpty() || use.resolved().linksKnown().is(true)) {
      return Optional.empty();
    }
    Draft draft =
        Diagnosis.error(
                "systemd-resolved has no DNS server that takes " + refusals.get(0).seen().name())
            .toBeConfirmedBy(Resolved.STATUS)
            .fix(GIVE_SERVER);
    return Optional.of(new ResolvedNoUpstream(use.support(draft, refusals), List.of()));
  }

  private static Draft describe(List<DnsScope> restricted) {
    if (restricted.isEmpty()) {
      return Diagnosis.error(
          "systemd-resolved has no global, link or fallback DNS server, so it fails every outside"
              + " name");
    }
    String message =
        "systemd-resolved sends ordinary names nowhere: %s %s down or not a default route";
    Draft draft =
        Diagnosis.error(
            message.formatted(Prose.list(restricted), restricted.size() == 1 ? "is" : "are"));
    for (DnsScope scope : restricted) {
      Span server = scope.servers().get(0).span();
      Evidence down = new Evidence(server, scope.name() + " is not up, or has no address");
      draft.citing(List.of(scope.notDefaultBecause().orElse(down)));
    }
    return draft;
  }

  private static Fix makeDefault(Resolved resolved, DnsScope link) {
    List<Edit> edits = ResolvedEdits.route(resolved, link, DomainName.ROOT);
    String title = "make " + link.name() + " a default route";
    return ResolvedEdits.device(link)
        .filter(unused -> edits.isEmpty())
        .map(
            device ->
                Fix.of(title + ": resolvectl default-route " + device + " yes")
                    .costing(
                        "it lasts until the link is set up again; the domain ~. in its profile"
                            + " stays"))
        .orElse(Fix.of(title + ": DNSDefaultRoute=yes, or the domain ~.").editing(edits));
  }

  private static void addFixes(Draft draft, Resolved resolved, List<DnsScope> restricted) {
    Optional<DnsScope> up = restricted.stream().filter(scope -> !scope.isDown()).findFirst();
    up.map(link -> makeDefault(resolved, link)).ifPresent(draft::fix);
    draft.fix(GIVE_SERVER);
    draft.fix(
        Fix.of("set DNS= in " + Resolved.MAIN_FILE + ", and restart systemd-resolved")
            .costing("that server is asked on every network")
            .askingFor(Words.SERVER, address -> ResolvedEdits.set(resolved, "DNS=" + address)));
  }
}
