package dev.whydns.rules.resolved;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.resolved.ResolvedUse.Attempt;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Printable;
import dev.whydns.text.Prose;
import dev.whydns.trace.Trace;
import dev.whydns.view.NameKinds;
import dev.whydns.view.SampleNames;
import dev.whydns.view.View;
import dev.whydns.view.resolved.DnsScope;
import dev.whydns.view.resolved.NameRoute;
import dev.whydns.view.resolved.Resolved;
import dev.whydns.view.server.Upstream;
import dev.whydns.view.step.LeavesModel;
import dev.whydns.view.step.NoListener;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** {@code resolved-domain-misrouted}: a name goes only to servers that lack it or cannot answer. */
public final class DomainMisrouted extends Diagnosis {
  static final Rule RULE =
      ResolvedUse.rule(ServerTopics.RESOLVED, "resolved-domain-misrouted", DomainMisrouted::find);

  private static final int MOST_DOMAINS = 16;

  private final DomainName name;
  private final List<Endpoint> asked;

  private DomainMisrouted(Draft draft, DomainName name, List<Endpoint> asked) {
    super(draft);
    this.name = name;
    this.asked = asked;
  }

  /** Returns a name that goes astray. */
  public DomainName name() {
    return name;
  }

  /** Returns the servers to which it goes. */
  public List<Endpoint> asked() {
    return asked;
  }

  private static List<DomainMisrouted> find(ResolvedUse use) {
    if (use.attempts().isEmpty() && !use.isForeseeable()) {
      return List.of();
    }
    // One finding for each set of scopes, however many names they draw.
    ListMultimap<List<DnsScope>, Misrouting> byScopes = LinkedListMultimap.create();
    for (NameRoute route : routesToCheck(use)) {
      if (route.scopes().isEmpty()) {
        continue;
      }
      Misrouting misrouting = Misrouting.of(use, route);
      if (misrouting.isFault()) {
        byScopes.put(route.scopes(), misrouting);
      }
    }
    List<DomainMisrouted> found = new ArrayList<>();
    Multimaps.asMap(byScopes).values().forEach(alike -> found.add(describe(alike)));
    suspect(use).ifPresent(found::add);
    return found;
  }

  private static Set<NameRoute> routesToCheck(ResolvedUse use) {
    Set<NameRoute> routes = new LinkedHashSet<>();
    for (Attempt failure : use.failures(any -> true).toList()) {
      // A complete name was not meant to be found under a search domain.
      boolean complete = NameKinds.looksComplete(failure.name());
      failure.routes().stream()
          .filter(route -> !complete || route.name().equals(failure.name()))
          .forEach(routes::add);
    }
    use.answeredDirectly().forEach(seen -> routes.add(use.route(seen.domainName())));
    routes.add(use.route(View.OUTSIDE_NAME));
    use.resolved().scopes().stream()
        .flatMap(scope -> scope.domains().stream())
        .limit(MOST_DOMAINS)
        .forEach(domain -> routes.add(use.route(SampleNames.under(domain.name()))));
    return routes;
  }

  /** Resolved's servers are not shown, and it fails a name that a private server holds. */
  private static Optional<DomainMisrouted> suspect(ResolvedUse use) {
    if (!use.scopesWithServers().isEmpty() || use.resolved().linksKnown().is(true)) {
      return Optional.empty();
    }
    for (SeenLookup held : use.answeredDirectly()) {
      DomainName name = held.domainName();
      List<Attempt> failures = use.failures(route -> route.name().equals(name)).toList();
      if (isPrivateAnswer(held) && !failures.isEmpty()) {
        Draft draft = use.support(describeSuspect(held), failures);
        return Optional.of(new DomainMisrouted(draft, name, List.of()));
      }
    }
    return Optional.empty();
  }

  private static boolean isPrivateAnswer(SeenLookup held) {
    return held.serverChosen()
        && held.server().orElseThrow().address().isPrivate()
        && held.domainName().labelCount() > 1
        && !held.domainName().isIn(NameRoute.LOCAL)
        && held.addresses().stream().allMatch(IpAddress::isPrivate);
  }

  private static Draft describeSuspect(SeenLookup held) {
    Endpoint holder = held.server().orElseThrow();
    DomainName domain = held.domainName().parent();
    String message =
        "systemd-resolved does not find %s, so it probably does not send the name to %s, which"
            + " answers for it";
    return Diagnosis.error(message.formatted(held.name(), holder))
        .about(domain)
        .citing(held.span(), holder + " holds the name")
        .toBeConfirmedBy(Resolved.STATUS)
        .fix("give a link " + holder + " as its DNS server, with the domain ~" + domain);
  }

  private static DomainMisrouted describe(List<Misrouting> alike) {
    Misrouting first = alike.get(0);
    NameRoute route = first.route();
    List<Endpoint> asked =
        first.asked().stream()
            .map(trace -> trace.lookup().server().orElseThrow())
            .distinct()
            .toList();
    String scopes = Prose.list(Lists.transform(route.scopes(), DnsScope::name));
    String names = SampleNames.describe(route.name(), "names under");
    String message = "systemd-resolved sends %s only to %s (%s)%s%s";
    Draft draft =
        Diagnosis.error(
                message.formatted(names, Prose.list(asked), scopes, fate(first), instead(first)))
            .about(scopes);
    cite(first, draft);
    if (first.holder().isEmpty() && !first.isUnanswered()) {
      List<DnsScope> better = first.betterScopes();
      (better.isEmpty() ? route.scopes() : better).forEach(scope -> askToTry(scope, route, draft));
    }
    RoutingFixes.of(first, scopes).forEach(draft::fix);
    alike.forEach(one -> one.use().support(draft, one.failures()));
    return new DomainMisrouted(draft, route.name(), asked);
  }

  private static String fate(Misrouting one) {
    if (one.isDeadEnd()) {
      return ", where nothing listens";
    }
    return one.isUnanswered() ? ", from where no answer comes" : "";
  }

  private static String instead(Misrouting one) {
    if (one.holder().isPresent()) {
      return ", and not to " + one.holder().get() + ", which answers for it";
    }
    return one.passedOver().isEmpty() ? "" : ", and not to " + Prose.list(one.passedOver());
  }

  private static void cite(Misrouting one, Draft draft) {
    Resolved resolved = one.use().resolved();
    draft.citing(one.route().evidence());
    one.betterScopes().forEach(scope -> draft.citing(scope.notDefaultBecause().stream().toList()));
    for (DnsScope scope : one.route().scopes()) {
      if (!scope.servers().isEmpty()) {
        Upstream first = resolved.upstream(scope, scope.servers().get(0));
        draft.citing(first.why()).assuming(first.assumptions());
      }
    }
    for (DnsScope scope : one.betterScopes()) {
      draft.citing(scope.servers().get(0).span(), "the name does not go here");
    }
    one.holder().ifPresent(server -> draft.citing(server.span(), server + " holds the name"));
    for (Trace trace : one.asked()) {
      trace.decisions(NoListener.class).forEach(dead -> draft.restingOn(dead.proof()));
    }
    draft.restingOn(resolved.linksKnown());
    for (Trace trace : one.asked()) {
      trace.steps(LeavesModel.class).forEach(step -> draft.citing(step.evidence()));
    }
  }

  private static void askToTry(DnsScope scope, NameRoute route, Draft draft) {
    for (Endpoint server : Iterables.limit(scope.endpoints(), 1)) {
      String name = Printable.shellWord(route.name().absolute());
      draft.toBeConfirmedBy(
          new Need("dig @" + server.address() + " -p " + server.port() + " -q " + name));
    }
  }
}
