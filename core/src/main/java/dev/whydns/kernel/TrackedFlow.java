package dev.whydns.kernel;

import dev.whydns.net.Endpoint;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Span;
import java.util.List;

/**
 * An entry of the connection table for a UDP query to port 53.
 *
 * @param server where the query goes after translation
 * @param clientSeenAs its source after translation
 */
public record TrackedFlow(
    Endpoint client,
    Endpoint asked,
    Endpoint server,
    Endpoint clientSeenAs,
    boolean replied,
    Span span) {
  /** The entries of one listing. */
  public record Listing(List<TrackedFlow> flows) implements Observation {
    public Listing {
      flows = List.copyOf(flows);
    }
  }

  /** Returns the entries of a node's latest listing. */
  public static List<TrackedFlow> at(Place node) {
    return node.latest(Listing.class).map(Listing::flows).orElse(List.of());
  }
}
