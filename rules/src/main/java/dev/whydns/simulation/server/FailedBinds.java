package dev.whydns.simulation.server;

import dev.whydns.forwarder.Forwarder;
import dev.whydns.machine.Activity;
import dev.whydns.machine.FailedUnit;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.symptom.BindFailure;
import dev.whydns.view.PlaceView;
import dev.whydns.view.server.PortClaim;
import java.util.List;
import java.util.Optional;

/** Tells the failures to bind that still hold from those that a log keeps after they are mended. */
public final class FailedBinds {
  private FailedBinds() {}

  public static List<PortClaim> at(PlaceView here) {
    PlaceView host = here.view().at(here.namespace());
    return here.place().all(BindFailure.class).stream()
        .filter(failure -> !hasRecovered(host.place(), failure))
        .map(failure -> claim(host, failure))
        .toList();
  }

  private static PortClaim claim(PlaceView host, BindFailure failure) {
    Optional<String> program = Optional.of(failure.server());
    List<Evidence> configured =
        host.servers().stream()
            .flatMap(server -> server.binds().stream())
            .filter(own -> own.program().equals(program) && !own.running().is(true))
            .filter(own -> own.overlaps(failure.endpoint()))
            .findFirst()
            .map(PortClaim::evidence)
            .orElse(List.of());
    Fact<Boolean> running = Fact.known(false, Origin.observed());
    return new SocketClaim(
        program,
        failure.endpoint(),
        configured,
        running,
        true,
        false,
        Optional.of(failure.evidence()));
  }

  private static boolean hasRecovered(Place host, BindFailure failure) {
    String server = failure.server();
    if (host.all(FailedUnit.class).stream()
        .anyMatch(unit -> unit.program().toString().equals(server))) {
      return false;
    }
    for (PortClaim socket : SocketClaim.held(host)) {
      if (socket.program().equals(Optional.of(server))
          && socket.endpoint().equals(failure.endpoint())) {
        return true;
      }
    }
    // systemd-resolved runs on without its stub, so that it is active proves nothing.
    return Program.named(server)
        .filter(
            program -> !program.equals(Program.RESOLVED) && isActiveSince(host, program, failure))
        .isPresent();
  }

  private static boolean isActiveSince(Place host, Program program, BindFailure failure) {
    // The dnsmasq that runs may be another one, such as libvirt's.
    if (host.all(Forwarder.class).stream()
        .anyMatch(
            server ->
                server.software().program().equals(program) && server.running().isUnknown())) {
      return false;
    }
    return host.all(Observation.class).stream()
        .dropWhile(observation -> !observation.equals(failure))
        .anyMatch(
            later ->
                later instanceof Activity state
                    && state.program().equals(program)
                    && state.running());
  }
}
