package dev.whydns.change;

import static java.util.stream.Collectors.toSet;

import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.resolved.Route;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import java.util.List;
import java.util.Set;

/**
 * What matters of a trace when two are compared: who is asked for what, and how it ends.
 *
 * @param sent the client's own queries, whose order counts
 * @param forwarded the queries of the servers too, which may pick an upstream at random
 */
record TraceGist(
    Outcome outcome,
    Set<IpAddress> addresses,
    Set<DomainName> names,
    List<Query> sent,
    Set<Query> forwarded,
    boolean throughResolved) {

  static TraceGist of(Trace trace) {
    return new TraceGist(
        trace.outcome(),
        Set.copyOf(trace.addresses()),
        Set.copyOf(trace.names()),
        trace.queries().stream().distinct().toList(),
        trace.decisions(Query.class).collect(toSet()),
        trace.steps(Route.class).findAny().isPresent());
  }
}
