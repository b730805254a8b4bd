package dev.whydns.simulation.server;

import dev.whydns.machine.FailedUnit;
import dev.whydns.machine.SocketTable;
import dev.whydns.net.Endpoint;
import dev.whydns.resolved.StubListener;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.view.server.PortClaim;
import java.util.List;
import java.util.Optional;

/** A socket that is configured, seen, or logged to have failed. */
public record SocketClaim(
    Optional<String> program,
    Endpoint endpoint,
    List<Evidence> evidence,
    Fact<Boolean> running,
    boolean isPending,
    boolean mayBeHeld,
    Optional<Evidence> failure)
    implements PortClaim {
  /**
   * A configured program, from which its claims follow.
   *
   * @param meantToStart whether its configuration is meant to be in use, and may not have started
   */
  public record Claimant(
      Place place, Program program, Fact<Boolean> running, boolean meantToStart) {
    public SocketClaim claim(Endpoint endpoint, List<Evidence> evidence) {
      Optional<Evidence> failure =
          place.all(FailedUnit.class).stream()
              .filter(unit -> unit.program().equals(program))
              .findFirst()
              .map(unit -> new Evidence(unit.span(), program + " has failed"));
      boolean closed = SocketTable.listenerAt(place, SocketTable.Protocol.TCP, endpoint).isAbsent();
      // The port is no reason for systemd-resolved to fail: it runs on without its stub.
      boolean failedOnPort = failure.isPresent() && !program.equals(Program.RESOLVED);
      return new SocketClaim(
          Optional.of(program.toString()),
          endpoint,
          evidence,
          running,
          meantToStart || failedOnPort,
          !running.is(false) && !closed,
          failure);
    }
  }

  /** Returns this as the claim of a program that may not share the machine's ports at all. */
  public SocketClaim inDoubt() {
    return new SocketClaim(program, endpoint, evidence, running, false, false, failure);
  }

  /** Returns the sockets that the input shows. */
  public static List<PortClaim> held(Place place) {
    return place.latest(SocketTable.class).stream()
        .flatMap(table -> table.listeners().stream())
        .map(SocketClaim::of)
        .toList();
  }

  private static PortClaim of(SocketTable.Listener socket) {
    Optional<String> owner =
        socket
            .program()
            .filter(program -> !program.equals(Program.OTHER_DNS_SERVER))
            .map(Program::toString)
            .or(socket::process);
    if (owner.isEmpty() && socket.local().equals(StubListener.STUB)) {
      owner = Optional.of(Program.RESOLVED.toString());
    }
    Evidence line =
        new Evidence(socket.span(), owner.orElse("another program") + " holds this address");
    Fact<Boolean> running = Fact.known(true, Origin.observed());
    return new SocketClaim(
        owner, socket.local(), List.of(line), running, false, true, Optional.empty());
  }
}
