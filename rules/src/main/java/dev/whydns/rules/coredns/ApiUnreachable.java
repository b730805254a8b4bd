package dev.whydns.rules.coredns;

import com.google.common.collect.Lists;
import dev.whydns.coredns.Directive;
import dev.whydns.coredns.log.LogEntry;
import dev.whydns.coredns.log.LogEntry.ApiFailure;
import dev.whydns.coredns.log.LogEntry.ApiWait;
import dev.whydns.coredns.log.WholeLog;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Endpoint;
import dev.whydns.rules.topic.ServerTopics;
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
import dev.whydns.view.PlaceView;
import dev.whydns.view.View;
import dev.whydns.view.cluster.ClusterNaming;
import dev.whydns.view.cluster.ClusterView;
import dev.whydns.view.cluster.PodView;
import dev.whydns.view.coredns.CoreDnsStep;
import dev.whydns.view.step.NoListener;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * {@code coredns-api-unreachable}: CoreDNS cannot read the cluster's objects from the API server.
 */
public final class ApiUnreachable extends Diagnosis {
  static final Rule RULE =
      ServerTopics.COREDNS.rule("coredns-api-unreachable", ApiUnreachable::find);

  private static final int HTTPS_PORT = 443;
  private static final String PEER = "the API server";
  private static final Need PODS = new Need("kubectl -n kube-system get pods -l k8s-app=kube-dns");

  /** The readiness probe asks every ten seconds, so this many lines are more than a slow start. */
  private static final int LONG_WAIT = 3;

  /** Services, endpoints and namespaces, each with a request of its own. */
  private static final int KINDS_WATCHED = 3;

  private final Optional<Endpoint> apiServer;

  private ApiUnreachable(Draft draft, Optional<Endpoint> apiServer) {
    super(draft);
    this.apiServer = apiServer;
  }

  /** Returns the address at which CoreDNS tries to reach it, if the input names that. */
  public Optional<Endpoint> apiServer() {
    return apiServer;
  }

  private static List<ApiUnreachable> find(Context context) {
    View view = context.view();
    List<LogLine<ApiFailure>> lines = LogLine.all(view, ApiFailure.class);
    if (!lines.isEmpty()) {
      return List.of(fromLog(context, lines));
    }
    for (Probing probing : Probing.all(view)) {
      Optional<ApiUnreachable> blocked = fromModel(probing);
      if (blocked.isPresent()) {
        return List.of(blocked.get());
      }
    }
    return LogLine.all(view, ApiWait.class).stream()
        .filter(ApiUnreachable::isStuck)
        .limit(1)
        .map(line -> fromWait(context, line))
        .toList();
  }

  private static ApiUnreachable fromLog(Context context, List<LogLine<ApiFailure>> lines) {
    LogLine<ApiFailure> first = lines.get(0);
    ApiFailure entry = first.entry();
    List<Evidence> failed = first.writer().map(ApiUnreachable::symptoms).orElse(List.of());
    boolean over =
        failed.isEmpty()
            && lines.stream()
                .allMatch(
                    line ->
                        line.entry().cause().liesInTheNetwork()
                            && (hasRecovered(line) || wasNotRepeated(line)));
    String how =
        "the request "
            + entry.cause().verb()
            + (over ? ", though a later one has got through" : "");
    Draft draft =
        describe(over ? Severity.INFO : Severity.ERROR, entry.server(), how).at(first.place());
    lines.forEach(line -> draft.explaining(line.evidence()));
    draft.explaining(failed);
    entry
        .server()
        .ifPresent(api -> draft.breaking(connect(context.view().at(first.origin()), api)));
    draft.fix(PathAdvice.fix(entry.cause(), PEER, Optional.empty()));
    PathAdvice.askForRules(context, first.origin(), entry.cause());
    return new ApiUnreachable(draft, entry.server());
  }

  private static Optional<ApiUnreachable> fromModel(Probing probing) {
    Optional<Directive> plugin =
        probing.server().directives("kubernetes").stream()
            .filter(
                line -> line.options("endpoint").isEmpty() && line.options("kubeconfig").isEmpty())
            .findFirst();
    Optional<Endpoint> api = apiAddress(probing.view());
    if (plugin.isEmpty() || api.isEmpty()) {
      return Optional.empty();
    }
    Trace trace = connect(probing.view().at(probing.place()), api.get());
    List<Evidence> obstacle = lastEvidence(trace);
    if (trace.outcome() != Outcome.FAILED || obstacle.isEmpty() || trace.has(NoListener.class)) {
      return Optional.empty();
    }
    Draft draft =
        describe(Severity.ERROR, api, "its packets are stopped on the way")
            .at(probing.place())
            .citing(obstacle)
            .citing(plugin.get().head(), "this needs the API server")
            .assuming(trace.assumptions())
            .breaking(trace)
            .explaining(symptoms(probing))
            .fix("let the CoreDNS pods open TCP connections to the API server");
    trace.needs().forEach(draft::toBeConfirmedBy);
    return Optional.of(new ApiUnreachable(draft, api));
  }

