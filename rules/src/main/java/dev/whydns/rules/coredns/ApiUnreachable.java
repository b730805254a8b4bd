package dev.whydns.rules.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.coredns.log.LogEntry;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.Pod;
import dev.whydns.net.Endpoint;
import dev.whydns.simulation.Planner;
import dev.whydns.simulation.coredns.CoreDnsServer;
import dev.whydns.simulation.coredns.Verdict;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.source.Span;
import dev.whydns.trace.Client;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Query;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.NoListener;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * {@code coredns-api-unreachable}: CoreDNS cannot read the cluster's objects from the API server.
 */
public final class ApiUnreachable extends Diagnosis {
  static final Rule RULE = Rule.of("coredns-api-unreachable", ApiUnreachable::check);

  private static final int HTTPS_PORT = 443;

  /** The readiness probe asks every ten seconds, so this many lines are more than a slow start. */
  private static final int LONG_WAIT = 3;

  private final Optional<Endpoint> apiServer;

  private ApiUnreachable(Draft draft, Optional<Endpoint> apiServer) {
    super(draft);
    this.apiServer = apiServer;
  }

  /** Returns the address at which CoreDNS tries to reach it, if the input names that. */
  public Optional<Endpoint> apiServer() {
    return apiServer;
  }

  private static Stream<ApiUnreachable> check(Context context) {
    List<Logs.Logged<LogEntry.ApiFailure>> lines = Logs.all(context, LogEntry.ApiFailure.class);
    if (!lines.isEmpty()) {
      return Stream.of(fromLog(context, lines));
    }
    return Stream.concat(
            CoreDnsServer.distinct(context.snapshot()).stream()
                .flatMap(server -> fromRules(context, server).stream()),
            Logs.all(context, LogEntry.ApiWait.class).stream()
                .flatMap(line -> fromWait(context, line).stream()))
        .limit(1);
  }

  /** Some releases log nothing but that they wait. */
  private static Optional<ApiUnreachable> fromWait(
      Context context, Logs.Logged<LogEntry.ApiWait> line) {
    Optional<Located<Boolean>> ready = readiness(context, line.place());
    boolean exits =
        !line.place().all(LogEntry.LoopDetected.class).isEmpty()
            || !line.place().all(LogEntry.StartFailure.class).isEmpty();
    if (exits
        || hasRecovered(context, line.place(), line.entry())
        || (ready.isEmpty() && line.entry().times() < LONG_WAIT)) {
      return Optional.empty();
    }
    Draft draft =
        draft(Severity.ERROR, Optional.empty(), "it is still waiting for them")
            .at(line.place())
            .citing(List.of(line.entry().evidence()));
    ready.ifPresentOrElse(
        column -> draft.explaining(new Evidence(column.span(), "the pod is not ready")),
        () ->
            draft.toBeConfirmedBy(new Need("kubectl -n kube-system get pods -l k8s-app=kube-dns")));
    Logs.writer(context, line.place())
        .ifPresent(
            server -> {
              draft.explaining(clusterFailures(context, server));
              apiAddress(context)
                  .ifPresent(api -> draft.breaking(connect(context, server.place(), api)));
            });
    PathAdvice.add(
        context, draft, line.place(), LogEntry.Cause.UNSTATED, "the API server", Optional.empty());
    return Optional.of(new ApiUnreachable(draft, Optional.empty()));
  }

  /**
   * Returns the readiness of a log's pod, or of the DNS pods if it is not known whose log it is.
   */
  private static Optional<Located<Boolean>> readiness(Context context, Place place) {
    return Pod.of(place)
        .flatMap(pod -> pod.status().ready())
        .or(
            () ->
                context
                    .places()
                    .flatMap(any -> Pod.of(any).stream())
                    .filter(pod -> pod.isDnsServer() && !pod.isNodeLocalCache())
                    .flatMap(pod -> pod.status().ready().stream())
                    .min(Comparator.comparing(Located::value)));
  }

  /**
   * A server that waited for the API server has reached it once it is ready, or goes on to answer
   * for a service.
   */
  private static boolean hasRecovered(Context context, Place place, LogEntry last) {
    return !place.all(LogEntry.ApiWait.class).isEmpty()
        && (readiness(context, place).filter(Located::value).isPresent()
            || place.all(LogEntry.LoggedQuery.class).stream()
                .anyMatch(
                    query ->
                        query.isAnswered()
                            && query.name().labels().contains("svc")
                            && Span.READING_ORDER.compare(query.span(), last.span()) > 0));
  }

