package dev.whydns.rules.resolved;

import static java.util.stream.Collectors.toSet;

import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolved.RoutingDomain;
import dev.whydns.resolved.state.ResolvConfMode;
import dev.whydns.simulation.host.Probes;
import dev.whydns.simulation.resolved.Route;
import dev.whydns.simulation.resolved.Scope;
import dev.whydns.source.Located;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import dev.whydns.view.NameKinds;
import dev.whydns.view.View;
import dev.whydns.view.step.Arrival;
import dev.whydns.view.step.Loop;
import dev.whydns.view.step.NoListener;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The servers that systemd-resolved asks for a name, beside those that it passes over.
 *
 * @param asked the traces of the servers that it tries, each asked directly
 * @param holder a server that is known to hold the name, and is not asked
 */
record Misrouting(
    Usage usage,
    Route route,
    List<Trace> asked,
    List<Scope> passedOver,
    Optional<Located<Endpoint>> holder,
    List<Usage.Attempt> failures) {
  private static final int MOST_SERVERS = 16;

  static Misrouting of(Usage usage, Route route) {
    DomainName name = route.chosen().get(0).names().get(0);
    List<Scope> chosen = route.chosen().stream().map(Route.Choice::scope).toList();
    List<Trace> asked = new ArrayList<>();
    for (Scope scope : chosen) {
      for (Endpoint server : scope.endpoints().stream().limit(MOST_SERVERS).toList()) {
        asked.add(usage.ask(name, server));
        if (asked.get(asked.size() - 1).outcome() != Outcome.FAILED) {
          break;
        }
      }
    }
    Set<Endpoint> tried =
        asked.stream().flatMap(trace -> trace.lookup().server().stream()).collect(toSet());
    List<Scope> passedOver =
        usage.host().scopes().stream()
            .filter(
                scope ->
                    !scope.down()
                        && !tried.containsAll(scope.endpoints())
                        && !chosen.contains(scope))
            .toList();
    Stream<Located<Endpoint>> shown =
        usage
            .answeredDirectly()
            .filter(seen -> seen.domainName().equals(name))
            .map(seen -> new Located<>(seen.server().orElseThrow(), seen.span()));
    Stream<Located<Endpoint>> modelled =
        usage.host().scopes().stream()
            .flatMap(scope -> scope.servers().stream())
            .limit(MOST_SERVERS)
            .filter(server -> usage.ask(name, server.endpoint()).outcome() == Outcome.ANSWERED)
            .map(server -> new Located<>(server.endpoint(), server.span()));
    return new Misrouting(
        usage,
        route,
        asked,
        passedOver,
        Stream.concat(shown, modelled)
            .filter(server -> !tried.contains(server.value()))
            .findFirst(),
        usage.failures(other -> other.name().equals(route.name())).toList());
  }

  /** Tells whether every server that is asked is known to fail the name. */
  boolean isProven() {
    return route.chosen().stream().noneMatch(choice -> choice.scope().openEnded())
        && asked.stream().allMatch(trace -> trace.outcome().isFailure());
  }

  /** Tells whether nothing listens where the name is sent. */
  boolean isDeadEnd() {
    return isProven()
        && asked.stream()
            .allMatch(
                trace ->
                    trace.steps(NoListener.class).findAny().isPresent()
                        && trace.steps(Arrival.class).findAny().isEmpty());
  }

  /**
   * Tells whether every server is known to give no usable reply. One that is modelled has rules of
   * its own.
   */
  boolean isUnanswered() {
    return isProven()
        && asked.stream()
            .allMatch(
                trace ->
                    trace.outcome() == Outcome.FAILED
                        && trace.steps(Arrival.class).findAny().isEmpty());
  }

  /**
   * Global servers take every name, even where a route-only domain shows that they are meant for a
   * few.
   */
  boolean isLeftToNarrowServers() {
    return usage.host().linksKnown().is(true)
        && failures.stream().anyMatch(Misrouting::isOutage)
        && route.chosen().stream()
            .allMatch(
                choice ->
                    choice.scope().global()
                        && choice.domain().isEmpty()
                        && choice.scope().domains().stream().anyMatch(RoutingDomain::isRouteOnly));
  }

  boolean isFault() {
    boolean otherCause =
        asked.stream()
            .anyMatch(
                trace ->
                    trace.outcome() == Outcome.ANSWERED
                        || trace.steps(Loop.class).findAny().isPresent());
    if (asked.isEmpty()
        || otherCause
        || usage.anyWorks(other -> other.name().equals(route.name()))) {
      return false;
    }
    if (failures.isEmpty()) {
      boolean betterWay =
          holderScope().isPresent()
              || (!passedOver.isEmpty()
                  && route.name().equals(View.OUTSIDE_NAME)
                  && isUnanswered());
      return usage.host().linksKnown().is(true)
          && usage.servesPrograms()
          && !usage.host().isIn(ResolvConfMode.UPLINK)
          && (isDeadEnd() || (isProven() && betterWay));
    }
    return isUnanswered()
        || holderScope().isPresent()
        || isLeftToNarrowServers()
        || holderIsUnknownToIt()
        || (holder.isEmpty() && isSuspect());
  }

  Optional<Scope> holderScope() {
    return holder.flatMap(
        server ->
            usage.host().scopes().stream()
                .filter(scope -> scope.endpoints().contains(server.value()))
                .findFirst());
  }

  /**
   * A private server that only dig was pointed at. One in resolv.conf is a matter for the hosts
   * line.
   */
  private boolean holderIsUnknownToIt() {
    List<IpAddress> listed =
        new Probes(usage.context(), usage.place())
            .settings()
            .map(settings -> Located.values(settings.nameservers()))
            .orElse(List.of());
    boolean denied =
        failures.stream().anyMatch(attempt -> !isOutage(attempt))
            && (NameKinds.looksPrivate(route.name())
                || holder.filter(server -> server.value().address().isPrivate()).isPresent());
    return holder.filter(server -> !listed.contains(server.value().address())).isPresent()
        && (denied || (isSuspect() && !route.evidence().isEmpty()));
  }

  /**
   * With no word from the other servers, the kind of name and of failure has to point at the
   * routing.
   */
  private boolean isSuspect() {
    List<Route.Choice> chosen = route.chosen();
    boolean ownDomain =
        chosen.stream()
            .anyMatch(
                choice -> choice.domain().filter(domain -> !domain.name().isRoot()).isPresent());
    boolean catchAll =
        !ownDomain && chosen.stream().anyMatch(choice -> choice.domain().isPresent());
    List<Scope> hopeful =
        passedOver.stream()
            .filter(
                scope ->
                    scope.endpoints().stream()
                        .limit(1)
                        .noneMatch(server -> usage.ask(route.name(), server).outcome().isFailure()))
            .toList();
    boolean privateName =
        NameKinds.looksPrivate(route.name())
            && hopeful.stream()
                .flatMap(scope -> scope.endpoints().stream())
                .anyMatch(server -> server.address().isPrivate());
    return !hopeful.isEmpty()
        && !ownDomain
        && (privateName || (catchAll && failures.stream().anyMatch(Misrouting::isOutage)));
  }

  private static boolean isOutage(Usage.Attempt attempt) {
    return EnumSet.of(
            SeenLookup.Result.TIMED_OUT,
            SeenLookup.Result.TRY_AGAIN,
            SeenLookup.Result.SERVFAIL,
            SeenLookup.Result.REFUSED)
        .contains(attempt.seen().result());
  }
}
