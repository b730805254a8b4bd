package dev.whydns.machine;

import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The listening sockets that {@code ss} or {@code netstat} showed.
 *
 * @param covered the kinds of socket on port 53 that the command would have shown, given its flags
 *     and filters; only for these does a missing row prove that nothing listens
 */
public record SocketTable(List<Listener> listeners, Set<Coverage> covered, Span span)
    implements Observation {
  public static final Need COMMAND = new Need("ss -lntup");

  /** A transport protocol. */
  public enum Protocol {
    UDP,
    TCP
  }

  /** One protocol in one address family. */
  public record Coverage(Protocol protocol, boolean v6) {}

  /**
   * A listening socket.
   *
   * @param process the name that the kernel has for its owner, cut to 15 characters
   */
  public record Listener(Protocol protocol, Endpoint local, Optional<String> process, Span span) {
    public Optional<Program> program() {
      return process.flatMap(Program::named);
    }

    /** Whether it takes packets for an endpoint. An IPv6 wildcard usually takes IPv4 too. */
    public boolean accepts(Endpoint endpoint) {
      IpAddress bound = local.address();
      boolean wildcard = bound.isUnspecified() && (bound.isV6() || !endpoint.address().isV6());
      return local.port() == endpoint.port() && (wildcard || bound.equals(endpoint.address()));
    }
  }

  public SocketTable {
    listeners = List.copyOf(listeners);
    covered = Set.copyOf(covered);
  }

  /** Finds who takes packets for an endpoint: absent if the table proves that nobody does. */
  public static Fact<Listener> listenerAt(Place place, Protocol protocol, Endpoint endpoint) {
    Optional<SocketTable> table = place.latest(SocketTable.class);
    Optional<Listener> found =
        table.stream()
            .flatMap(shown -> shown.listeners.stream())
            .filter(listener -> listener.protocol == protocol && listener.accepts(endpoint))
            .min(Comparator.comparing(listener -> listener.local.address().isUnspecified()));
    if (found.isPresent()) {
      String note = found.get().process.orElse("a program") + " listens here";
      return Fact.known(found.get(), Origin.observed(new Evidence(found.get().span, note)));
    }
    if (table.isPresent()
        && endpoint.port() == Endpoint.DNS_PORT
        && table.get().covered.contains(new Coverage(protocol, endpoint.address().isV6()))) {
      return Fact.absent(
          Origin.observed(new Evidence(table.get().span, "nothing listens on " + endpoint)));
    }
    return Fact.unknown(COMMAND);
  }
}
