package dev.whydns.rules.cluster;

import dev.whydns.cluster.KubeletView;
import dev.whydns.cluster.PodFailure;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.ClusterTopics;
import dev.whydns.rules.topic.Topic;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.symptom.Symptom;
import dev.whydns.view.cluster.ClusterView;
import dev.whydns.view.cluster.PodView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Docker before 17.03 cannot start a container that forbids privilege escalation while SELinux is
 * enabled, even in permissive mode.
 */
public final class SelinuxExecDenied extends Diagnosis {
  static final Rule RULE =
      ClusterTopics.RUNTIME
          .or(Topic.of(PodFailure.ExecDenied.class))
          .rule("coredns-selinux-exec-denied", SelinuxExecDenied::check);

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

  /** A place where CoreDNS may run, and what the fault takes there. */
  private record Site(
      Place place, Optional<PodView> pod, Fact<Version> docker, Fact<Boolean> selinux) {
    Fact<Boolean> forbidsEscalation() {
      return pod.map(PodView::forbidsPrivilegeEscalation)
          .filter(fact -> !fact.isUnknown())
          .orElse(Fact.unknown(Assumption.COREDNS_DNS_POLICY.settledBy()));
    }

    List<Fact<?>> conditions() {
      return List.of(forbidsEscalation(), docker, selinux);
    }

    long unknowns() {
      return conditions().stream().filter(Fact::isUnknown).count();
    }

    boolean isRuledOut() {
      return forbidsEscalation().is(false)
          || selinux.is(false)
          || docker.isAbsent()
          || docker.value().filter(version -> version.isAtLeast(FIRST_GOOD_DOCKER)).isPresent()
          || pod.flatMap(PodView::ready).filter(Located::value).isPresent();
    }

    Optional<Word> crash() {
      return pod.flatMap(PodView::state)
          .filter(state -> state.is("CrashLoopBackOff") || state.is("Error"));
    }

    /** A crashing pod stands in for one unknown condition, but not for the version of Docker. */
    boolean isShownWithoutError() {
      boolean hasRun = pod.filter(PodView::hasStartedCoreDns).isPresent();
      return !hasRun && docker.isKnown() && unknowns() <= (crash().isPresent() ? 1 : 0);
    }
  }

  private static List<SelinuxExecDenied> check(Context context) {
    ClusterView cluster = ClusterView.of(context.view());
    List<Place> servers =
        cluster.pods().stream().filter(PodView::isDnsServer).map(PodView::place).toList();
    List<Place> otherLogs =
        context.places().filter(place -> mayHoldLog(place, !servers.isEmpty())).toList();
    List<Evidence> errors =
        Stream.concat(servers.stream(), otherLogs.stream())
            .flatMap(place -> place.all(PodFailure.ExecDenied.class).stream())
            .map(Symptom::evidence)
            .toList();
    List<Site> sites = new ArrayList<>();
    for (Place place : servers.isEmpty() ? otherLogs : servers) {
      KubeletView kubelet = cluster.kubelet(place);
      Site site = new Site(place, cluster.pod(place), kubelet.dockerVersion(), kubelet.selinux());
      if (site.isRuledOut()) {
        continue;
      }
      if (!errors.isEmpty() || site.isShownWithoutError()) {
        sites.add(site);
      } else if (site.docker.isKnown()) {
        site.conditions().forEach(context::require);
      }
    }
    return sites.stream()
        .min(Comparator.comparing(Site::unknowns))
        .map(best -> describe(best, errors))
        .stream()
        .toList();
  }

  /** An error pasted alone lands on the node, and one from {@code docker logs} in a container. */
  private static boolean mayHoldLog(Place place, boolean dnsPodsShown) {
    return !place.all(PodFailure.ExecDenied.class).isEmpty()
        && (place.kind() == Place.Kind.NODE
            || (place.kind() == Place.Kind.CONTAINER && dnsPodsShown));
  }

  private static SelinuxExecDenied describe(Site site, List<Evidence> errors) {
    Fact<Boolean> forbids = site.forbidsEscalation();
    Draft draft =
        error(
                "CoreDNS cannot start: with SELinux enabled, Docker "
                    + site.docker.value().map(Version::toString).orElse("before 17.03")
                    + " may not run a container that has allowPrivilegeEscalation: false")
            .at(site.place)
            .about("coredns")
            .citing(forbids.isKnown() ? forbids.evidence() : errors)
            .explaining(errors);
    for (Evidence version : site.docker.evidence()) {
      draft.citing(version.span(), "this Docker is older than 17.03");
    }
    site.conditions().forEach(draft::restingOn);
    site.crash()
        .ifPresent(state -> draft.explaining(new Evidence(state.span(), "the pod keeps failing")));
    return new SelinuxExecDenied(addFixes(draft, forbids.evidence()), site.docker.value());
  }

  private static Draft addFixes(Draft draft, List<Evidence> forbidding) {
    List<Edit> allow = forbidding.stream().map(line -> Edit.replace(line.span(), "true")).toList();
    return draft
        .fix("upgrade Docker to 17.03 or later")
        .fix(
            Fix.of("set allowPrivilegeEscalation to true for CoreDNS")
                .costing("its processes can then gain privileges")
                .loweringSecurity()
                .editing(allow))
        .fix(
            Fix.of("disable SELinux")
                .costing("the whole node loses that protection, and must reboot")
                .loweringSecurity());
  }
}
