package dev.whydns.simulation;

import dev.whydns.net.Endpoint;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.trace.Lookup;
import dev.whydns.view.server.Server;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One family of programs on a lookup's way. Each implements only what bears on it. */
public interface Layer {
  /**
   * Returns this layer's server that listens at an endpoint of a place. The fact's evidence and
   * assumptions say why it does. An unknown fact means that it may, and an absent one that it would
   * if it ran.
   */
  default Optional<Fact<DnsServer>> listener(Snapshot snapshot, Place place, Endpoint local) {
    return Optional.empty();
  }

  /** Returns the servers of this layer that are configured at a place, running or not. */
  default List<Server> servers(Snapshot snapshot, Place place) {
    return List.of();
  }

  /**
   * Carries a query that this layer stops or diverts on its way, as a firewall or a service address
   * does. It goes on with {@link Network#deliver}. Empty leaves the query to the layers after it.
   */
  default Optional<Reply> carry(Place sender, Endpoint server, Question question, Walk walk) {
    return Optional.empty();
  }

  /** Returns lookups that exercise this layer's configuration. */
  default Stream<Lookup> plan(Snapshot snapshot) {
    return Stream.empty();
  }
}
