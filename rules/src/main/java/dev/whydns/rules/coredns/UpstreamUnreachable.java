package dev.whydns.rules.coredns;

import static java.util.stream.Collectors.toSet;

import dev.whydns.coredns.log.LogEntry;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.kubernetes.Pod;
import dev.whydns.net.Endpoint;
import dev.whydns.rules.edits.CorefileEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.simulation.Planner;
import dev.whydns.simulation.coredns.CoreDnsServer;
import dev.whydns.simulation.coredns.Verdict;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Severity;
import dev.whydns.text.Prose;
import dev.whydns.trace.Client;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import dev.whydns.view.View;
import dev.whydns.view.step.Arrival;
import dev.whydns.view.step.LeavesModel;
import dev.whydns.view.step.Loop;
import dev.whydns.view.step.NoListener;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** {@code coredns-upstream-unreachable}: the servers to which CoreDNS forwards do not reply. */
public final class UpstreamUnreachable extends Diagnosis {
  static final Rule RULE = Rule.of("coredns-upstream-unreachable", UpstreamUnreachable::check);

  private final List<Endpoint> upstreams;

  private UpstreamUnreachable(Draft draft, List<Endpoint> upstreams) {
    super(draft);
    this.upstreams = upstreams;
  }

  /** Returns the servers that fail, as far as they are named. */
  public List<Endpoint> upstreams() {
    return upstreams;
  }

  private static Stream<UpstreamUnreachable> check(Context context) {
    List<Logs.Logged<LogEntry.UpstreamFailure>> lines =
        Logs.all(context, LogEntry.UpstreamFailure.class);
    if (!lines.isEmpty()) {
      return Stream.of(fromLog(context, lines));
    }
    Stream<UpstreamUnreachable> retried =
        Logs.all(context, LogEntry.LoopDetected.class).stream()
            .flatMap(
                line ->
                    unansweredProbe(context, line)
                        .map(trace -> fromRetries(context, line, trace))
                        .stream())
            .limit(1);
    return Stream.concat(
        retried, Probes.eachCorefile(context).flatMap(server -> closedPorts(context, server)));
  }

  /**
   * Returns the way of a probe that an early {@code loop} plugin took for a loop, though it leads
   * outside.
   */
  static Optional<Trace> unansweredProbe(Context context, Logs.Logged<LogEntry.LoopDetected> line) {
    return Logs.writer(context, line.place())
        .filter(server -> line.entry().mayBeRetries())
        .flatMap(server -> server.probe(View.OUTSIDE_NAME))
        .map(context::trace)
        .filter(
            trace ->
                trace.steps(Loop.class).findAny().isEmpty()
                    && trace.steps(Arrival.class).count() == 1
                    && !upstreamsOn(trace).isEmpty())
        // A private upstream may well forward back to the cluster.
        .filter(
            trace ->
                trace.outcome() == Outcome.FAILED
                    || upstreamsOn(trace).stream()
                        .noneMatch(
                            upstream ->
                                upstream.address().isPrivate() || upstream.address().isSelf()));
  }

  private static List<Endpoint> upstreamsOn(Trace trace) {
    return trace
        .decisions(Verdict.Forwarded.class)
        .flatMap(step -> step.upstreams().stream())
        .toList();
  }

  private static UpstreamUnreachable fromRetries(
      Context context, Logs.Logged<LogEntry.LoopDetected> line, Trace trace) {
    Draft draft =
        Diagnosis.error(
                "CoreDNS gets no reply from "
                    + Prose.list(upstreamsOn(trace))
                    + ", and this release mistakes its own retries for a loop")
            .at(line.place())
            .about("log")
            .explaining(line.entry().evidence())
            .breaking(trace);
    if (trace.outcome() != Outcome.FAILED) {
      draft.toBeConfirmedBy(
          new Need("dig @" + upstreamsOn(trace).get(0).address() + " . NS, from a pod"));
    }
    PathAdvice.add(
        context, draft, line.place(), LogEntry.Cause.TIMEOUT, "the upstream", Optional.empty());
    return new UpstreamUnreachable(draft, upstreamsOn(trace));
  }

