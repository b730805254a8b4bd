package dev.whydns.rules.resolved;

import static java.util.stream.Collectors.groupingBy;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolved.RoutingDomain;
import dev.whydns.rules.edits.ResolvedEdits;
import dev.whydns.simulation.resolved.ResolvedHost;
import dev.whydns.simulation.resolved.ResolvedLayer;
import dev.whydns.simulation.resolved.Route;
import dev.whydns.simulation.resolved.Scope;
import dev.whydns.snapshot.Need;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Printable;
import dev.whydns.text.Prose;
import dev.whydns.view.NameKinds;
import dev.whydns.view.View;
import dev.whydns.view.step.LeavesModel;
import dev.whydns.view.step.NoListener;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code resolved-domain-misrouted}: a name goes only to servers that lack it or cannot answer. */
public final class DomainMisrouted extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "resolved-domain-misrouted",
          context ->
              Usage.all(context)
                  .flatMap(usage -> Stream.concat(check(usage), suspect(usage).stream())));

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

  private static Stream<DomainMisrouted> check(Usage usage) {
    Stream<Route> failed =
        usage.attempts().stream()
            .filter(Usage.Attempt::failed)
            .flatMap(
                attempt ->
                    attempt.routes().stream()
                        .filter(
                            route ->
                                route.name().equals(attempt.seen().domainName())
                                    || !NameKinds.looksComplete(attempt.seen().domainName())));
    Stream<DomainName> foreseen =
        Stream.concat(
            usage.answeredDirectly().map(SeenLookup::domainName),
            Stream.concat(
                    Stream.of(DomainName.ROOT),
                    usage.host().scopes().stream()
                        .flatMap(scope -> scope.domains().stream())
                        .map(RoutingDomain::name)
                        .limit(16))
                .map(ResolvedLayer::nameUnder));
    // One finding for each set of scopes, however many names they draw.
    return Stream.concat(failed, foreseen.map(usage::route))
        .filter(route -> !route.chosen().isEmpty())
        .distinct()
        .map(route -> Misrouting.of(usage, route))
        .filter(Misrouting::isFault)
        .collect(
            groupingBy(
                one -> one.route().chosen().stream().map(Route.Choice::scope).toList(),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .map(
            all ->
                describe(
                    all.get(0), all.stream().flatMap(one -> one.failures().stream()).toList()));
  }

  /**
   * With its servers not shown, resolved denies a name that a private server, asked by hand, holds.
   */
  private static Optional<DomainMisrouted> suspect(Usage usage) {
    if (usage.host().scopes().stream().anyMatch(scope -> !scope.servers().isEmpty())
        || usage.host().linksKnown().is(true)) {
      return Optional.empty();
    }
    return usage
        .answeredDirectly()
        .filter(
            held ->
                held.serverChosen()
                    && held.server().orElseThrow().address().isPrivate()
                    && held.domainName().labelCount() > 1
                    && !held.domainName().isIn(Route.LOCAL)
                    && held.addresses().stream().allMatch(IpAddress::isPrivate))
        .flatMap(
            held -> {
              List<Usage.Attempt> failures =
                  usage.failures(route -> route.name().equals(held.domainName())).toList();
              Endpoint holder = held.server().orElseThrow();
              Draft draft =
                  Diagnosis.error(
                          "systemd-resolved does not find "
                              + held.name()
                              + ", so it probably does not send the name to "
                              + holder
                              + ", which answers for it")
                      .about(held.domainName().parent())
                      .citing(held.span(), holder + " holds the name")
                      .toBeConfirmedBy(ResolvedHost.STATUS)
                      .fix(
                          "give a link "
                              + holder
                              + " as its DNS server, with the domain ~"
                              + held.domainName().parent());
              return Stream.of(
                      new DomainMisrouted(
                          usage.support(draft, failures), held.domainName(), List.of()))
                  .filter(found -> !failures.isEmpty());
            })
        .findFirst();
  }

  private static DomainMisrouted describe(Misrouting one, List<Usage.Attempt> failures) {
    Route route = one.route();
    ResolvedHost host = one.usage().host();
    List<Endpoint> asked =
        one.asked().stream().flatMap(trace -> trace.lookup().server().stream()).distinct().toList();
    List<Scope> chosen = route.chosen().stream().map(Route.Choice::scope).toList();
    String scopes = Prose.list(chosen.stream().map(Scope::name).toList());
    boolean sample = route.name().equals(ResolvedLayer.nameUnder(route.name().parent()));
    String what =
        route.name().equals(View.OUTSIDE_NAME)
            ? "outside names"
            : sample ? "names under " + route.name().parent() : route.name().toString();
    String other =
        one.holder()
            .map(server -> ", and not to " + server + ", which answers for it")
            .orElse(
                one.passedOver().isEmpty() ? "" : ", and not to " + Prose.list(one.passedOver()));
    Draft draft =
        Diagnosis.error(
                "systemd-resolved sends "
                    + what
                    + " only to "
                    + Prose.list(asked)
                    + " ("
                    + scopes
                    + ")"
                    + (one.isDeadEnd()
                        ? ", where nothing listens"
                        : one.isUnanswered() ? ", from where no answer comes" : "")
                    + other)
            .about(scopes)
            .citing(route.evidence());
    List<Scope> better = one.holderScope().map(List::of).orElse(one.passedOver());
    for (Scope scope : better) {
      scope.notDefaultBecause().ifPresent(why -> draft.citing(List.of(why)));
    }
    for (Scope scope : chosen) {
      scope.servers().stream()
          .limit(1)
          .forEach(
              server ->
                  draft
                      .citing(host.upstream(scope, server).why())
                      .assuming(host.upstream(scope, server).assumptions()));
    }
    better.forEach(
        scope -> draft.citing(scope.servers().get(0).span(), "the name does not go here"));
    one.holder().ifPresent(server -> draft.citing(server.span(), server + " holds the name"));
    one.asked().stream()
        .flatMap(trace -> trace.decisions(NoListener.class))
        .forEach(dead -> draft.restingOn(dead.proof()));
    draft.restingOn(host.linksKnown());
    one.asked().stream()
        .flatMap(trace -> trace.steps(LeavesModel.class))
        .forEach(step -> draft.citing(step.evidence()));
    if (one.holder().isEmpty() && !one.isUnanswered()) {
      (better.isEmpty() ? chosen : better)
          .stream()
              .flatMap(scope -> scope.endpoints().stream().limit(1))
              .forEach(
                  server ->
                      draft.toBeConfirmedBy(
                          new Need(
                              "dig @"
                                  + server.address()
                                  + " -p "
                                  + server.port()
                                  + " -q "
                                  + Printable.shellWord(route.name().absolute()))));
    }
    addFixes(draft, one, scopes, better.stream().findFirst());
    return new DomainMisrouted(one.usage().support(draft, failures), route.name(), asked);
  }

  private static void addFixes(Draft draft, Misrouting one, String scopes, Optional<Scope> better) {
    Route route = one.route();
    Optional<RoutingDomain> drawing =
        route.chosen().stream().flatMap(choice -> choice.domain().stream()).findFirst();
    boolean outage =
        one.isUnanswered()
            || one.isLeftToNarrowServers()
            || (NameKinds.looksComplete(route.name())
                && !NameKinds.looksPrivate(route.name())
                && drawing.isPresent()
                && one.holder().filter(server -> server.value().address().isPrivate()).isEmpty());
    DomainName domain = route.name().labelCount() > 1 ? route.name().parent() : route.name();
    if (better
        .filter(scope -> route.chosen().stream().anyMatch(choice -> choice.scope().equals(scope)))
        .isPresent()) {
      draft.fix(
          "list only servers that hold the same names for "
              + scopes
              + ": resolved sticks to one, and believes its denials");
      return;
    }
    if (!outage) {
      draft.fix(
          Fix.of(
                  "route the domain to its server: add ~"
                      + domain
                      + " to the domains of "
                      + better
                          .map(Scope::name)
                          .orElse(
                              "a link that has "
                                  + one.holder().map(Object::toString).orElse("that server")
                                  + " as its DNS server"))
              .editing(
                  better
                      .map(
                          scope ->
                              ResolvedEdits.route(
                                  one.usage().place(), scope.endpoints().get(0), domain))
                      .orElse(List.of())));
    }
    drawing
        .filter(unused -> better.isPresent())
        .ifPresent(
            found ->
                draft.fix(
                    Fix.of(
                            "take "
                                + found
                                + " off "
                                + scopes
                                + ", or take down a link that is left over")
                        .costing("the other links' servers see these names")));
    if (outage) {
      draft.fix(
          one.isLeftToNarrowServers()
              ? "give a link a server for all other names"
              : "set a server that answers for " + scopes);
    }
  }
}
