package dev.whydns.rules.packet;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.kernel.BridgeModule;
import dev.whydns.kernel.Sysctl;
import dev.whydns.kernel.TrackedFlow;
import dev.whydns.kubernetes.Pod;
import dev.whydns.machine.RouteTable;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.packet.PacketStep;
import dev.whydns.packet.Peer;
import dev.whydns.podnet.Cni;
import dev.whydns.podnet.KubeProxy;
import dev.whydns.podnet.PodNetwork;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.datapath.Bridge;
import dev.whydns.simulation.datapath.Guests;
import dev.whydns.simulation.datapath.Kernel;
import dev.whydns.simulation.datapath.Sender;
import dev.whydns.simulation.datapath.Transit;
import dev.whydns.simulation.datapath.Way;
import dev.whydns.simulation.kubernetes.DnsPods;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.symptom.UnexpectedReply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * {@code bridge-netfilter-off}: a reply from a DNS pod on the same bridge skips connection
 * tracking, and so keeps the pod's address as its source.
 */
public final class BridgeNetfilterOff extends Diagnosis {
  static final Rule RULE = Rule.of("bridge-netfilter-off", BridgeNetfilterOff::check);

  private BridgeNetfilterOff(Draft draft) {
    super(draft.about(BridgeModule.NAME));
  }

  /** Tells whether no fact rules this fault out on a node. */
  static boolean isPossible(Kernel kernel, IpFamily family) {
    Fact<Boolean> filters = BridgeModule.filters(kernel.node(), family);
    return !filters.is(true) && !kernel.wiring().routesPods() && !kernel.services().bypassRules();
  }

  private static Stream<BridgeNetfilterOff> check(Context context) {
    List<Flow> flows = Flows.of(context);
    Map<Optional<Place>, BridgeNetfilterOff> byNode = new LinkedHashMap<>();
    Stream.of(
            Fault.find(flows, Way.Ending.REPLY_UNTRANSLATED)
                .filter(
                    fault -> fault.way().steps(PacketStep.Kind.BRIDGED_PAST).findAny().isPresent())
                .map(BridgeNetfilterOff::traced),
            context
                .places()
                .flatMap(
                    place ->
                        place.all(UnexpectedReply.class).stream()
                            .flatMap(reply -> fromReply(context, place, reply).stream())),
            context.places().flatMap(node -> fromConnectionTable(context, node).stream()),
            ServiceOnlyFailure.all(context).flatMap(failure -> fromLookups(failure).stream()),
            Kernel.shown(context.snapshot()).stream()
                .flatMap(
                    kernel ->
                        fromSetting(context, kernel, Flows.through(context, kernel)).stream()))
        .flatMap(found -> found)
        .forEachOrdered(found -> byNode.putIfAbsent(found.place(), found));
    return byNode.values().stream();
  }

  private static BridgeNetfilterOff traced(Fault fault) {
    IpFamily family = IpFamily.of(fault.transit().asked().address());
    Draft draft =
        fault.draft(
            Severity.ERROR,
            "bridged packets skip iptables on "
                + fault.node().name()
                + ", so "
                + fault.queries()
                + " fail: those sent to "
                + fault.way().outcome().server().address().map(IpAddress::toString).orElse("a pod")
                + " on the same bridge, whose reply is not translated back");
    fault
        .transit()
        .kernel()
        .wiring()
        .bridgeOf(fault.way().outcome().server().addresses())
        .ifPresent(bridge -> draft.citing(bridge.evidence()));
    return withFixes(draft, family);
  }

  private static Optional<BridgeNetfilterOff> fromReply(
      Context context, Place place, UnexpectedReply reply) {
    Snapshot snapshot = context.snapshot();
    IpAddress from = reply.from().address();
    IpAddress service = reply.expected().address();
    Kernel kernel =
        place.kind() == Place.Kind.NODE
            ? Kernel.of(snapshot, place)
            : Guests.kernelUnder(snapshot, place)
                .orElseGet(() -> Kernel.of(snapshot, place.node().orElse(place)));
    // A server with two addresses does the same, so something must speak of pods.
    boolean ofPods =
        place.kind() != Place.Kind.NODE
            || kernel.services().dns().contains(service)
            || BridgeModule.filters(kernel.node(), IpFamily.of(from)).is(false)
            || place.all(SeenLookup.class).stream()
                .anyMatch(
                    seen ->
                        seen.name().startsWith("kubernetes.default")
                            || seen.name().contains(".svc."))
            || (!from.masked(16).equals(service.masked(16)) && service.isPrivate());
    boolean fromNode =
        Network.hostOf(snapshot, place, from)
            .filter(host -> host.kind() == Place.Kind.NODE)
            .isPresent();
    if (!from.isPrivate()
        || from.equals(service)
        || !ofPods
        || fromNode
        || !isPossible(kernel, IpFamily.of(from))) {
      return Optional.empty();
    }
    return Optional.of(
        suspected(
            kernel,
            from,
            service,
            List.of(),
            Stream.concat(
                    Stream.of(reply.evidence()), Flows.lostLookups(context, place::equals).stream())
                .toList()));
  }

