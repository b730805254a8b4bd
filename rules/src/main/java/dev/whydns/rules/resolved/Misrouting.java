package dev.whydns.rules.resolved;

import com.google.common.collect.Iterables;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.resolved.RoutingDomain;
import dev.whydns.rules.resolved.ResolvedUse.Attempt;
import dev.whydns.source.Located;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Decision;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import dev.whydns.view.NameKinds;
import dev.whydns.view.View;
import dev.whydns.view.resolved.DnsScope;
import dev.whydns.view.resolved.NameRoute;
import dev.whydns.view.step.Arrival;
import dev.whydns.view.step.Loop;
import dev.whydns.view.step.NoListener;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The servers that systemd-resolved asks for a name, beside those that it passes over.
 *
 * @param asked the traces of the servers that it tries, each asked directly
 * @param holder a server that is known to hold the name, and is not asked
 */
record Misrouting(
    ResolvedUse use,
    NameRoute route,
    List<Trace> asked,
    List<DnsScope> passedOver,
    Optional<Located<Endpoint>> holder,
    List<Attempt> failures) {
  private static final int MOST_SERVERS = 16;

  static Misrouting of(ResolvedUse use, NameRoute route) {
    DomainName name = route.sentNames().get(0);
    List<Trace> asked = new ArrayList<>();
    Set<Endpoint> tried = new HashSet<>();
    for (DnsScope scope : route.scopes()) {
      for (Endpoint server : Iterables.limit(scope.endpoints(), MOST_SERVERS)) {
        Trace trace = use.here().ask(name, server);
        asked.add(trace);
        tried.add(server);
        if (trace.outcome() != Outcome.FAILED) {
          break;
        }
      }
    }
    List<DnsScope> passedOver =
        use.resolved().scopes().stream()
            .filter(scope -> !scope.isDown() && !route.scopes().contains(scope))
            .filter(scope -> !tried.containsAll(scope.endpoints()))
            .toList();
    List<Attempt> failures = use.failures(other -> other.name().equals(route.name())).toList();
    return new Misrouting(use, route, asked, passedOver, holderOf(name, use, tried), failures);
  }

  private static Optional<Located<Endpoint>> holderOf(
      DomainName name, ResolvedUse use, Set<Endpoint> tried) {
    for (SeenLookup seen : use.answeredDirectly()) {
      Endpoint server = seen.server().orElseThrow();
      if (seen.domainName().equals(name) && !tried.contains(server)) {
        return Optional.of(new Located<>(server, seen.span()));
      }
    }
    return use.resolved().scopes().stream()
        .flatMap(scope -> scope.servers().stream())
        .limit(MOST_SERVERS)
        .filter(server -> !tried.contains(server.endpoint()))
        .filter(server -> use.here().ask(name, server.endpoint()).outcome() == Outcome.ANSWERED)
        .findFirst()
        .map(server -> new Located<>(server.endpoint(), server.span()));
  }

  boolean isFault() {
    if (asked.isEmpty()
        || asked.stream().anyMatch(trace -> trace.outcome() == Outcome.ANSWERED)
        || anyStep(Loop.class)
        || use.anyWorks(other -> other.name().equals(route.name()))) {
      return false;
    }
    if (failures.isEmpty()) {
      return use.isForeseeable() && (isDeadEnd() || (isProven() && hasBetterWay()));
    }
    return isUnanswered()
        || holderScope().isPresent()
        || isLeftToNarrowServers()
        || (holder.isPresent() ? lacksHolder() : isSuspect());
  }

  /** Tells whether nothing listens where the name is sent. */
  boolean isDeadEnd() {
    return isProven()
        && !anyStep(Arrival.class)
        && asked.stream().allMatch(trace -> trace.steps(NoListener.class).findAny().isPresent());
  }

  /** Tells whether no server gives a usable reply. A modelled server has rules of its own. */
  boolean isUnanswered() {
    return isProven()
        && !anyStep(Arrival.class)
        && asked.stream().allMatch(trace -> trace.outcome() == Outcome.FAILED);
  }

  /** Global servers get every name, even if a route-only domain shows them to be meant for few. */
  boolean isLeftToNarrowServers() {
    return use.resolved().linksKnown().is(true)
        && failures.stream().anyMatch(Misrouting::isOutage)
        && route.domains().isEmpty()
        && route.scopes().stream().allMatch(DnsScope::isGlobal)
        && route.scopes().get(0).domains().stream().anyMatch(RoutingDomain::isRouteOnly);
  }

  boolean hasPrivateHolder() {
    return holder.filter(server -> server.value().address().isPrivate()).isPresent();
  }

  /** Returns the scopes to which the name should rather go. */
  List<DnsScope> betterScopes() {
    return holderScope().map(List::of).orElse(passedOver);
  }

  private Optional<DnsScope> holderScope() {
    return use.resolved().scopes().stream()
        .filter(scope -> holder.isPresent() && scope.endpoints().contains(holder.get().value()))
        .findFirst();
  }

  /** Tells whether every server that is asked is known to fail the name. */
  private boolean isProven() {
    return route.scopes().stream().noneMatch(DnsScope::isOpenEnded)
        && asked.stream().allMatch(trace -> trace.outcome().isFailure());
  }

  private boolean hasBetterWay() {
    return holderScope().isPresent()
        || (!passedOver.isEmpty() && route.name().equals(View.OUTSIDE_NAME) && isUnanswered());
  }

  /** Tells whether resolved needs a server that only dig was pointed at. */
  private boolean lacksHolder() {
    // A server that resolv.conf lists is a matter for the rules about nsswitch.conf.
    Optional<ResolverSettings> settings = use.here().settings().value();
    IpAddress address = holder.orElseThrow().value().address();
    if (settings.isPresent() && Located.values(settings.get().nameservers()).contains(address)) {
      return false;
    }
    boolean denied = !failures.stream().allMatch(Misrouting::isOutage);
    return (denied && (NameKinds.looksPrivate(route.name()) || hasPrivateHolder()))
        || (isSuspect() && !route.domains().isEmpty());
  }

  /** Tells whether the kind of name or of failure points at the routing, short of proof. */
  private boolean isSuspect() {
    List<DnsScope> hopeful = passedOver.stream().filter(this::mayAnswer).toList();
    if (hopeful.isEmpty() || !route.domains().stream().allMatch(own -> own.name().isRoot())) {
      return false;
    }
    boolean privateServer =
        hopeful.stream()
            .flatMap(scope -> scope.endpoints().stream())
            .anyMatch(server -> server.address().isPrivate());
    boolean catchAll = !route.domains().isEmpty();
    return (privateServer && NameKinds.looksPrivate(route.name()))
        || (catchAll && failures.stream().anyMatch(Misrouting::isOutage));
  }

  private boolean mayAnswer(DnsScope scope) {
    return !use.here().ask(route.name(), scope.endpoints().get(0)).outcome().isFailure();
  }

  private boolean anyStep(Class<? extends Decision> type) {
    return asked.stream().flatMap(trace -> trace.steps(type)).findAny().isPresent();
  }

  private static boolean isOutage(Attempt attempt) {
    return switch (attempt.seen().result()) {
      case TIMED_OUT, TRY_AGAIN, SERVFAIL, REFUSED -> true;
      default -> false;
    };
  }
}
