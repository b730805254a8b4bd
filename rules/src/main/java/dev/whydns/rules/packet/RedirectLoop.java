package dev.whydns.rules.packet;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.DatapathTopics;
import dev.whydns.source.Evidence;
import dev.whydns.source.Severity;
import dev.whydns.source.Span;
import dev.whydns.trace.Trace;
import dev.whydns.view.View;
import dev.whydns.view.kernel.Way;
import dev.whydns.view.step.Loop;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** A nat rule sends a forwarder's own queries back to it. */
public final class RedirectLoop extends Diagnosis {
  static final Rule RULE = DatapathTopics.FIREWALL.rule("dns-redirect-loop", RedirectLoop::find);

  private RedirectLoop(View view, Loop loop, Loop.Hop hop, Evidence rule) {
    super(describe(view, hop, rule).assuming(loop.assumptions()).fix(exempt(hop)));
  }

  private static Collection<RedirectLoop> find(Context context) {
    View view = context.view();
    Map<Span, RedirectLoop> byRule = new LinkedHashMap<>();
    for (Trace trace : view.plannedTraces()) {
      for (Loop loop : trace.decisions(Loop.class).toList()) {
        for (Loop.Hop hop : loop.hops()) {
          diversionOf(hop, trace)
              .ifPresent(
                  rule ->
                      byRule.computeIfAbsent(
                          rule.span(), line -> new RedirectLoop(view, loop, hop, rule)));
        }
      }
    }
    return byRule.values();
  }

  private static Optional<Evidence> diversionOf(Loop.Hop hop, Trace trace) {
    return trace
        .decisions(Way.class)
        .flatMap(way -> way.diversion().stream())
        .filter(hop.next().why()::contains)
        .findFirst();
  }

  private static boolean loopsThrough(Trace trace, Evidence rule) {
    return trace
        .decisions(Loop.class)
        .flatMap(loop -> loop.hops().stream())
        .anyMatch(hop -> hop.next().why().contains(rule));
  }

  private static Draft describe(View view, Loop.Hop hop, Evidence rule) {
    Predicate<Trace> loops = trace -> loopsThrough(trace, rule);
    boolean fails =
        view.plannedTraces().stream().filter(loops).anyMatch(trace -> trace.outcome().isFailure())
            && !view.sightings().anyWorks(loops);
    String message =
        "a nat rule diverts what %s forwards to %s, so the query comes back to it"
            .formatted(hop.server().name(), hop.next().endpoint());
    return draft(fails ? Severity.ERROR : Severity.WARNING, message)
        .at(hop.server().place())
        .citing(List.of(rule))
        .citing(hop.next().why())
        .explaining(view.sightings().failures(loops));
  }

  private static String exempt(Loop.Hop hop) {
    return "exempt the forwarder from the rule, by its user (-m owner ! --uid-owner) or by its upstream (! -d %s)"
        .formatted(hop.next().endpoint().address());
  }
}
