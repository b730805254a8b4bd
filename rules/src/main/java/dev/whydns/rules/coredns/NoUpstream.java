package dev.whydns.rules.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.coredns.ServerBlock;
import dev.whydns.coredns.log.LogEntry.NoNextPlugin;
import dev.whydns.coredns.log.LogEntry.Obstacle;
import dev.whydns.coredns.log.LogEntry.StartFailure;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.rules.edits.CorefileEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Severity;
import dev.whydns.source.Span;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import dev.whydns.view.View;
import dev.whydns.view.cluster.ClusterView;
import dev.whydns.view.coredns.CoreDns;
import dev.whydns.view.coredns.CoreDnsStep.Untaken;
import dev.whydns.view.coredns.ForwardLine;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** {@code coredns-no-upstream}: CoreDNS has nowhere to send the names that it does not hold. */
public final class NoUpstream extends Diagnosis {
  static final Rule RULE = ServerTopics.COREDNS.rule("coredns-no-upstream", NoUpstream::find);

  private static final String ADD_FORWARD =
      "add 'forward . /etc/resolv.conf', or forward to named servers, in a block for the root zone";

  private final boolean fatal;

  private NoUpstream(Draft draft, boolean fatal) {
    super(draft);
    this.fatal = fatal;
  }

  /**
   * Tells whether CoreDNS exits over it, as it does when a {@code forward} is left with no server.
   */
  public boolean isFatal() {
    return fatal;
  }

  private static List<NoUpstream> find(Context context) {
    View view = context.view();
    List<NoUpstream> found = new ArrayList<>();
    Set<Span> blamed = new HashSet<>();
    for (Probing probing : Probing.all(view)) {
      for (ForwardLine forward : probing.server().forwards()) {
        if (!forward.fatal().isEmpty() && blamed.add(forward.fatal().get(0).span())) {
          found.add(emptyForward(probing, forward));
        }
      }
    }
    Probing.eachCorefile(view).forEach(probing -> deadEnd(probing).ifPresent(found::add));
    return found.isEmpty() ? fromLog(view).stream().toList() : found;
  }

  private static NoUpstream emptyForward(Probing probing, ForwardLine forward) {
    Directive line = forward.line();
    Draft draft =
        Diagnosis.error(
                "CoreDNS does not start, because " + line.name() + " is left with no server")
            .at(probing.place())
            .citing(forward.fatal())
            .assuming(forward.assumptions())
            .explaining(probing.loggedObstacles(Obstacle.NO_UPSTREAM))
            .explaining(probing.failures(trace -> trace.outcome().isFailure()));
    if (line.arguments().size() > 1) {
      draft.fix("give the file a nameserver line, and restart CoreDNS");
    }
    draft.fix(
        Fix.of("name the upstream servers after the zone, as in 'forward . 192.0.2.53'")
            .askingFor(Words.SERVER, address -> CorefileEdits.forwardTo(line, address.toString())));
    return new NoUpstream(draft, true);
  }

  /** A server that only holds zones needs no upstream, so something must use it as a resolver. */
  private static Optional<NoUpstream> deadEnd(Probing probing) {
    Optional<Trace> probe =
        probing.ask(View.OUTSIDE_NAME).filter(trace -> endsUntaken(probing, trace));
    if (probe.isEmpty()) {
      return Optional.empty();
    }
    List<Evidence> symptoms =
        new ArrayList<>(
            probing.logged(
                NoNextPlugin.class, line -> !line.isProbe() && !line.name().isReverse()));
    Step end = probe.get().steps(Untaken.class).findFirst().orElseThrow();
    if (end.evidence().isEmpty() || (symptoms.isEmpty() && !isResolver(probing))) {
      return Optional.empty();
    }
    symptoms.addAll(probing.symptoms(trace -> failsOutsideName(probing, trace)));
    Optional<ServerBlock> block = ((Untaken) end.decision()).block();
    String message =
        block.isPresent()
            ? "CoreDNS fails every outside name, because no plugin forwards it"
            : "CoreDNS refuses every outside name, because no block serves the root zone";
    Draft draft =
        Diagnosis.draft(symptoms.isEmpty() ? Severity.WARNING : Severity.ERROR, message)
            .at(probing.place())
            .citing(end.evidence())
            .breaking(probe.get())
            .explaining(symptoms)
            .explaining(probing.logged(NoNextPlugin.class, any -> true))
            .fix(Fix.of(ADD_FORWARD).editing(forwarding(probing.server(), block)));
    return Optional.of(new NoUpstream(draft, false));
  }

