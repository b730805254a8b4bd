package dev.whydns.rules.coredns;

import dev.whydns.coredns.log.LogEntry;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.kubernetes.Pod;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.simulation.Layers;
import dev.whydns.simulation.coredns.CoreDnsServer;
import dev.whydns.simulation.coredns.Verdict;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import dev.whydns.view.View;
import dev.whydns.view.step.Loop;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code coredns-forward-loop}: forwarding leads back to the same CoreDNS. */
public final class ForwardLoop extends Diagnosis {
  static final Rule RULE = Rule.of("coredns-forward-loop", ForwardLoop::check);

  private final List<Endpoint> cycle;

  private record Found(Trace trace, Loop loop, CoreDnsServer server, Loop.Hop hop) {
    Span blamed() {
      return hop.next().why().get(0).span();
    }

    boolean isOn(Trace other) {
      return other
          .decisions(Loop.class)
          .flatMap(own -> own.hops().stream())
          .anyMatch(
              own ->
                  own.next().why().stream()
                      .limit(1)
                      .anyMatch(line -> line.span().equals(blamed())));
    }
  }

  private ForwardLoop(Draft draft, List<Endpoint> cycle) {
    super(draft);
    this.cycle = cycle;
  }

  /**
   * Returns the addresses to which a query is sent in turn, from CoreDNS's upstream to the one that
   * is CoreDNS again. It is empty if only the log shows the loop.
   */
  public List<Endpoint> cycle() {
    return cycle;
  }

  private static Stream<ForwardLoop> check(Context context) {
    Stream<Found> all =
        context
            .plannedTraces()
            .sorted(
                Comparator.comparing(
                    trace -> !CoreDnsServer.isSample(DomainName.of(trace.lookup().name()))))
            .flatMap(trace -> trace.decisions(Loop.class).flatMap(loop -> found(trace, loop)));
    List<Found> loops = Probes.once(all, Found::blamed).toList();
    Stream<ForwardLoop> modelled =
        loops.stream().flatMap(found -> diagnose(context, found).stream());
    return loops.isEmpty() ? fromLog(context).stream() : modelled;
  }

  /** The same cycle is met from each of its servers, so one hop is picked whichever comes first. */
  private static Stream<Found> found(Trace trace, Loop loop) {
    return loop.hops().stream()
        .filter(hop -> hop.server() instanceof CoreDnsServer && !hop.next().why().isEmpty())
        .min(Comparator.comparing(hop -> hop.next().why().get(0).span(), Span.READING_ORDER))
        .map(hop -> new Found(trace, loop, (CoreDnsServer) hop.server(), hop))
        .stream();
  }

  private static Optional<ForwardLoop> diagnose(Context context, Found found) {
    CoreDnsServer server = found.server;
    List<Loop.Hop> hops = new ArrayList<>(found.loop.hops());
    Collections.rotate(hops, -hops.indexOf(found.hop));
    DomainName name = found.loop.name();
    boolean exits =
        found
            .trace
            .decisions(Verdict.BlockChosen.class)
            .anyMatch(
                chosen ->
                    !chosen.block().directives("loop").isEmpty()
                        && CoreDnsServer.isSample(name)
                        && chosen
                            .block()
                            .keys()
                            .get(0)
                            .zones()
                            .contains(
                                name.equals(View.OUTSIDE_NAME) ? DomainName.ROOT : name.parent()));
    List<Evidence> logged =
        Stream.concat(
                Logs.evidence(context, server, LogEntry.LoopDetected.class, line -> true).stream(),
                Logs.evidence(
                    context,
                    server,
                    LogEntry.UpstreamFailure.class,
                    line -> line.upstream().equals(Optional.of(found.hop.next().endpoint())))
                    .stream())
            .toList();
    boolean guessed = found.loop.assumptions().stream().anyMatch(Assumption::isGuess);
    if (guessed && logged.isEmpty() && isSeenToWork(context, found, exits)) {
      return Optional.empty();
    }
    List<String> others =
        hops.stream()
            .skip(1)
            .map(
                hop ->
                    hop.server().equals(server)
                        ? "itself"
                        : hop.server().name()
                            + " at "
                            + hops.get(hops.indexOf(hop) - 1).next().endpoint())
            .toList();
    String way =
        others.isEmpty()
            ? "to itself"
            : "to " + String.join(", then ", others) + ", which sends them back";
    String subject = Probes.spoken(name);
    Draft draft =
        Diagnosis.error(
                "CoreDNS forwards "
                    + (CoreDnsServer.isSample(name) ? subject : "queries for " + subject)
                    + " "
                    + way
                    + (exits
                        ? ", and will exit at start-up"
                        : ", so they go round until they time out"))
            .at(server.place());
    if (others.isEmpty()) {
      draft.citing(
          found.blamed(),
          (server.place().kind() == Place.Kind.POD && found.hop.next().endpoint().address().isSelf()
              ? "inside the CoreDNS pod, this is CoreDNS"
              : "this is CoreDNS itself"));
    }
    hops.forEach(hop -> draft.citing(hop.next().why()));
    hops.stream()
        .filter(hop -> !others.isEmpty() || !hop.next().endpoint().address().isSelf())
        .forEach(hop -> draft.citing(hop.nextListens().evidence()));
    found.trace.assumptions().stream()
        .filter(assumption -> assumption == Assumption.COREDNS_IMPORTS)
        .forEach(draft::assuming);
    draft
        .assuming(found.loop.assumptions())
        .breaking(found.trace)
        .explaining(logged)
        .explaining(Probes.failures(context, server, trace -> exits || found.isOn(trace)))
        .explaining(Probes.loggedFailures(context, server, found::isOn));
    LoopFixes.of(context.snapshot(), server, found.hop.next()).forEach(draft::fix);
    return Optional.of(
        new ForwardLoop(draft, hops.stream().map(hop -> hop.next().endpoint()).toList()));
  }

