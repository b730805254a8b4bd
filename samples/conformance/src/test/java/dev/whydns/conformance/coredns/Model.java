package dev.whydns.conformance.coredns;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.whydns.WhyDns;
import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.diagnosis.Report;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.parsers.assembly.SnapshotBuilder;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.coredns.release.LineFault;
import dev.whydns.simulation.coredns.release.StartUp;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import dev.whydns.source.Version;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** whydns's side of the comparison, which gets the same files and objects as the real server. */
record Model(Version release) {
  private static final Set<String> REFUSALS =
      Set.of(
          "coredns-plugin-unavailable",
          "coredns-option-removed",
          "coredns-invalid-setting",
          "coredns-duplicate-zone");

  static Stream<String> corefilesIn(Source manifest) {
    return WhyDns.snapshot().add(manifest).build().places().stream()
        .flatMap(place -> place.all(CoreDnsInstance.class).stream())
        .map(instance -> instance.corefile().source().text())
        .distinct();
  }

  /** Returns why the server will not start, if whydns says that it will not. */
  Optional<String> refusal(String corefile) {
    Report report = WhyDns.check(host(corefile).build());
    Stream<String> syntax =
        report.problems().stream()
            .filter(problem -> problem.severity() == Severity.ERROR)
            .map(Problem::message);
    Stream<String> settings =
        report.findings().stream()
            .filter(
                finding ->
                    finding.severity() == Severity.ERROR && REFUSALS.contains(finding.id().text()))
            .map(finding -> finding.diagnosis().message());
    return Stream.concat(syntax, settings).findFirst().or(() -> missingPlugin(report));
  }

  Snapshot snapshot(String corefile) {
    SnapshotBuilder builder = host(corefile).down(Surroundings.CLOSED);
    Surroundings.UPSTREAMS.forEach(
        address ->
            builder.zone(address, Source.of(address + ".zone", Surroundings.zoneOf(address))));
    String objects =
        Cluster.RESOURCES.stream()
            .map(resource -> "$ kubectl get " + resource + " -A -o json\n" + Cluster.list(resource))
            .collect(joining());
    return builder.add(Source.of("cluster.txt", objects)).build();
  }

  static Trace explain(Snapshot snapshot, LookupGenerator.Question question) {
    return WhyDns.explain(
        snapshot,
        Lookup.of(question.name())
            .from("server")
            .by(Client.DIG)
            .ofType(new RecordType(question.type()))
            .at(Endpoint.dns(IpAddress.LOOPBACK)));
  }

  static Result result(Trace trace) {
    Reply reply =
        trace
            .decisions(Reply.class)
            .reduce((first, last) -> last)
            .orElse(Reply.of(Reply.Kind.UNDECIDED));
    return new Result(
        reply.isLost() ? Reply.Kind.SILENCE : reply.kind(),
        Set.copyOf(reply.records()),
        trace
            .decisions(Query.class)
            .filter(query -> Surroundings.UPSTREAMS.contains(query.server().address().toString()))
            .map(query -> Result.question(query.server().address(), query.name(), query.type()))
            .collect(toSet()));
  }

  private SnapshotBuilder host(String corefile) {
    return WhyDns.snapshot()
        .version("coredns", release.toString())
        .node(
            "server",
            node -> {
              Surroundings.FILES.forEach((path, text) -> node.file(path, Source.of(path, text)));
              node.file(RealCoreDns.COREFILE.toString(), Source.of("Corefile", corefile))
                  .running("coredns");
            });
  }

  /** A bare Corefile cannot show that the build is the stock one, as the server under test is. */
  private static Optional<String> missingPlugin(Report report) {
    return report.snapshot().places().stream()
        .flatMap(place -> place.all(CoreDnsInstance.class).stream())
        .map(
            found ->
                new CoreDnsInstance(
                    found.corefile(),
                    found.version(),
                    CoreDnsInstance.Build.STOCK,
                    found.defaultPort()))
        .flatMap(stock -> StartUp.of(stock).faults().stream())
        .filter(fault -> fault.kind() == LineFault.Kind.PLUGIN)
        .map(LineFault::complaint)
        .findFirst();
  }
}
