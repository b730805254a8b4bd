package dev.whydns.kubernetes;

import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Span;
import java.util.Optional;

/**
 * A service mesh or an eBPF program that takes a pod's queries, and answers them in ways that are
 * not modelled.
 *
 * @param address the server whose queries it takes; empty for the one that the pod is given
 * @param span the line that turns it on
 */
public record QueryTaker(String name, Optional<IpAddress> address, Span span)
    implements Observation {
  public static Optional<QueryTaker> of(Place pod) {
    return pod.latest(QueryTaker.class);
  }
}
