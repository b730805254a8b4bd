package dev.whydns.rules.coredns;

import dev.whydns.cluster.LinkLocalDrops;
import dev.whydns.coredns.log.LogEntry;
import dev.whydns.coredns.log.LogEntry.LoopDetected;
import dev.whydns.coredns.log.LogEntry.UpstreamFailure;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Endpoint;
import dev.whydns.rules.edits.CorefileEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Severity;
import dev.whydns.text.Prose;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import dev.whydns.view.PlaceView;
import dev.whydns.view.View;
import dev.whydns.view.cluster.PodView;
import dev.whydns.view.coredns.CoreDnsStep.Forwarded;
import dev.whydns.view.step.Arrival;
import dev.whydns.view.step.LeavesModel;
import dev.whydns.view.step.Loop;
import dev.whydns.view.step.NoListener;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** {@code coredns-upstream-unreachable}: the servers to which CoreDNS forwards do not reply. */
public final class UpstreamUnreachable extends Diagnosis {
  static final Rule RULE =
      ServerTopics.COREDNS.rule("coredns-upstream-unreachable", UpstreamUnreachable::find);

  private static final String PEER = "the upstream";

  /** How much of the time the log shows the upstreams to fail. */
  private enum Extent {
    AT_START(Severity.INFO, " while it starts"),
    AT_TIMES(Severity.WARNING, " at times"),
    ALWAYS(Severity.ERROR, "");

    final Severity severity;
    final String phrase;

    Extent(Severity severity, String phrase) {
      this.severity = severity;
      this.phrase = phrase;
    }
  }

  private final List<Endpoint> upstreams;

  private UpstreamUnreachable(Draft draft, List<Endpoint> upstreams) {
    super(draft);
    this.upstreams = upstreams;
  }

  /** Returns the servers that fail, as far as they are named. */
  public List<Endpoint> upstreams() {
    return upstreams;
  }

  private static List<UpstreamUnreachable> find(Context context) {
    View view = context.view();
    List<LogLine<UpstreamFailure>> lines = LogLine.all(view, UpstreamFailure.class);
    if (!lines.isEmpty()) {
      boolean throttled =
          !LinkLocalDrops.in(view.snapshot()).isEmpty()
              && lines.stream().map(LogLine::entry).allMatch(LinkLocalDrops::mayCause);
      return throttled ? List.of() : List.of(fromLog(context, lines));
    }
    List<UpstreamUnreachable> found = new ArrayList<>();
    mistakenLoops(view).findFirst().ifPresent(line -> found.add(fromRetries(context, line)));
    Probing.eachCorefile(view).forEach(probing -> found.addAll(fromModel(probing)));
    return found;
  }

  private static UpstreamUnreachable fromLog(
      Context context, List<LogLine<UpstreamFailure>> lines) {
    LogLine<UpstreamFailure> first =
        lines.stream()
            .filter(line -> line.entry().upstream().isPresent())
            .findFirst()
            .orElse(lines.get(0));
    UpstreamFailure entry = first.entry();
    List<Endpoint> upstreams =
        lines.stream().flatMap(line -> line.entry().upstream().stream()).distinct().toList();
    Extent extent = extent(first, lines);
    String named = upstreams.isEmpty() ? "its upstreams" : Prose.list(upstreams);
    String message =
        "CoreDNS cannot reach %s%s: the query %s"
            .formatted(named, extent.phrase, entry.cause().verb());
    Draft draft =
        Diagnosis.draft(extent.severity, message)
            .at(first.place())
            .about("log")
            .explaining(first.evidence());
    lines.forEach(line -> draft.explaining(line.evidence()));
    mistakenLoops(first.view()).forEach(line -> draft.explaining(line.evidence()));
    first
        .writer()
        .ifPresent(server -> draft.explaining(server.losses(trace -> mayUse(trace, upstreams))));

    Optional<Trace> way =
        first
            .writer()
            .flatMap(server -> server.ask(entry.name()))
            .filter(
                trace ->
                    trace.decisions(Query.class).map(Query::server).anyMatch(upstreams::contains));
    PlaceView sender = first.view().at(first.origin());
    Lookup direct = sender.outsideLookup().by(Client.DIG);
    way.or(() -> entry.upstream().map(direct::at).map(context::trace)).ifPresent(draft::breaking);
    draft.fix(PathAdvice.fix(entry.cause(), PEER, entry.source()));
    draft.fix(replacing("forward to a server that CoreDNS can reach", way));
    PathAdvice.askForRules(context, sender.place(), entry.cause());
    return new UpstreamUnreachable(draft, upstreams);
  }

  private static Extent extent(
      LogLine<UpstreamFailure> first, List<LogLine<UpstreamFailure>> lines) {
    boolean alsoAnswered =
        first.place().all(LogEntry.LoggedQuery.class).stream()
            .anyMatch(query -> query.recursive() && query.isAnswered());
    // The first probe often leaves before the pod's network is up.
    if (lines.stream().allMatch(line -> line.entry().isProbe())
        && (alsoAnswered
            || first.writer().filter(UpstreamUnreachable::isSeenToForward).isPresent())) {
      return Extent.AT_START;
    }
    return alsoAnswered ? Extent.AT_TIMES : Extent.ALWAYS;
  }

  /** A short name may have been completed to a service's, so only a full name counts. */
  private static boolean isSeenToForward(Probing probing) {
    return probing.sightings().stream()
        .filter(sighting -> !sighting.seen().isFailure())
        .flatMap(sighting -> sighting.seen().answerName().stream())
        .anyMatch(name -> probing.affects(name, trace -> trace.has(Forwarded.class)));
  }