  /** An entry that never sees its reply, though client and server share a bridge. */
  private static Optional<BridgeNetfilterOff> fromConnectionTable(Context context, Place node) {
    if (TrackedFlow.at(node).isEmpty()) {
      return Optional.empty();
    }
    Kernel kernel = Kernel.of(context.snapshot(), node);
    List<Evidence> lost = Flows.lostLookups(context, place -> Flows.mayBeGuestOf(place, node));
    Map<Boolean, List<TrackedFlow>> bridged =
        TrackedFlow.at(node).stream()
            .filter(
                flow ->
                    !flow.server().address().equals(flow.asked().address())
                        && flow.client().address().equals(flow.clientSeenAs().address()))
            .filter(
                flow ->
                    kernel
                        .wiring()
                        .bridgeOf(Sender.only(flow.client().address()))
                        .filter(bridge -> bridge.range().contains(flow.server().address()))
                        .isPresent())
            .filter(flow -> !StaleEntry.isStale(context.snapshot(), kernel, flow))
            .collect(Collectors.partitioningBy(TrackedFlow::replied));
    return bridged.getOrDefault(false, List.of()).stream()
        .findFirst()
        .filter(
            flow ->
                !lost.isEmpty()
                    && bridged.getOrDefault(true, List.of()).isEmpty()
                    && isPossible(kernel, IpFamily.of(flow.asked().address())))
        .map(
            flow ->
                suspected(
                    kernel,
                    flow.server().address(),
                    flow.asked().address(),
                    List.of(
                        new Evidence(
                            flow.span(),
                            "connection tracking never sees the reply from the same bridge")),
                    lost));
  }

  private static Optional<BridgeNetfilterOff> fromLookups(ServiceOnlyFailure failure) {
    boolean masqueraded =
        failure.trace().decisions(Transit.class).anyMatch(BridgeNetfilterOff::isMasqueraded);
    return Optional.of(failure)
        .filter(any -> failure.mayShareBridge() && !failure.isRefused() && !masqueraded)
        .map(
            any ->
                suspected(
                    failure
                        .kernel()
                        .orElseGet(
                            () ->
                                Kernel.of(failure.snapshot(), failure.pod().node().orElseThrow())),
                    failure.server(),
                    failure.service(),
                    List.of(failure.direct().evidence()),
                    List.of(failure.failed().evidence())));
  }

  private static boolean isMasqueraded(Transit transit) {
    return transit.toService()
        && transit.ways().stream()
            .allMatch(way -> way.outcome().clientSeenAs().filter(Peer::isMachine).isPresent());
  }

  /** The setting is known, and the way is not, or no DNS pod is on the bridge just now. */
  private static Optional<BridgeNetfilterOff> fromSetting(
      Context context, Kernel kernel, List<Flow> flows) {
    Place node = kernel.node();
    Fact<Boolean> filters = BridgeModule.filters(node, IpFamily.IPV4);
    List<Flow> ofPods =
        flows.stream().filter(flow -> flow.transit().sender().role() == Sender.Role.POD).toList();
    boolean masqueraded =
        ofPods.stream().map(Flow::transit).anyMatch(BridgeNetfilterOff::isMasqueraded)
            || PodNetwork.of(context.snapshot())
                .kubeProxy()
                .flatMap(KubeProxy::masqueradeAll)
                .filter(Located::value)
                .isPresent();
    if (!filters.is(false)
        || ofPods.isEmpty()
        || masqueraded
        || !isPossible(kernel, IpFamily.IPV4)) {
      return Optional.empty();
    }
    boolean bridged =
        kernel.wiring().bridges().stream().anyMatch(Bridge::isForPods)
            || PodNetwork.of(context.snapshot()).cni(node).filter(Cni::isBridged).isPresent();
    List<Place> servers = DnsPods.servers(context.snapshot());
    boolean elsewhere =
        (bridged
                && kernel.showsTranslation(IpFamily.IPV4)
                && !kernel.services().useIpvs()
                && kernel.wiring().bridges().stream().anyMatch(Bridge::isForPods))
            || (!servers.isEmpty()
                && servers.stream()
                    .allMatch(
                        pod ->
                            Pod.of(pod).flatMap(found -> found.status().node()).isPresent()
                                && !Guests.kernelUnder(context.snapshot(), pod)
                                    .equals(Optional.of(kernel))));
    List<Evidence> lost =
        elsewhere
            ? List.of()
            : ofPods.stream()
                .filter(flow -> !flow.transit().stops())
                .flatMap(flow -> flow.symptoms().stream())
                .toList();
    if (!bridged && lost.isEmpty()) {
      return Optional.empty();
    }
    Draft draft =
        Diagnosis.draft(
                lost.isEmpty() ? Severity.WARNING : Severity.ERROR,
                "bridged packets skip iptables on "
                    + node.name()
                    + ", so its pods "
                    + (lost.isEmpty() ? "will " : "")
                    + "get no usable reply from a DNS pod on the same node")
            .at(node)
            .restingOn(filters)
            .explaining(lost);
    return Optional.of(
        withFixes(bridged ? draft : draft.toBeConfirmedBy(RouteTable.COMMAND), IpFamily.IPV4));
  }

  private static BridgeNetfilterOff suspected(
      Kernel kernel,
      IpAddress server,
      IpAddress service,
      List<Evidence> signs,
      List<Evidence> symptoms) {
    IpFamily family = IpFamily.of(server);
    Fact<Boolean> filters = BridgeModule.filters(kernel.node(), family);
    return withFixes(
        error(
                "bridged packets "
                    + (filters.isUnknown() ? "seem to " : "")
                    + "skip iptables, so the reply of "
                    + server
                    + " on the same bridge is not translated back to "
                    + service
                    + ", and the client ignores it")
            .at(kernel.node())
            .restingOn(filters)
            .citing(signs)
            .explaining(symptoms),
        family);
  }

  private static BridgeNetfilterOff withFixes(Draft draft, IpFamily family) {
    return new BridgeNetfilterOff(
        draft
            .fix(
                "run 'modprobe br_netfilter; sysctl -w "
                    + Sysctl.bridgeNetfilter(family)
                    + "=1', and keep both in /etc/modules-load.d and /etc/sysctl.d")
            .fix(
                Fix.of("run kube-proxy with --masquerade-all")
                    .costing("servers no longer see which pod a request comes from")));
  }
}