  private static boolean endsUntaken(Probing probing, Trace trace) {
    return trace
        .decisions(Untaken.class)
        .anyMatch(end -> probing.server().isReplicaOf(end.server()));
  }

  /** A cluster name that fails also ends untaken, once the search list is used up. */
  private static boolean failsOutsideName(Probing probing, Trace trace) {
    DomainName name = Probing.nameOf(trace);
    return endsUntaken(probing, trace)
        && trace.lookup().name().contains(".")
        && !ClusterView.of(probing.view()).names().isUnderServices(name)
        && probing.affects(name, own -> endsUntaken(probing, own));
  }

  private static boolean isResolver(Probing probing) {
    CoreDns server = probing.server();
    boolean clusterDns =
        !server.directives("kubernetes").isEmpty()
            && probing
                .pod()
                .filter(pod -> pod.isDnsServer() || pod.object().namespace().equals("kube-system"))
                .isPresent();
    return clusterDns
        || server.isNodeLocalCache()
        || probing.view().plannedTraces().stream()
            .filter(trace -> trace.lookup().server().isEmpty() && trace.outcome() == Outcome.FAILED)
            .anyMatch(trace -> endsUntaken(probing, trace));
  }

  private static Optional<NoUpstream> fromLog(View view) {
    return LogLine.all(view, StartFailure.class).stream()
        .filter(line -> line.entry().isDueTo(Obstacle.NO_UPSTREAM))
        .findFirst()
        .map(NoUpstream::loggedExit)
        .or(
            () ->
                LogLine.all(view, NoNextPlugin.class).stream()
                    .findFirst()
                    .map(NoUpstream::loggedFailure));
  }

  private static NoUpstream loggedExit(LogLine<StartFailure> line) {
    Draft draft =
        Diagnosis.error(
                "CoreDNS does not start, because it finds no server's address in what it is told to"
                    + " forward to")
            .at(line.place())
            .explaining(line.evidence())
            .fix("forward to IP addresses, or to a file that has a nameserver line");
    for (ForwardLine forward :
        line.writer().stream().flatMap(one -> one.server().forwards().stream()).toList()) {
      if (forward.missing().isPresent()) {
        draft.citing(forward.line().head(), "these servers are not known");
        draft.toBeConfirmedBy(forward.missing().get());
      }
    }
    return new NoUpstream(draft, true);
  }

  private static NoUpstream loggedFailure(LogLine<NoNextPlugin> line) {
    String message = "CoreDNS fails %s, because no plugin of its block answers or forwards it";
    Draft draft =
        Diagnosis.error(message.formatted(line.entry().name()))
            .at(line.place())
            .explaining(line.evidence());
    if (line.writer().isEmpty()) {
      draft.toBeConfirmedBy(CoreDns.COREFILE).fix(ADD_FORWARD);
    } else {
      draft.fix("add a forward line to the block that takes the name");
    }
    return new NoUpstream(draft, false);
  }

  private static List<Edit> forwarding(CoreDns server, Optional<ServerBlock> block) {
    String line = "forward . " + FilePath.RESOLV_CONF;
    return block.isPresent()
        ? CorefileEdits.addPlugin(block.get(), line)
        : CorefileEdits.addBlock(server.corefile(), ".", line);
  }
}