  private static boolean mayUse(Trace trace, List<Endpoint> upstreams) {
    return trace
        .decisions(Forwarded.class)
        .anyMatch(
            step ->
                step.upstreams().isEmpty() || !Collections.disjoint(step.upstreams(), upstreams));
  }

  private static Stream<LogLine<LoopDetected>> mistakenLoops(View view) {
    return LogLine.all(view, LoopDetected.class).stream()
        .filter(line -> unansweredProbe(line).isPresent());
  }

  /**
   * Returns the way of a probe that an early {@code loop} plugin took for a loop, if it is none.
   */
  static Optional<Trace> unansweredProbe(LogLine<LoopDetected> line) {
    return line.entry().mayBeRetries()
        ? line.writer()
            .flatMap(server -> server.ask(View.OUTSIDE_NAME))
            .filter(UpstreamUnreachable::leadsAway)
        : Optional.empty();
  }

  private static boolean leadsAway(Trace trace) {
    List<Endpoint> upstreams = upstreamsOn(trace);
    if (upstreams.isEmpty() || trace.has(Loop.class) || trace.steps(Arrival.class).count() != 1) {
      return false;
    }
    // A private upstream may well forward back to the cluster.
    return trace.outcome() == Outcome.FAILED
        || upstreams.stream()
            .map(Endpoint::address)
            .noneMatch(own -> own.isPrivate() || own.isSelf());
  }

  private static List<Endpoint> upstreamsOn(Trace trace) {
    return trace.decisions(Forwarded.class).flatMap(step -> step.upstreams().stream()).toList();
  }

  private static UpstreamUnreachable fromRetries(Context context, LogLine<LoopDetected> line) {
    Trace trace = unansweredProbe(line).orElseThrow();
    List<Endpoint> upstreams = upstreamsOn(trace);
    String message =
        "CoreDNS gets no reply from %s, and this release mistakes its own retries for a loop";
    Draft draft =
        Diagnosis.error(message.formatted(Prose.list(upstreams)))
            .at(line.place())
            .about("log")
            .explaining(line.evidence())
            .breaking(trace)
            .fix(PathAdvice.fix(LogEntry.Cause.TIMEOUT, PEER, Optional.empty()));
    if (trace.outcome() != Outcome.FAILED) {
      draft.toBeConfirmedBy(new Need("dig @" + upstreams.get(0).address() + " . NS, from a pod"));
    }
    PathAdvice.askForRules(context, line.place(), LogEntry.Cause.TIMEOUT);
    return new UpstreamUnreachable(draft, upstreams);
  }

  /** Finds each forward whose every server is known to be down or absent. */
  private static Collection<UpstreamUnreachable> fromModel(Probing probing) {
    // A sidecar may be the upstream.
    if (probing.pod().filter(PodView::hasSidecars).isPresent()) {
      return List.of();
    }
    Map<List<Endpoint>, UpstreamUnreachable> found = new LinkedHashMap<>();
    for (Trace trace : probing.ownTraces()) {
      Forwarded step = trace.decisions(Forwarded.class).findFirst().orElse(null);
      if (step != null && isDead(step, trace)) {
        found.computeIfAbsent(step.upstreams(), any -> describeDead(probing, step, trace));
      }
    }
    return found.values();
  }

  private static boolean isDead(Forwarded step, Trace trace) {
    return trace.outcome() == Outcome.FAILED
        && !trace.has(Loop.class)
        && trace.assumptions().stream().noneMatch(Assumption::isGuess)
        && !step.upstreams().isEmpty()
        && silentServers(trace).containsAll(step.upstreams());
  }

  private static Set<Endpoint> silentServers(Trace trace) {
    Set<Endpoint> silent = new HashSet<>();
    trace.decisions(NoListener.class).forEach(step -> silent.add(step.server().endpoint()));
    trace
        .decisions(LeavesModel.class)
        .filter(LeavesModel::isLost)
        .forEach(step -> silent.add(step.query().server()));
    return silent;
  }

  private static UpstreamUnreachable describeDead(Probing probing, Forwarded step, Trace trace) {
    String message = "CoreDNS fails %s, because no server runs at %s";
    Draft draft =
        Diagnosis.error(
            message.formatted(Probing.spoken(step.name()), Prose.list(step.upstreams())));
    trace.steps(Query.class).forEach(own -> draft.citing(own.evidence()));
    trace.steps(NoListener.class).forEach(own -> draft.citing(own.evidence()));
    draft
        .at(probing.place())
        .citing(step.plugin().head(), "CoreDNS forwards the query")
        .breaking(trace)
        .explaining(probing.failures(other -> !silentServers(other).isEmpty()))
        .fix(replacing("start that server, or forward to one that runs", Optional.of(trace)));
    return new UpstreamUnreachable(draft, step.upstreams());
  }

  /** Returns a fix that replaces the servers of the first forward on a name's way. */
  private static Fix replacing(String title, Optional<Trace> way) {
    Optional<Forwarded> step = way.flatMap(trace -> trace.decisions(Forwarded.class).findFirst());
    return Fix.of(title)
        .askingFor(
            Words.SERVER,
            address ->
                step.map(own -> CorefileEdits.forwardTo(own.plugin(), address.toString()))
                    .orElse(List.of()));
  }
}
