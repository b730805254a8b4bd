package dev.whydns.rules.container;

import static java.util.stream.Collectors.groupingBy;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.kubernetes.DnsPolicy;
import dev.whydns.kubernetes.Pod;
import dev.whydns.machine.SocketTable;
import dev.whydns.net.IpAddress;
import dev.whydns.resolved.state.ResolvConfMode;
import dev.whydns.rules.edits.ManifestEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.simulation.Layers;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.kubernetes.PodClasses;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Severity;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.NoListener;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A pod or container has its own loopback, so a nameserver there is not the host's resolver. */
public final class LoopbackNameserver extends Diagnosis {
  static final Rule RULE = Rule.of("container-loopback-nameserver", LoopbackNameserver::check);

  private final IpAddress nameserver;

  private LoopbackNameserver(Draft draft, IpAddress nameserver) {
    super(draft);
    this.nameserver = nameserver;
  }

  /** Returns the loopback address on which nothing listens. */
  public IpAddress nameserver() {
    return nameserver;
  }

  private record Miss(Trace trace, NoListener step) {}

  private static Stream<LoopbackNameserver> check(Context context) {
    return context
        .plannedTraces()
        .filter(trace -> trace.lookup().server().isEmpty())
        .flatMap(
            trace ->
                trace
                    .decisions(NoListener.class)
                    .filter(
                        step ->
                            step.sender().equals(trace.origin()) && isOwnLoopback(context, step))
                    .map(step -> new Miss(trace, step)))
        .collect(
            groupingBy(
                miss -> miss.step().server().why().get(0).span(),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .flatMap(misses -> diagnose(context, misses).stream());
  }

  private static boolean isOwnLoopback(Context context, NoListener step) {
    Place place = step.sender();
    // A client with no nameserver also asks loopback, but that is another fault.
    return place.kind() != Place.Kind.NODE
        && !Network.sharesHostNetwork(place)
        && step.server().endpoint().address().isLoopback()
        && !step.server().why().isEmpty()
        && Layers.resolvConf(context.snapshot(), place).value().stream()
            .flatMap(conf -> conf.lines("nameserver").stream())
            .flatMap(line -> line.arguments().stream().limit(1))
            .anyMatch(
                word ->
                    IpAddress.parseLenient(word.text())
                        .equals(Optional.of(step.server().endpoint().address())));
  }

  private static Optional<LoopbackNameserver> diagnose(Context context, List<Miss> misses) {
    NoListener step = misses.get(0).step();
    Place place = step.sender();
    IpAddress address = step.server().endpoint().address();
    Set<Trace> traces =
        misses.stream().map(Miss::trace).collect(Collectors.toCollection(LinkedHashSet::new));
    boolean fatal = traces.stream().anyMatch(trace -> trace.outcome().isFailure());
    boolean sidecar =
        Pod.of(place).filter(PodClasses::mayServeDns).isPresent()
            && SocketTable.listenerAt(place, SocketTable.Protocol.UDP, step.server().endpoint())
                .isUnknown();
    if (fatal
        && context
            .view()
            .sightings()
            .anyWorks(trace -> traces.contains(trace) && trace.outcome().isFailure())) {
      return Optional.empty();
    }
    long others =
        traces.stream()
                .map(Trace::origin)
                .distinct()
                .flatMap(origin -> PodClasses.peers(context.snapshot(), origin).stream())
                .distinct()
                .count()
            - 1;
    Draft draft =
        Diagnosis.draft(
                fatal ? Severity.ERROR : Severity.WARNING,
                place
                    + (others > 0
                        ? " (like " + Prose.count(others, "other pod", "other pods") + ")"
                        : "")
                    + " has "
                    + address
                    + " as a nameserver, but that is its own loopback, where nothing listens"
                    + (fatal ? ", so its lookups fail" : ""))
            .at(place)
            .about(address)
            .citing(step.server().why())
            .assuming(step.server().assumptions())
            .restingOn(step.proof())
            .explaining(
                context
                    .view()
                    .sightings()
                    .failures(trace -> traces.contains(trace) && trace.outcome().isFailure()));
    traces.forEach(draft::breaking);
    if (sidecar) {
      draft.toBeConfirmedBy(SocketTable.COMMAND);
    }
    return Optional.of(
        new LoopbackNameserver(withFixes(draft, context.snapshot(), place, address), address));
  }

  private static Draft withFixes(Draft draft, Snapshot snapshot, Place place, IpAddress address) {
    Optional<Pod> pod = Pod.of(place);
    if (place.kind() == Place.Kind.CONTAINER) {
      return draft
          .fix(
              "name a server that the container can reach, with --dns or with \"dns\" in"
                  + " daemon.json")
          .fix(Fix.of("run it with --network host").costing("it loses its own network"));
    }
    Optional<Word> own =
        pod.flatMap(Pod::spec).stream()
            .flatMap(spec -> spec.dnsConfig().nameservers().stream())
            .filter(word -> word.is(address.toString()))
            .findFirst();
    if (own.isPresent()) {
      return draft.fix(
          Fix.of("replace " + address + " in the pod's dnsConfig with a server that it can reach")
              .askingFor(Words.SERVER, other -> Words.replace(own.get(), other)));
    }
    return draft
        .fix(
            address.equals(IpAddress.of("127.0.0.53"))
                ? Fix.of(
                        "set the kubelet's resolvConf to "
                            + ResolvConfMode.UPLINK_FILE
                            + ", and recreate the pod")
                    .editing(
                        ManifestEdits.setResolvConf(snapshot, place, ResolvConfMode.UPLINK_FILE))
                : Fix.of(
                    "point the kubelet's resolvConf at a file that lists the real upstream servers,"
                        + " and recreate the pod"))
        .fix(
            Fix.of("give the pod dnsPolicy ClusterFirst")
                .costing("its lookups then depend on the cluster's DNS")
                .editing(ManifestEdits.setDnsPolicy(place, DnsPolicy.CLUSTER_FIRST)));
  }
}
