package dev.whydns.rules.nss;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.machine.Activity;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.nss.NssSource;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.resolved.state.ResolvConfMode;
import dev.whydns.resolved.state.ResolvedStatus;
import dev.whydns.rules.edits.HostsLineEdits;
import dev.whydns.rules.edits.ResolvedEdits;
import dev.whydns.simulation.host.Probes;
import dev.whydns.simulation.resolved.ResolvedHost;
import dev.whydns.simulation.resolved.Scope;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.text.Prose;
import dev.whydns.view.View;
import dev.whydns.view.step.HostsMatch;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * {@code nss-resolve-shadows-dns}: {@code resolve} answers first, and systemd-resolved does not use
 * the servers of resolv.conf.
 */
public final class ResolveShadowsDns extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "nss-resolve-shadows-dns",
          context -> Probes.everywhere(context).flatMap(probes -> check(probes).stream()));

  private static final Set<IpAddress> STUBS =
      Set.of(IpAddress.of("127.0.0.53"), IpAddress.of("127.0.0.54"));

  private final List<IpAddress> bypassed;

  private ResolveShadowsDns(Draft draft, List<IpAddress> bypassed) {
    super(draft);
    this.bypassed = bypassed;
  }

  /**
   * Returns the servers that dig asks and programs do not. It is empty if the input does not name
   * them.
   */
  public List<IpAddress> bypassed() {
    return bypassed;
  }

  private static Optional<ResolveShadowsDns> check(Probes probes) {
    List<Located<IpAddress>> servers =
        probes.settings().map(ResolverSettings::nameservers).orElse(List.of());
    boolean throughStub =
        Stream.concat(
                servers.stream().limit(1).map(Located::value),
                probes
                    .seen()
                    .filter(seen -> !seen.serverChosen())
                    .flatMap(seen -> seen.server().stream())
                    .map(Endpoint::address))
            .anyMatch(STUBS::contains);
    if (throughStub || Activity.of(probes.place(), Program.RESOLVED).is(false)) {
      return Optional.empty();
    }
    return Shadowing.at(probes, Stream.of(View.OUTSIDE_NAME))
        .flatMap(one -> judge(one, servers).stream())
        .findFirst();
  }

  private static Optional<ResolveShadowsDns> judge(
      Shadowing one, List<Located<IpAddress>> servers) {
    Place place = one.probes().place();
    Optional<NssSource> gate = one.gate(source -> source.is("resolve"));
    boolean unseenSource = one.orderUnknown() && one.isShown() && one.isResolvedInSight();
    if ((gate.isEmpty() && !unseenSource)
        || one.trace().steps(HostsMatch.class).findAny().isPresent()) {
      return Optional.empty();
    }
    ResolvedHost resolved = ResolvedHost.at(place);
    List<Scope> scopes = resolved.scopes().stream().filter(Scope::isUsable).toList();
    List<IpAddress> used =
        scopes.stream()
            .flatMap(scope -> scope.endpoints().stream())
            .map(Endpoint::address)
            .distinct()
            .toList();
    boolean allShown =
        resolved.linksKnown().is(true)
            && resolved.isGlobalShown()
            && scopes.stream().noneMatch(Scope::openEnded);
    List<IpAddress> bypassed = Located.values(servers).stream().limit(1).toList();
    boolean shares = !Collections.disjoint(used, bypassed);
    boolean proven = allShown && !shares && !bypassed.isEmpty();
    // That resolved reads resolv.conf is only its default, which "dig works, programs fail"
    // outweighs.
    boolean seenToShare =
        shares
            && (allShown
                || place.latest(ResolvedStatus.class).isPresent()
                || resolved.isIn(ResolvConfMode.UPLINK));
    boolean fails = one.isShown() || (one.dns().isPresent() && one.trace().outcome().isFailure());
    if (seenToShare || !(proven || one.isShown())) {
      return Optional.empty();
    }
    String theirs =
        bypassed.isEmpty() ? "the servers of resolv.conf" : bypassed.get(0) + " from resolv.conf";
    String instead =
        used.isEmpty() || shares
            ? "which does not use " + theirs
            : "which asks " + Prose.list(used) + " and not " + theirs;
    Draft draft =
        Diagnosis.draft(
            fails || !one.symptoms().isEmpty() ? Severity.ERROR : Severity.WARNING,
            "programs send their lookups to systemd-resolved, "
                + instead
                + (fails
                    ? ", so dig finds " + one.name() + " and they do not"
                    : ", so they can get other answers than dig"));
    gate.ifPresentOrElse(
        source ->
            draft.citing(
                HostsLineEdits.withCriteria(source), "what systemd-resolved says is final"),
        () -> draft.toBeConfirmedBy(Need.file(FilePath.NSSWITCH_CONF)));
    servers.stream()
        .limit(1)
        .forEach(server -> draft.citing(server.span(), "only dig and its like ask this server"));
    scopes.stream()
        .flatMap(scope -> scope.servers().stream())
        .filter(server -> !shares)
        .limit(1)
        .forEach(server -> draft.citing(server.span(), "systemd-resolved asks this one"));
    if (!proven) {
      draft.toBeConfirmedBy(ResolvedHost.STATUS);
    }
    one.support(draft)
        .about("resolve")
        .fix(
            Fix.of(
                    "give systemd-resolved the server: DNS="
                        + (bypassed.isEmpty() ? "ADDRESS" : bypassed.get(0))
                        + " and Domains=~. in resolved.conf or a drop-in")
                .editing(
                    bypassed.isEmpty()
                        ? List.of()
                        : ResolvedEdits.set(place, "DNS=" + bypassed.get(0), "Domains=~.")))
        .fix(
            Fix.of("take resolve and its brackets off the hosts line, and keep dns on it")
                .costing("programs lose resolved's cache and per-link routing")
                .editing(
                    gate.map(source -> HostsLineEdits.leaveToDns(place, source))
                        .orElse(List.of())));
    return Optional.of(new ResolveShadowsDns(draft, bypassed));
  }
}
