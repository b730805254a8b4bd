package dev.whydns.rules.packet;

import static java.util.stream.Collectors.toMap;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.simulation.datapath.Way;
import dev.whydns.source.Evidence;
import dev.whydns.source.Severity;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.Loop;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** {@code dns-redirect-loop}: a nat rule sends a forwarder's own queries back to it. */
public final class RedirectLoop extends Diagnosis {
  static final Rule RULE = Rule.of("dns-redirect-loop", RedirectLoop::check);

  private RedirectLoop(Draft draft) {
    super(draft);
  }

  private static Stream<RedirectLoop> check(Context context) {
    return context
        .plannedTraces()
        .flatMap(
            trace -> {
              List<Evidence> diversions =
                  trace.decisions(Way.class).flatMap(way -> way.diversion().stream()).toList();
              return trace
                  .decisions(Loop.class)
                  .flatMap(
                      loop ->
                          loop.hops().stream()
                              .flatMap(
                                  hop ->
                                      hop.next().why().stream()
                                          .filter(diversions::contains)
                                          .map(rule -> of(context, loop, hop, rule))));
            })
        .collect(
            toMap(Diagnosis::subject, found -> found, (first, second) -> first, LinkedHashMap::new))
        .values()
        .stream();
  }

  private static RedirectLoop of(Context context, Loop loop, Loop.Hop hop, Evidence rule) {
    Predicate<Trace> loops =
        trace ->
            trace
                .decisions(Loop.class)
                .flatMap(other -> other.hops().stream())
                .anyMatch(other -> other.next().why().contains(rule));
    boolean fails =
        context.plannedTraces().filter(loops).anyMatch(trace -> trace.outcome().isFailure())
            && !context.view().sightings().anyWorks(loops);
    return new RedirectLoop(
        Diagnosis.draft(
                fails ? Severity.ERROR : Severity.WARNING,
                "a nat rule diverts what "
                    + hop.server().name()
                    + " forwards to "
                    + hop.next().endpoint()
                    + ", so the query comes back to it")
            .at(hop.server().place())
            .citing(List.of(rule))
            .citing(hop.next().why())
            .assuming(loop.assumptions())
            .explaining(context.view().sightings().failures(loops))
            .fix(
                "exempt the forwarder from the rule, by its user (-m owner ! --uid-owner) or by its"
                    + " upstream (! -d "
                    + hop.next().endpoint().address()
                    + ")"));
  }
}
