package dev.whydns.rules.packet;

import dev.whydns.net.Endpoint;
import dev.whydns.simulation.datapath.Kernel;
import dev.whydns.simulation.datapath.Transit;
import dev.whydns.source.Evidence;
import dev.whydns.trace.Trace;
import java.util.List;
import java.util.stream.Stream;

/**
 * One kind of query through one kernel, and what the input says of it.
 *
 * @param traces the lookups that send it; none if it only stands for what such a node must carry
 * @param why the lines that make the sender ask this server
 * @param seenToWork whether such a query was seen to get a reply
 */
record Flow(
    Transit transit,
    List<Trace> traces,
    List<Evidence> why,
    List<Evidence> symptoms,
    boolean seenToWork) {
  static Flow typical(Transit transit) {
    return failing(transit, List.of());
  }

  static Flow failing(Transit transit, List<Evidence> symptoms) {
    return new Flow(transit, List.of(), List.of(), symptoms, false);
  }

  Flow merge(Flow other) {
    return new Flow(
        transit,
        both(traces, other.traces),
        why.isEmpty() ? other.why : why,
        both(symptoms, other.symptoms),
        seenToWork || other.seenToWork);
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  /** Tells whether a lookup is left with no answer if this fails. */
  boolean isFatal() {
    return traces.isEmpty()
        ? transit.toService() && transit.stops()
        : traces.stream().anyMatch(trace -> trace.outcome().isFailure());
  }

  /** Returns "queries from pod a/b to 10.96.0.10", or the like. */
  String describe() {
    Endpoint asked = transit.asked();
    String what =
        transit.tcp()
            ? (asked.port() == Endpoint.DNS_PORT ? "TCP queries" : "connections")
            : "queries";
    return what
        + " from "
        + transit.sender()
        + " to "
        + (asked.equals(Kernel.OUTSIDE_SERVER) ? "outside servers" : asked);
  }
}