  private static List<Evidence> lastEvidence(Trace trace) {
    for (Step step : Lists.reverse(trace.steps())) {
      if (!(step.decision() instanceof Query) && !step.evidence().isEmpty()) {
        return step.evidence();
      }
    }
    return List.of();
  }

  /** Some releases log nothing but that they wait. */
  private static boolean isStuck(LogLine<ApiWait> line) {
    boolean exits =
        !line.place().all(LogEntry.LoopDetected.class).isEmpty()
            || !line.place().all(LogEntry.StartFailure.class).isEmpty();
    return !exits
        && !hasRecovered(line)
        && (readiness(line).isPresent() || line.entry().times() >= LONG_WAIT);
  }

  private static ApiUnreachable fromWait(Context context, LogLine<ApiWait> line) {
    Draft draft =
        describe(Severity.ERROR, Optional.empty(), "it is still waiting for them")
            .at(line.place())
            .citing(List.of(line.evidence()));
    readiness(line)
        .ifPresentOrElse(
            column -> draft.explaining(new Evidence(column.span(), "the pod is not ready")),
            () -> draft.toBeConfirmedBy(PODS));
    if (line.writer().isPresent()) {
      PlaceView origin = line.view().at(line.origin());
      draft.explaining(symptoms(line.writer().get()));
      apiAddress(line.view()).ifPresent(api -> draft.breaking(connect(origin, api)));
    }
    draft.fix(PathAdvice.fix(LogEntry.Cause.UNSTATED, PEER, Optional.empty()));
    PathAdvice.askForRules(context, line.place(), LogEntry.Cause.UNSTATED);
    return new ApiUnreachable(draft, Optional.empty());
  }

  /**
   * Returns the readiness of a log's pod, or of the DNS pods if it is not known whose log it is.
   */
  private static Optional<Located<Boolean>> readiness(LogLine<?> line) {
    ClusterView cluster = ClusterView.of(line.view());
    Function<Place, Optional<Located<Boolean>>> ready =
        place -> cluster.pod(place).flatMap(PodView::ready);
    Stream<Located<Boolean>> ofDnsPods =
        cluster.dns().pods().stream().flatMap(pod -> ready.apply(pod).stream());
    return ready.apply(line.place()).or(() -> ofDnsPods.min(Comparator.comparing(Located::value)));
  }

  /** A server that waited has reached the API server once it is ready or answers for a service. */
  private static boolean hasRecovered(LogLine<?> line) {
    if (line.place().all(ApiWait.class).isEmpty()) {
      return false;
    }
    ClusterNaming names = ClusterView.of(line.view()).names();
    return readiness(line).filter(Located::value).isPresent()
        || line.place().all(LogEntry.LoggedQuery.class).stream()
            .filter(query -> Span.READING_ORDER.compare(query.span(), line.entry().span()) > 0)
            .anyMatch(query -> query.isAnswered() && names.isUnderServices(query.name()));
  }

  /** A request that fails is sent again within seconds, and each failure is logged. */
  private static boolean wasNotRepeated(LogLine<ApiFailure> line) {
    long failures =
        line.entry()
            .span()
            .source()
            .text()
            .lines()
            .filter(text -> text.contains("ailed to "))
            .count();
    return !line.place().all(WholeLog.class).isEmpty()
        && failures <= KINDS_WATCHED
        && readiness(line).filter(Located::value).isPresent();
  }

  private static Optional<Endpoint> apiAddress(View view) {
    return ClusterView.of(view)
        .service("default", "kubernetes")
        .flatMap(service -> service.addresses().stream().findFirst())
        .map(address -> new Endpoint(address.value(), HTTPS_PORT));
  }

  /** A query over TCP takes the same way as CoreDNS's connection does. */
  private static Trace connect(PlaceView from, Endpoint api) {
    return from.view().trace(from.outsideLookup().by(Client.DIG).overTcp().at(api));
  }

  /** Until it has synced, CoreDNS is not ready, so its service passes it no lookup at all. */
  private static List<Evidence> symptoms(Probing probing) {
    List<Evidence> symptoms = new ArrayList<>(probing.failures(any -> true));
    symptoms.addAll(probing.loggedFailures(trace -> !trace.has(CoreDnsStep.Forwarded.class)));
    return symptoms;
  }

  private static Draft describe(Severity severity, Optional<Endpoint> api, String how) {
    String where = api.map(endpoint -> " at " + endpoint).orElse("");
    String message = "CoreDNS cannot learn the cluster's names from the API server%s: %s";
    return Diagnosis.draft(severity, message.formatted(where, how)).about("api");
  }
}