  /** With the {@code loop} plugin, a server that is up at all has no such loop. */
  private static boolean isSeenToWork(Context context, Found found, boolean exits) {
    boolean ready =
        Pod.of(found.server.place())
            .flatMap(pod -> pod.status().ready())
            .filter(Located::value)
            .isPresent();
    return (exits && ready)
        || Logs.of(context, found.server, LogEntry.LoggedQuery.class).stream()
            .anyMatch(query -> query.recursive() && !query.isFailure())
        || context.view().sightings().stream()
            .anyMatch(
                sighting ->
                    !sighting.seen().isFailure()
                        && Probes.mayReach(sighting, found.server)
                        && (exits
                            || found
                                .server
                                .probe(Probes.nameOf(sighting.seen().name()))
                                .map(context::trace)
                                .filter(found::isOn)
                                .isPresent()));
  }

  private static Optional<ForwardLoop> fromLog(Context context) {
    List<Logs.Logged<LogEntry.LoopDetected>> lines =
        Logs.all(context, LogEntry.LoopDetected.class).stream()
            .filter(line -> UpstreamUnreachable.unansweredProbe(context, line).isEmpty())
            .toList();
    if (lines.isEmpty()) {
      return Optional.empty();
    }
    Logs.Logged<LogEntry.LoopDetected> first = lines.get(0);
    Optional<CoreDnsServer> server = Logs.writer(context, first.place());
    Optional<Trace> trace =
        server
            .flatMap(
                found ->
                    found.probe(
                        first.entry().zone().isRoot() ? View.OUTSIDE_NAME : first.entry().zone()))
            .map(context::trace);
    Optional<IpAddress> sender = first.entry().sender().filter(address -> !address.isLoopback());
    Draft draft =
        Diagnosis.error(
                "CoreDNS exits because what it forwards comes back to it"
                    + sender.map(address -> " from " + address).orElse(""))
            .at(first.place());
    if (server.isEmpty() && sender.isEmpty()) {
      Stream.concat(
              Stream.of(first.place()),
              context.places().filter(place -> place.kind() == Place.Kind.NODE))
          .flatMap(place -> Layers.resolvConf(context.snapshot(), place).value().stream())
          .flatMap(conf -> ResolvReader.coreDns().read(conf).nameservers().stream())
          .filter(address -> address.value().isSelf())
          .limit(1)
          .forEach(
              address ->
                  draft.citing(
                      address.span(), "if CoreDNS forwards to this, that is CoreDNS itself"));
    }
    trace.stream()
        .flatMap(
            found -> Stream.concat(found.steps(Query.class), found.steps(Verdict.Forwarded.class)))
        .forEach(step -> draft.citing(step.evidence()));
    trace.map(Trace::needs).orElse(List.of(Logs.COREFILE)).forEach(draft::toBeConfirmedBy);
    lines.forEach(line -> draft.explaining(line.entry().evidence()));
    server.ifPresent(found -> draft.explaining(Probes.failures(context, found, any -> true)));
    draft
        .fix(
            sender
                .map(address -> "stop " + address + " from forwarding these names to CoreDNS")
                .orElse(LoopFixes.KUBELET))
        .fix(LoopFixes.named(List.of()));
    return Optional.of(new ForwardLoop(draft.about("log"), List.of()));
  }
}
