package dev.whydns.rules.coredns;

import dev.whydns.coredns.log.LogEntry.LoopDetected;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import dev.whydns.view.SampleNames;
import dev.whydns.view.View;
import dev.whydns.view.coredns.CoreDns;
import dev.whydns.view.coredns.CoreDnsStep;
import dev.whydns.view.server.Server;
import dev.whydns.view.step.Loop;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code coredns-forward-loop}: forwarding leads back to the same CoreDNS. */
public final class ForwardLoop extends Diagnosis {
  static final Rule RULE = ServerTopics.COREDNS.rule("coredns-forward-loop", ForwardLoop::find);

  private final List<Endpoint> cycle;

  private ForwardLoop(Draft draft, List<Loop.Hop> hops) {
    super(draft);
    this.cycle = hops.stream().map(hop -> hop.next().endpoint()).toList();
  }

  /**
   * Returns the addresses to which a query is sent in turn, from CoreDNS's upstream to the one that
   * is CoreDNS again. It is empty if only the log shows the loop.
   */
  public List<Endpoint> cycle() {
    return cycle;
  }

  private static List<ForwardLoop> find(Context context) {
    Collection<ForwardingCycle> cycles = ForwardingCycle.all(context.view());
    if (!cycles.isEmpty()) {
      return cycles.stream()
          .filter(cycle -> !cycle.isRefuted())
          .map(ForwardLoop::fromModel)
          .toList();
    }
    List<LogLine<LoopDetected>> lines =
        LogLine.all(context.view(), LoopDetected.class).stream()
            .filter(line -> UpstreamUnreachable.unansweredProbe(line).isEmpty())
            .toList();
    return lines.isEmpty() ? List.of() : List.of(fromLog(lines));
  }

  private static ForwardLoop fromModel(ForwardingCycle cycle) {
    Probing probing = cycle.probing();
    boolean exits = cycle.stopsServer();
    Draft draft = Diagnosis.error(message(cycle)).at(probing.place());
    cite(cycle, draft);
    if (cycle.trace().assumptions().contains(Assumption.COREDNS_IMPORTS)) {
      draft.assuming(Assumption.COREDNS_IMPORTS);
    }
    draft
        .assuming(cycle.loop().assumptions())
        .breaking(cycle.trace())
        .explaining(cycle.logged())
        .explaining(probing.failures(trace -> exits || cycle.isOn(trace)))
        .explaining(probing.loggedFailures(cycle::isOn));
    new LoopFixes(probing, cycle.upstream()).all().forEach(draft::fix);
    return new ForwardLoop(draft, cycle.hops());
  }

  private static String message(ForwardingCycle cycle) {
    List<String> others = new ArrayList<>();
    for (int at = 1; at < cycle.hops().size(); at++) {
      Server server = cycle.hops().get(at).server();
      Endpoint address = cycle.hops().get(at - 1).next().endpoint();
      others.add(
          server.equals(cycle.probing().server()) ? "itself" : server.name() + " at " + address);
    }
    DomainName name = cycle.loop().name();
    return "CoreDNS forwards %s to %s, %s"
        .formatted(
            (SampleNames.isSample(name) ? "" : "queries for ") + Probing.spoken(name),
            others.isEmpty()
                ? "itself"
                : String.join(", then ", others) + ", which sends them back",
            cycle.stopsServer()
                ? "and will exit at start-up"
                : "so they go round until they time out");
  }

  private static void cite(ForwardingCycle cycle, Draft draft) {
    boolean direct = cycle.hops().size() == 1;
    boolean ownLoopback = direct && cycle.upstream().endpoint().address().isSelf();
    if (ownLoopback && cycle.probing().place().kind() == Place.Kind.POD) {
      draft.citing(cycle.blamed(), "inside the CoreDNS pod, this is CoreDNS");
    } else if (direct) {
      draft.citing(cycle.blamed(), "this is CoreDNS itself");
    }
    cycle.hops().forEach(hop -> draft.citing(hop.next().why()));
    if (!ownLoopback) {
      cycle.hops().forEach(hop -> draft.citing(hop.nextListens().evidence()));
    }
  }

  private static ForwardLoop fromLog(List<LogLine<LoopDetected>> lines) {
    LogLine<LoopDetected> first = lines.get(0);
    DomainName zone = first.entry().zone();
    Optional<Trace> probe =
        first.writer().flatMap(server -> server.ask(zone.isRoot() ? View.OUTSIDE_NAME : zone));
    Optional<IpAddress> sender = first.entry().sender().filter(address -> !address.isLoopback());
    String from = sender.map(address -> " from " + address).orElse("");
    Draft draft =
        Diagnosis.error("CoreDNS exits because what it forwards comes back to it" + from)
            .at(first.place())
            .about("log");
    if (probe.isPresent()) {
      probe.get().steps(Query.class).forEach(step -> draft.citing(step.evidence()));
      probe.get().steps(CoreDnsStep.Forwarded.class).forEach(step -> draft.citing(step.evidence()));
    } else if (first.writer().isEmpty() && sender.isEmpty()) {
      loopbackServer(first)
          .ifPresent(
              span -> draft.citing(span, "if CoreDNS forwards to this, that is CoreDNS itself"));
    }
    probe.map(Trace::needs).orElse(List.of(CoreDns.COREFILE)).forEach(draft::toBeConfirmedBy);
    lines.forEach(line -> draft.explaining(line.evidence()));
    draft.explaining(first.failedLookups());
    LoopFixes.forLog(sender).forEach(draft::fix);
    return new ForwardLoop(draft, List.of());
  }

  /** Finds a loopback nameserver in a resolv.conf that the log's writer may have been given. */
  private static Optional<Span> loopbackServer(LogLine<?> line) {
    Stream<Place> nodes =
        line.view().snapshot().places().stream().filter(place -> place.kind() == Place.Kind.NODE);
    return Stream.concat(Stream.of(line.place()), nodes)
        .flatMap(place -> line.view().at(place).resolvConf().value().stream())
        .flatMap(conf -> ResolvReader.coreDns().read(conf).nameservers().stream())
        .filter(server -> server.value().isSelf())
        .map(Located::span)
        .findFirst();
  }
}