  private static Optional<Endpoint> apiAddress(Context context) {
    return Cluster.of(context.snapshot())
        .service(Metadata.DEFAULT_NAMESPACE, "kubernetes")
        .flatMap(service -> service.addresses().stream().findFirst())
        .map(address -> new Endpoint(address.value(), HTTPS_PORT));
  }

  private static ApiUnreachable fromLog(
      Context context, List<Logs.Logged<LogEntry.ApiFailure>> lines) {
    Logs.Logged<LogEntry.ApiFailure> first = lines.get(0);
    LogEntry.ApiFailure entry = first.entry();
    Optional<CoreDnsServer> server = Logs.writer(context, first.place());
    Place place = server.map(CoreDnsServer::place).orElse(first.place());
    List<Evidence> failed = server.map(found -> clusterFailures(context, found)).orElse(List.of());
    boolean over =
        failed.isEmpty()
            && lines.stream()
                .allMatch(
                    line ->
                        line.entry().cause().liesInTheNetwork()
                            && hasRecovered(context, line.place(), line.entry()));
    Draft draft =
        draft(
                over ? Severity.INFO : Severity.ERROR,
                entry.server(),
                "the request "
                    + entry.cause().verb()
                    + (over ? ", though a later one has got through" : ""))
            .at(first.place());
    lines.forEach(line -> draft.explaining(line.entry().evidence()));
    draft.explaining(failed);
    entry.server().ifPresent(endpoint -> draft.breaking(connect(context, place, endpoint)));
    PathAdvice.add(context, draft, place, entry.cause(), "the API server", Optional.empty());
    return new ApiUnreachable(draft, entry.server());
  }

  private static Optional<ApiUnreachable> fromRules(Context context, CoreDnsServer server) {
    Optional<Directive> plugin =
        server.instance().corefile().blocks().stream()
            .flatMap(block -> block.directives("kubernetes").stream())
            .filter(
                line -> line.options("endpoint").isEmpty() && line.options("kubeconfig").isEmpty())
            .findFirst();
    Optional<Endpoint> api = apiAddress(context);
    if (plugin.isEmpty() || api.isEmpty()) {
      return Optional.empty();
    }
    Trace trace = connect(context, server.place(), api.get());
    List<Evidence> way =
        trace.steps().stream()
            .filter(step -> !(step.decision() instanceof Query))
            .map(Step::evidence)
            .filter(lines -> !lines.isEmpty())
            .reduce((first, second) -> second)
            .orElse(List.of());
    if (trace.outcome() != Outcome.FAILED
        || way.isEmpty()
        || trace.steps(NoListener.class).findAny().isPresent()) {
      return Optional.empty();
    }
    Draft draft =
        draft(Severity.ERROR, api, "its packets are stopped on the way")
            .at(server.place())
            .citing(way)
            .citing(plugin.get().head(), "this needs the API server")
            .assuming(trace.assumptions())
            .breaking(trace)
            .explaining(clusterFailures(context, server));
    trace.needs().forEach(draft::toBeConfirmedBy);
    return Optional.of(
        new ApiUnreachable(
            draft.fix("let the CoreDNS pods open TCP connections to the API server"), api));
  }

  /** A query over TCP takes the same way as CoreDNS's connection does. */
  private static Trace connect(Context context, Place place, Endpoint api) {
    return context.trace(Planner.outsideName(place).by(Client.DIG).overTcp().at(api));
  }

  /** Until it has synced, CoreDNS is not ready, and so gets no queries at all. */
  private static List<Evidence> clusterFailures(Context context, CoreDnsServer server) {
    return Stream.concat(
            Probes.failures(context, server, trace -> true).stream(),
            Probes.loggedFailures(
                context, server, trace -> trace.steps(Verdict.Forwarded.class).findAny().isEmpty())
                .stream())
        .toList();
  }

  private static Draft draft(Severity severity, Optional<Endpoint> api, String how) {
    return Diagnosis.draft(
            severity,
            "CoreDNS cannot learn the cluster's names from the API server"
                + api.map(endpoint -> " at " + endpoint).orElse("")
                + ": "
                + how)
        .about("api");
  }
}