  private static UpstreamUnreachable fromLog(
      Context context, List<Logs.Logged<LogEntry.UpstreamFailure>> lines) {
    Logs.Logged<LogEntry.UpstreamFailure> first =
        lines.stream()
            .filter(line -> line.entry().upstream().isPresent())
            .findFirst()
            .orElse(lines.get(0));
    List<Endpoint> upstreams =
        lines.stream().flatMap(line -> line.entry().upstream().stream()).distinct().toList();
    Optional<CoreDnsServer> server = Logs.writer(context, first.place());
    // A log that also shows replies from upstream shows a server that fails only at times.
    boolean atTimes =
        first.place().all(LogEntry.LoggedQuery.class).stream()
            .anyMatch(query -> query.recursive() && query.isAnswered());
    // The first probe often leaves before the pod's network is up.
    boolean onlyAtStart =
        lines.stream().allMatch(line -> line.entry().isProbe())
            && (atTimes || server.filter(found -> isSeenToForward(context, found)).isPresent());
    Draft draft =
        Diagnosis.draft(
                onlyAtStart ? Severity.INFO : atTimes ? Severity.WARNING : Severity.ERROR,
                "CoreDNS cannot reach "
                    + (upstreams.isEmpty() ? "its upstreams" : Prose.list(upstreams))
                    + (onlyAtStart ? " while it starts" : atTimes ? " at times" : "")
                    + ": the query "
                    + first.entry().cause().verb())
            .at(first.place())
            .about("log")
            .explaining(first.entry().evidence());
    lines.forEach(line -> draft.explaining(line.entry().evidence()));
    Logs.all(context, LogEntry.LoopDetected.class).stream()
        .filter(line -> unansweredProbe(context, line).isPresent())
        .forEach(line -> draft.explaining(line.entry().evidence()));
    Predicate<Trace> forwards =
        trace ->
            trace
                .decisions(Verdict.Forwarded.class)
                .anyMatch(
                    step ->
                        step.upstreams().isEmpty()
                            || step.upstreams().stream().anyMatch(upstreams::contains));
    server.ifPresent(
        found ->
            draft
                .explaining(Probes.failures(context, found, forwards))
                .explaining(Probes.loggedFailures(context, found, forwards)));
    Optional<Trace> through =
        server
            .flatMap(found -> found.probe(first.entry().name()))
            .map(context::trace)
            .filter(
                trace ->
                    trace
                        .decisions(Query.class)
                        .anyMatch(query -> upstreams.contains(query.server())));
    Place sender = server.map(CoreDnsServer::place).orElse(first.place());
    through
        .or(
            () ->
                first
                    .entry()
                    .upstream()
                    .map(
                        upstream ->
                            context.trace(Planner.outsideName(sender).by(Client.DIG).at(upstream))))
        .ifPresent(draft::breaking);
    PathAdvice.add(
        context, draft, sender, first.entry().cause(), "the upstream", first.entry().source());
    return new UpstreamUnreachable(
        draft.fix(
            Fix.of("forward to a server that CoreDNS can reach")
                .askingFor(
                    Words.SERVER,
                    address ->
                        through
                            .flatMap(trace -> trace.decisions(Verdict.Forwarded.class).findFirst())
                            .map(step -> CorefileEdits.forwardTo(step.plugin(), address.toString()))
                            .orElse(List.of()))),
        upstreams);
  }

  /**
   * A short name may have been completed to a service's, so only an answer under a full name
   * counts.
   */
  private static boolean isSeenToForward(Context context, CoreDnsServer server) {
    return context.view().sightings().stream()
        .filter(sighting -> !sighting.seen().isFailure() && Probes.mayReach(sighting, server))
        .flatMap(sighting -> sighting.seen().answerName().flatMap(server::probe).stream())
        .anyMatch(
            probe -> context.trace(probe).steps(Verdict.Forwarded.class).findAny().isPresent());
  }

  /** With no log, a forward whose every server is known to be down or absent tells the same. */
  private static Stream<UpstreamUnreachable> closedPorts(Context context, CoreDnsServer server) {
    boolean sidecars =
        Pod.of(server.place()).filter(pod -> pod.containers().size() > 1).isPresent();
    Stream<Trace> dead =
        server
            .probes()
            .map(context::trace)
            .filter(
                trace ->
                    !sidecars
                        && trace.outcome() == Outcome.FAILED
                        && trace.steps(Loop.class).findAny().isEmpty()
                        && trace.assumptions().stream().noneMatch(Assumption::isGuess));
    return Probes.once(
        dead.flatMap(
            trace ->
                trace
                    .decisions(Verdict.Forwarded.class)
                    .limit(1)
                    .filter(
                        step ->
                            !step.upstreams().isEmpty()
                                && lost(trace).containsAll(step.upstreams()))
                    .map(
                        step -> {
                          Draft draft =
                              Diagnosis.error(
                                      "CoreDNS fails "
                                          + Probes.spoken(step.question().name())
                                          + ", because no server runs at "
                                          + Prose.list(step.upstreams()))
                                  .at(server.place())
                                  .breaking(trace);
                          Stream.of(Query.class, NoListener.class)
                              .flatMap(trace::steps)
                              .forEach(own -> draft.citing(own.evidence()));
                          draft
                              .citing(step.plugin().head(), "CoreDNS forwards the query")
                              .explaining(
                                  Probes.failures(
                                      context, server, other -> !lost(other).isEmpty()));
                          return new UpstreamUnreachable(
                              draft.fix(
                                  Fix.of("start that server, or forward to one that runs")
                                      .askingFor(
                                          Words.SERVER,
                                          address ->
                                              CorefileEdits.forwardTo(
                                                  step.plugin(), address.toString()))),
                              step.upstreams());
                        })),
        UpstreamUnreachable::upstreams);
  }

  private static Set<Endpoint> lost(Trace trace) {
    return Stream.concat(
            trace.decisions(NoListener.class).map(step -> step.server().endpoint()),
            trace
                .decisions(LeavesModel.class)
                .filter(LeavesModel::isLost)
                .map(step -> step.query().server()))
        .collect(toSet());
  }
}
