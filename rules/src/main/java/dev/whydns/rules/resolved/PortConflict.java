package dev.whydns.rules.resolved;

import static java.util.stream.Collectors.toSet;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.dnsmasq.DnsmasqInstances;
import dev.whydns.machine.Activity;
import dev.whydns.machine.FailedUnit;
import dev.whydns.machine.SocketTable;
import dev.whydns.net.Endpoint;
import dev.whydns.resolved.state.ResolvConfMode;
import dev.whydns.rules.edits.ResolvedEdits;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.dnsmasq.DnsmasqSockets;
import dev.whydns.simulation.resolved.ResolvedHost;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.Severity;
import dev.whydns.symptom.BindFailure;
import dev.whydns.view.step.NoListener;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** {@code port-53-conflict}: two servers need the same address and port. */
public final class PortConflict extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "port-53-conflict", context -> context.places().flatMap(place -> check(context, place)));

  private final String loser;
  private final Endpoint wanted;

  private PortConflict(Draft draft, String loser, Endpoint wanted) {
    super(draft);
    this.loser = loser;
    this.wanted = wanted;
  }

  /** Returns the name of the server that does not get the address. */
  public String loser() {
    return loser;
  }

  /** Returns what it asks for, where 0.0.0.0 stands for every address. */
  public Endpoint wanted() {
    return wanted;
  }

  private static Stream<PortConflict> check(Context context, Place place) {
    Place host = Network.namespaceOf(place);
    if (place.all(BindFailure.class).isEmpty() && !host.equals(place)) {
      return Stream.empty();
    }
    List<PortClaim> held = PortClaim.held(host).toList();
    // Each zone of a Corefile claims its port anew.
    Set<List<Object>> claimed = new HashSet<>();
    List<PortClaim> configured =
        PortClaim.configured(host)
            .filter(
                claim ->
                    claimed.add(List.of(claim.server(), claim.endpoint(), claim.running().value())))
            .toList();
    Map<String, PortConflict> found = new LinkedHashMap<>();
    for (BindFailure failure : place.all(BindFailure.class)) {
      logged(context, host, failure, held, configured)
          .ifPresent(conflict -> found.put(failure.server(), conflict));
    }
    for (PortClaim claim : found.isEmpty() ? configured : List.<PortClaim>of()) {
      foreseen(context, host, claim, held, configured)
          .ifPresent(conflict -> found.putIfAbsent(claim.server(), conflict));
    }
    return found.values().stream();
  }

  private static Optional<PortConflict> logged(
      Context context,
      Place place,
      BindFailure failure,
      List<PortClaim> held,
      List<PortClaim> configured) {
    Optional<PortClaim> own =
        configured.stream()
            .filter(
                claim ->
                    claim.server().equals(failure.server())
                        && !claim.running().is(true)
                        && claim.overlaps(failure.endpoint()))
            .findFirst();
    boolean recovered =
        held.stream()
                .anyMatch(
                    claim ->
                        claim.server().equals(failure.server())
                            && claim.endpoint().equals(failure.endpoint()))
            || (!failure.server().equals(PortClaim.RESOLVED)
                && Program.named(failure.server())
                    .filter(program -> isActiveSince(place, program, failure))
                    .isPresent());
    boolean stillDown =
        place.all(FailedUnit.class).stream()
            .anyMatch(unit -> unit.program().toString().equals(failure.server()));
    if (recovered && !stillDown) {
      return Optional.empty();
    }
    Optional<PortClaim> holder =
        held.stream()
            .filter(claim -> claim.overlaps(failure.endpoint()))
            .min(Comparator.comparing(claim -> claim.server().equals(failure.server())))
            .or(
                () ->
                    configured.stream()
                        .filter(
                            claim ->
                                !claim.server().equals(failure.server())
                                    && claim.overlaps(failure.endpoint())
                                    && isShown(place, claim))
                        .findFirst());
    PortClaim loser =
        new PortClaim(
            failure.server(),
            failure.endpoint(),
            own.map(PortClaim::evidence).orElse(List.of()),
            Fact.known(false, Origin.observed()));
    return Optional.of(
        new PortConflict(
            draft(context, place, Severity.ERROR, loser, holder).explaining(failure.evidence()),
            loser.server(),
            loser.endpoint()));
  }

  /** A log also holds failures that have since been mended. */
  private static boolean isActiveSince(Place place, Program program, BindFailure failure) {
    return place.all(Observation.class).stream()
        .dropWhile(observation -> !observation.equals(failure))
        .anyMatch(
            later ->
                later instanceof Activity activity
                    && activity.program() == program
                    && activity.running()
                    && DnsmasqInstances.of(place).stream()
                        .noneMatch(instance -> instance.running().isUnknown()));
  }

  /** Every node may run systemd-resolved, so it counts only where something points to it. */
  private static boolean isShown(Place place, PortClaim claim) {
    if (!claim.running().isUnknown() || !claim.server().equals(PortClaim.RESOLVED)) {
      return !claim.running().is(false);
    }
    ResolvedHost host = ResolvedHost.at(place);
    return host.isIn(ResolvConfMode.STUB)
        || host.isIn(ResolvConfMode.STATIC)
        || !host.settings().files().isEmpty();
  }

  private static Optional<PortConflict> foreseen(
      Context context,
      Place place,
      PortClaim claim,
      List<PortClaim> held,
      List<PortClaim> configured) {
    Optional<FailedUnit> failed =
        place.all(FailedUnit.class).stream()
            .filter(unit -> unit.program().toString().equals(claim.server()))
            .findFirst();
    boolean resolved = claim.server().equals(PortClaim.RESOLVED);
    boolean meantToRun =
        resolved
            ? claim.running().is(true) && !place.file(ResolvedHost.MAIN_FILE).isUnknown()
            : failed.isPresent()
                || (claim.running().isUnknown()
                    && (!claim.server().equals(PortClaim.DNSMASQ)
                        || DnsmasqInstances.of(place).stream()
                            .anyMatch(
                                instance ->
                                    instance.running().isUnknown()
                                        && instance.unseen().isEmpty()
                                        && new DnsmasqSockets(place, instance).isConfigured())));
    boolean holdsIt =
        held.stream()
            .anyMatch(
                socket ->
                    socket.server().equals(claim.server()) && socket.overlaps(claim.endpoint()));
    if (!meantToRun || (holdsIt && failed.isEmpty())) {
      return Optional.empty();
    }
    // A socket whose owner is not shown may be the configured server's own.
    Optional<PortClaim> socket =
        held.stream()
            .filter(
                other ->
                    other.overlaps(claim.endpoint())
                        && (failed.isPresent() || !other.server().equals(PortClaim.UNNAMED)))
            .findFirst();
    Optional<PortClaim> holder =
        socket.or(
            () ->
                configured.stream()
                    .filter(
                        other ->
                            !resolved
                                && !other.server().equals(claim.server())
                                && other.overlaps(claim.endpoint())
                                && !other.running().is(false)
                                && isShown(place, other))
                    .filter(
                        other ->
                            !SocketTable.listenerAt(
                                        place, SocketTable.Protocol.TCP, other.endpoint())
                                    .isAbsent()
                                && (other.running().is(true)
                                    || other.server().equals(PortClaim.RESOLVED)))
                    .findFirst());
    return holder.map(
        other -> {
          // Without its stub, systemd-resolved still runs, and the other server takes the stub's
          // queries.
          Draft draft =
              draft(context, place, resolved ? Severity.WARNING : Severity.ERROR, claim, holder);
          failed.ifPresent(
              unit -> draft.explaining(new Evidence(unit.span(), claim.server() + " has failed")));
          claim.running().need().ifPresent(draft::toBeConfirmedBy);
          if (resolved) {
            draft.assuming(Assumption.DEFAULT_RESOLVED_CONF);
          }
          return new PortConflict(draft, claim.server(), claim.endpoint());
        });
  }

  private static Draft draft(
      Context context,
      Place place,
      Severity severity,
      PortClaim loser,
      Optional<PortClaim> holder) {
    Endpoint wanted = loser.endpoint();
    String where =
        "port "
            + wanted.port()
            + " of "
            + (wanted.address().isUnspecified() ? "every address" : wanted.address());
    String who =
        holder
            .map(
                other ->
                    (other.server().equals(loser.server()) ? "another " : "")
                        + other.server()
                        + " holds "
                        + (other.endpoint().address().isUnspecified()
                            ? "the port on every address"
                            : other.endpoint().address()))
            .orElse("another program holds it");
    Draft draft =
        Diagnosis.draft(
                severity, loser.server() + " cannot listen on " + where + ", because " + who)
            .at(place)
            .about(loser.server())
            .citing(loser.evidence());
    holder.ifPresentOrElse(
        other -> draft.citing(other.evidence()).restingOn(other.running()),
        () -> draft.toBeConfirmedBy(SocketTable.COMMAND));
    context.view().sightings().stream()
        .filter(sighting -> sighting.seen().isFailure() && severity == Severity.ERROR)
        .filter(
            sighting ->
                sighting
                    .trace()
                    .decisions(NoListener.class)
                    .anyMatch(dead -> loser.overlaps(dead.server().endpoint())))
        .forEach(sighting -> draft.explaining(sighting.seen().evidence()));
    Set<String> parties =
        Stream.concat(Stream.of(loser), holder.stream()).map(PortClaim::server).collect(toSet());
    Stream.concat(Stream.of(loser), holder.stream())
        .filter(claim -> claim.endpoint().address().isUnspecified())
        .limit(1)
        .forEach(
            claim ->
                draft.fix(
                    claim.server().equals(PortClaim.DNSMASQ)
                        ? BindFixes.ofDnsmasq(place)
                        : claim.server().equals(PortClaim.COREDNS)
                            ? BindFixes.ofCoreDns(place)
                            : Fix.of(
                                "bind "
                                    + claim.server()
                                    + " to the one address that it is to serve")));
    return draft.fix(
        parties.contains(PortClaim.RESOLVED)
            ? Fix.of("set DNSStubListener=no in resolved.conf, and restart both")
                .costing("/etc/resolv.conf must then name another server than 127.0.0.53")
                .editing(ResolvedEdits.set(place, "DNSStubListener=no"))
            : Fix.of("stop the server that is not needed, or move one to another address")
                .costing("its clients must be pointed elsewhere"));
  }
}
