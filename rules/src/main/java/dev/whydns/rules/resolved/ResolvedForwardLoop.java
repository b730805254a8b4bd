package dev.whydns.rules.resolved;

import static java.util.stream.Collectors.toSet;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.rules.edits.ResolvedEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.simulation.resolved.ResolvedHost;
import dev.whydns.simulation.resolved.ResolvedServer;
import dev.whydns.snapshot.Assumption;
import dev.whydns.source.Severity;
import dev.whydns.text.Prose;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import dev.whydns.view.View;
import dev.whydns.view.server.Server;
import dev.whydns.view.step.Loop;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** {@code resolved-forward-loop}: the upstream of systemd-resolved leads back to it. */
public final class ResolvedForwardLoop extends Diagnosis {
  static final Rule RULE = Rule.of("resolved-forward-loop", ResolvedForwardLoop::check);

  private final List<Endpoint> cycle;

  private ResolvedForwardLoop(Draft draft, List<Endpoint> cycle) {
    super(draft);
    this.cycle = cycle;
  }

  /**
   * Returns the addresses that a query passes, from resolved's upstream round to its own listener.
   */
  public List<Endpoint> cycle() {
    return cycle;
  }

  private static Stream<ResolvedForwardLoop> check(Context context) {
    Map<Set<Server>, Loop> loops = new LinkedHashMap<>();
    context
        .plannedTraces()
        .flatMap(trace -> trace.decisions(Loop.class))
        .filter(loop -> servers(loop).stream().anyMatch(ResolvedServer.class::isInstance))
        .sorted(Comparator.comparing(loop -> !loop.name().equals(View.OUTSIDE_NAME)))
        .forEachOrdered(loop -> loops.putIfAbsent(servers(loop), loop));
    return loops.values().stream().flatMap(loop -> describe(context, loop).stream());
  }

  private static Set<Server> servers(Loop loop) {
    return loop.hops().stream().map(Loop.Hop::server).collect(toSet());
  }

  private static Optional<ResolvedForwardLoop> describe(Context context, Loop loop) {
    Predicate<Trace> loops =
        trace ->
            trace.decisions(Loop.class).anyMatch(other -> servers(other).equals(servers(loop)));
    boolean works = context.view().sightings().anyWorks(loops);
    if (works && loop.assumptions().stream().anyMatch(Assumption::isGuess)) {
      return Optional.empty();
    }
    List<Loop.Hop> hops = new ArrayList<>(loop.hops());
    while (!(hops.get(0).server() instanceof ResolvedServer)) {
      Collections.rotate(hops, 1);
    }
    Loop.Hop out = hops.get(0);
    Loop.Hop back = hops.get(hops.size() - 1);
    ResolvedHost host = ResolvedHost.at(out.server().place());
    DomainName name = loop.name();
    // A server that is asked in parallel still answers, but each query goes round until it times
    // out.
    boolean fails =
        !works
            && context
                .plannedTraces()
                .filter(loops)
                .anyMatch(
                    trace ->
                        trace.upstreamQueries().isEmpty() && trace.outcome() != Outcome.ANSWERED);
    String names =
        name.equals(View.OUTSIDE_NAME) ? "outside names" : "names under " + name.parent();
    String way =
        hops.size() == 1
            ? "which leads straight back to it"
            : "where "
                + Prose.list(hops.stream().skip(1).map(hop -> hop.server().name()).toList())
                + " sends them back to it at "
                + back.next().endpoint();
    Draft draft =
        Diagnosis.draft(
                fails ? Severity.ERROR : Severity.WARNING,
                "systemd-resolved forwards "
                    + names
                    + " to "
                    + out.next().endpoint()
                    + ", "
                    + way
                    + (fails
                        ? ", so they time out"
                        : ", which ties up both although another server answers"))
            .at(host.place())
            .about(out.next().endpoint())
            .citing(back.next().why())
            .assuming(loop.assumptions());
    hops.forEach(hop -> draft.citing(hop.next().why()));
    draft.explaining(context.view().sightings().failures(loops));
    if (fails && host.linksKnown().isUnknown()) {
      draft.toBeConfirmedBy(ResolvedHost.STATUS);
    }
    context.plannedTraces().filter(loops).forEach(draft::breaking);
    boolean adopted =
        host.settings().readsResolvConf()
            && host.scopes().get(0).endpoints().contains(out.next().endpoint());
    draft.fix(
        Fix.of(
                adopted
                    ? "set DNS= to the network's own servers in "
                        + ResolvedHost.MAIN_FILE
                        + ", so that resolved stops taking "
                        + out.next().endpoint()
                        + " from /etc/resolv.conf"
                    : "give systemd-resolved the network's own servers in place of "
                        + out.next().endpoint())
            .askingFor(
                Words.SERVER,
                address ->
                    adopted
                        ? ResolvedEdits.set(host.place(), "DNS=" + address)
                        : ResolvedEdits.replaceServer(host.place(), out.next(), address)));
    if (hops.size() > 1) {
      draft.fix(
          Fix.of(
                  "point "
                      + back.server().name()
                      + " at the network's own servers in place of "
                      + back.next().endpoint())
              .costing("it does not follow changes of network")
              .askingFor(
                  Words.SERVER,
                  address ->
                      ResolvedEdits.replaceServer(back.server().place(), back.next(), address)));
    }
    return Optional.of(
        new ResolvedForwardLoop(draft, hops.stream().map(hop -> hop.next().endpoint()).toList()));
  }
}
