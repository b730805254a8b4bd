package dev.whydns.rules.cluster;

import dev.whydns.coredns.log.LogEntry;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.docker.ContainerRuntime;
import dev.whydns.docker.Selinux;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.PodFailure;
import dev.whydns.kubernetes.PodSpec;
import dev.whydns.kubernetes.PodStatus;
import dev.whydns.machine.Release;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.symptom.Symptom;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Docker before 17.03 cannot start a container that forbids privilege escalation while SELinux is
 * enabled, even in permissive mode.
 */
public final class SelinuxExecDenied extends Diagnosis {
  static final Rule RULE = Rule.of("coredns-selinux-exec-denied", SelinuxExecDenied::check);

  private static final Version FIRST_GOOD_DOCKER = new Version(17, 3, 0);

  private final Optional<Version> dockerVersion;

  private SelinuxExecDenied(Draft draft, Optional<Version> dockerVersion) {
    super(draft);
    this.dockerVersion = dockerVersion;
  }

  /** Returns the version of Docker, if the input shows it. */
  public Optional<Version> dockerVersion() {
    return dockerVersion;
  }

  private static Stream<SelinuxExecDenied> check(Context context) {
    List<Place> servers =
        context
            .places()
            .filter(place -> Pod.of(place).filter(Pod::isDnsServer).isPresent())
            .toList();
    // A log line that was pasted alone lands on the node, and one from 'docker logs' in a container
    // known by its id.
    List<Place> loose =
        context
            .places()
            .filter(
                place ->
                    place.kind() != Place.Kind.POD
                        && !place.all(PodFailure.ExecDenied.class).isEmpty())
            .filter(place -> place.kind() == Place.Kind.NODE || !servers.isEmpty())
            .toList();
    List<Place> witnesses = Stream.concat(servers.stream(), loose.stream()).toList();
    List<Evidence> symptoms =
        witnesses.stream()
            .flatMap(place -> place.all(PodFailure.ExecDenied.class).stream())
            .map(Symptom::evidence)
            .distinct()
            .toList();
    Optional<ContainerRuntime> runtime = ofOnlyNode(context, ContainerRuntime.class);
    Optional<Selinux> selinux = ofOnlyNode(context, Selinux.class);
    return (servers.isEmpty() ? loose : servers)
        .stream()
            .flatMap(place -> diagnose(context, place, runtime, selinux, symptoms).stream())
            .min(Comparator.comparing(diagnosis -> diagnosis.needs().size()))
            .stream();
  }

  private static Optional<SelinuxExecDenied> diagnose(
      Context context,
      Place place,
      Optional<ContainerRuntime> onlyRuntime,
      Optional<Selinux> onlySelinux,
      List<Evidence> symptoms) {
    Optional<ContainerRuntime> runtime =
        ofNode(place, ContainerRuntime.class).or(() -> onlyRuntime);
    Fact<Boolean> oldDocker =
        runtime
            .map(
                found ->
                    fact(
                        found.name().equals(ContainerRuntime.DOCKER)
                            && !found.version().isAtLeast(FIRST_GOOD_DOCKER),
                        found.span(),
                        "this Docker is older than 17.03"))
            .orElseGet(() -> Fact.unknown(new Need("docker version")));
    Fact<Boolean> selinux =
        ofNode(place, Selinux.class)
            .or(() -> onlySelinux)
            .map(
                found ->
                    fact(
                        found.enabled(),
                        found.span(),
                        "SELinux is enabled; permissive mode is enough"))
            .orElseGet(() -> Fact.unknown(new Need("getenforce")));
    List<Fact<Boolean>> conditions = List.of(forbidsEscalation(place), oldDocker, selinux);
    Optional<PodStatus> status = Pod.of(place).map(Pod::status);
    if (conditions.stream().anyMatch(condition -> condition.is(false))
        || status.flatMap(PodStatus::ready).filter(Located::value).isPresent()) {
      return Optional.empty();
    }
    Optional<Word> crashing =
        status
            .flatMap(PodStatus::state)
            .filter(state -> state.is("CrashLoopBackOff") || state.is("Error"));
    long unknown = conditions.stream().filter(Fact::isUnknown).count();
    boolean otherwiseLogged =
        !place.all(LogEntry.class).isEmpty() || Release.of(place, Program.COREDNS).isPresent();
    if (symptoms.isEmpty()
        && (otherwiseLogged
            || (unknown > 0 && !(unknown == 1 && oldDocker.isKnown() && crashing.isPresent())))) {
      conditions.stream().filter(any -> oldDocker.isKnown()).forEach(context::require);
      return Optional.empty();
    }
    Draft draft =
        Diagnosis.error(
                "CoreDNS cannot start: with SELinux enabled, Docker "
                    + runtime.map(found -> found.version().toString()).orElse("before 17.03")
                    + " may not run a container that has allowPrivilegeEscalation: false")
            .at(place)
            .about("coredns");
    draft
        .citing(conditions.get(0).isKnown() ? conditions.get(0).evidence() : symptoms)
        .explaining(symptoms);
    conditions.forEach(draft::restingOn);
    crashing.ifPresent(
        state -> draft.explaining(new Evidence(state.span(), "the pod keeps failing")));
    draft
        .fix("upgrade Docker to 17.03 or later")
        .fix(
            Fix.of("set allowPrivilegeEscalation to true for CoreDNS")
                .costing("its processes can then gain privileges")
                .loweringSecurity()
                .editing(
                    conditions.get(0).evidence().stream()
                        .map(line -> Edit.replace(line.span(), "true"))
                        .toList()))
        .fix(
            Fix.of("disable SELinux")
                .costing("the whole node loses that protection, and must reboot")
                .loweringSecurity());
    return Optional.of(new SelinuxExecDenied(draft, runtime.map(ContainerRuntime::version)));
  }

  private static Fact<Boolean> forbidsEscalation(Place place) {
    Optional<Pod> pod =
        Pod.of(place).filter(found -> found.spec().filter(PodSpec::isWhole).isPresent());
    if (pod.isEmpty()) {
      return Fact.unknown(Assumption.COREDNS_DNS_POLICY.settledBy());
    }
    return pod.get().containers().stream()
        .flatMap(container -> container.allowPrivilegeEscalation().stream())
        .filter(allowed -> !allowed.value())
        .findFirst()
        .map(
            line ->
                fact(
                    true,
                    line.span(),
                    "securityContext of "
                        + pod.get().specifiedBy()
                        + " forbids the SELinux transition at start"))
        .orElseGet(() -> Fact.known(false, Origin.configured()));
  }

  private static <T> Optional<T> ofNode(Place place, Class<T> type) {
    return place.node().orElse(place).latest(type);
  }

  /** What a pod's own node does not show is taken from the one node that does. */
  private static <T> Optional<T> ofOnlyNode(Context context, Class<T> type) {
    List<T> shown =
        context
            .places()
            .takeWhile(node -> node.kind() == Place.Kind.NODE)
            .flatMap(node -> node.latest(type).stream())
            .limit(2)
            .toList();
    return shown.size() == 1 ? Optional.of(shown.get(0)) : Optional.empty();
  }

  private static Fact<Boolean> fact(boolean holds, Span span, String note) {
    return Fact.known(holds, Origin.observed(new Evidence(span, note)));
  }
}
