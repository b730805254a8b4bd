package dev.whydns.rules.coredns;

import dev.whydns.coredns.log.LogEntry;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.Pod;
import dev.whydns.rules.edits.CorefileEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.simulation.coredns.CoreDnsServer;
import dev.whydns.simulation.coredns.ReverseNames;
import dev.whydns.simulation.coredns.Verdict;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Severity;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import dev.whydns.view.View;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** {@code coredns-no-upstream}: CoreDNS has nowhere to send the names that it does not hold. */
public final class NoUpstream extends Diagnosis {
  static final Rule RULE = Rule.of("coredns-no-upstream", NoUpstream::check);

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

  private static Stream<NoUpstream> check(Context context) {
    List<NoUpstream> found =
        Probes.once(
                Stream.concat(
                    CoreDnsServer.distinct(context.snapshot()).stream()
                        .flatMap(server -> emptyForwards(context, server)),
                    Probes.eachCorefile(context)
                        .flatMap(server -> deadEnd(context, server).stream())),
                diagnosis -> diagnosis.evidence().get(0).span())
            .toList();
    return found.isEmpty() ? fromLog(context) : found.stream();
  }

  private static Stream<NoUpstream> emptyForwards(Context context, CoreDnsServer server) {
    return server.forwards().entrySet().stream()
        .filter(forward -> !forward.getValue().fatal().isEmpty())
        .map(
            forward -> {
              Draft draft =
                  Diagnosis.error(
                          "CoreDNS does not start, because "
                              + forward.getKey().name()
                              + " is left with no server")
                      .at(server.place())
                      .citing(forward.getValue().fatal())
                      .assuming(forward.getValue().assumptions())
                      .explaining(
                          Logs.evidence(
                              context,
                              server,
                              LogEntry.StartFailure.class,
                              LogEntry.StartFailure::lacksUpstream))
                      .explaining(
                          Probes.failures(context, server, trace -> trace.outcome().isFailure()));
              if (forward.getKey().arguments().size() > 1) {
                draft.fix("give the file a nameserver line, and restart CoreDNS");
              }
              return new NoUpstream(
                  draft.fix(
                      Fix.of(
                              "name the upstream servers after the zone, as in 'forward ."
                                  + " 192.0.2.53'")
                          .askingFor(
                              Words.SERVER,
                              address ->
                                  CorefileEdits.forwardTo(forward.getKey(), address.toString()))),
                  true);
            });
  }

  private static Optional<NoUpstream> deadEnd(Context context, CoreDnsServer server) {
    Predicate<Trace> untaken =
        trace ->
            trace
                .decisions(Verdict.Untaken.class)
                .anyMatch(end -> Probes.isReplica(end.server(), server));
    Optional<Trace> probe = server.probe(View.OUTSIDE_NAME).map(context::trace).filter(untaken);
    if (probe.isEmpty()) {
      return Optional.empty();
    }
    // A cluster name that fails ends at the same place once the search list is used up.
    Predicate<Trace> outside =
        trace ->
            untaken.test(trace)
                && trace.lookup().name().contains(".")
                && !trace.lookup().name().contains(".svc")
                && server
                    .probe(Probes.nameOf(trace.lookup().name()))
                    .map(context::trace)
                    .filter(untaken)
                    .isPresent();
    List<Evidence> logged =
        Logs.evidence(
            context,
            server,
            LogEntry.NoNextPlugin.class,
            line ->
                !line.type().mnemonic().equals("HINFO") && !ReverseNames.isReverse(line.name()));
    boolean resolver =
        isClusterDns(server)
            || context
                .plannedTraces()
                .anyMatch(
                    trace ->
                        trace.lookup().server().isEmpty()
                            && trace.outcome() == Outcome.FAILED
                            && untaken.test(trace));
    if (!resolver && logged.isEmpty()) {
      return Optional.empty();
    }
    List<Evidence> symptoms =
        Stream.of(
                logged,
                Probes.failures(context, server, outside),
                Probes.loggedFailures(context, server, outside))
            .flatMap(List::stream)
            .toList();
    Step end = probe.get().steps(Verdict.Untaken.class).findFirst().orElseThrow();
    boolean hasBlock = ((Verdict.Untaken) end.decision()).block().isPresent();
    Draft draft =
        Diagnosis.draft(
                symptoms.isEmpty() ? Severity.WARNING : Severity.ERROR,
                "CoreDNS "
                    + (hasBlock ? "fails" : "refuses")
                    + " every outside name, because "
                    + (hasBlock ? "no plugin forwards it" : "no block serves the root zone"))
            .at(server.place())
            .citing(end.evidence())
            .breaking(probe.get())
            .explaining(symptoms)
            .explaining(Logs.evidence(context, server, LogEntry.NoNextPlugin.class, line -> true))
            .fix(Fix.of(ADD_FORWARD).editing(forwarding(server, (Verdict.Untaken) end.decision())));
    return end.evidence().isEmpty() ? Optional.empty() : Optional.of(new NoUpstream(draft, false));
  }

  private static boolean isClusterDns(CoreDnsServer server) {
    boolean servesCluster =
        server.instance().corefile().blocks().stream()
            .anyMatch(block -> !block.directives("kubernetes").isEmpty());
    return Logs.isCache(server)
        || (servesCluster
            && Pod.of(server.place())
                .filter(
                    pod -> pod.namespace().equals(Metadata.SYSTEM_NAMESPACE) || pod.isDnsServer())
                .isPresent());
  }

  private static Stream<NoUpstream> fromLog(Context context) {
    Stream<NoUpstream> refused =
        Logs.all(context, LogEntry.StartFailure.class).stream()
            .filter(
                line ->
                    line.entry().lacksUpstream()
                        && line.entry().message().matches("plugin/(?:forward|proxy).*"))
            .map(
                line -> {
                  Draft draft =
                      Diagnosis.error(
                              "CoreDNS does not start, because it finds no server's address in what"
                                  + " it is told to forward to")
                          .at(line.place());
                  Logs.writer(context, line.place()).stream()
                      .flatMap(server -> server.forwards().entrySet().stream())
                      .forEach(
                          forward ->
                              forward
                                  .getValue()
                                  .missing()
                                  .ifPresent(
                                      need ->
                                          draft
                                              .citing(
                                                  forward.getKey().head(),
                                                  "these servers are not known")
                                              .toBeConfirmedBy(need)));
                  return new NoUpstream(
                      draft
                          .explaining(line.entry().evidence())
                          .fix("forward to IP addresses, or to a file that has a nameserver line"),
                      true);
                });
    Stream<NoUpstream> untaken =
        Logs.all(context, LogEntry.NoNextPlugin.class).stream()
            .map(
                line -> {
                  Draft draft =
                      Diagnosis.error(
                              "CoreDNS fails "
                                  + line.entry().name()
                                  + ", because no plugin of its block answers or forwards it")
                          .at(line.place())
                          .explaining(line.entry().evidence());
                  return new NoUpstream(
                      Logs.writer(context, line.place()).isEmpty()
                          ? draft.toBeConfirmedBy(Logs.COREFILE).fix(ADD_FORWARD)
                          : draft.fix("add a forward line to the block that takes the name"),
                      false);
                });
    return Stream.concat(refused, untaken).limit(1);
  }

  private static List<Edit> forwarding(CoreDnsServer server, Verdict.Untaken end) {
    String line = "forward . " + FilePath.RESOLV_CONF;
    return end.block()
        .map(block -> CorefileEdits.addPlugin(block, line))
        .orElseGet(() -> CorefileEdits.addBlock(server.instance().corefile(), ".", line));
  }
}
