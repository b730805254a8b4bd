package dev.whydns.view.server;

import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Fact;
import dev.whydns.source.Evidence;
import java.util.List;
import java.util.Optional;

/** A server's wish for an address, or its hold on it. */
public interface PortClaim {
  /** Returns the name of the program, as its process or unit has it; empty if that is not shown. */
  Optional<String> program();

  /** Returns the address and port. The unspecified address stands for all. */
  Endpoint endpoint();

  /** Returns the lines that show the claim. */
  List<Evidence> evidence();

  /** Tells whether the program runs, as far as the input says. */
  Fact<Boolean> running();

  /** Tells whether the program is meant to open this socket, and may not have succeeded. */
  boolean isPending();

  /** Tells whether the input gives reason to think that the socket is open. */
  boolean mayBeHeld();

  /** Returns the line that shows the program's unit to have failed. */
  Optional<Evidence> failure();

  /** Tells whether this shuts out another socket. A wildcard takes its port on every address. */
  default boolean overlaps(Endpoint other) {
    IpAddress own = endpoint().address();
    return endpoint().port() == other.port()
        && (own.equals(other.address()) || own.isUnspecified() || other.address().isUnspecified());
  }
}
