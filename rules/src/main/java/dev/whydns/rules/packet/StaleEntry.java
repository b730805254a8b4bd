package dev.whydns.rules.packet;

import static java.util.stream.Collectors.groupingBy;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.kernel.IpvsTable;
import dev.whydns.kernel.TrackedFlow;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.Endpoints;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.Workload;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.datapath.Kernel;
import dev.whydns.simulation.datapath.Sender;
import dev.whydns.simulation.datapath.Way;
import dev.whydns.simulation.kubernetes.DnsPods;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * {@code conntrack-stale-entry}: a UDP flow still goes to an endpoint that its service has lost.
 */
public final class StaleEntry extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "conntrack-stale-entry", context -> context.places().flatMap(node -> at(context, node)));

  private final IpAddress endpoint;

  private StaleEntry(Draft draft, IpAddress endpoint) {
    super(draft);
    this.endpoint = endpoint;
  }

  /** Returns where the flow still goes: the service's own address if it was never translated. */
  public IpAddress endpoint() {
    return endpoint;
  }

  private static Stream<StaleEntry> at(Context context, Place node) {
    if (TrackedFlow.at(node).isEmpty()) {
      return Stream.empty();
    }
    Kernel kernel = Kernel.of(context.snapshot(), node);
    return TrackedFlow.at(node).stream()
        .collect(
            groupingBy(
                flow -> List.of(flow.asked(), flow.server()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .map(flows -> flows.stream().min(Comparator.comparing(TrackedFlow::replied)).orElseThrow())
        .filter(flow -> isStale(context.snapshot(), kernel, flow))
        .map(flow -> of(context, kernel, flow));
  }

  static boolean isStale(Snapshot snapshot, Kernel kernel, TrackedFlow flow) {
    Map<IpAddress, Evidence> current = endpoints(snapshot, kernel, flow.asked());
    boolean untranslated = flow.server().equals(flow.asked());
    // IPVS and a node-local cache take the query at the service's own address.
    boolean expected =
        untranslated
            && (flow.replied()
                || kernel.hints().dnsServices().isEmpty()
                || kernel.services().isCached(flow.asked().address()));
    return !current.isEmpty() && !current.containsKey(flow.server().address()) && !expected;
  }

  /** Returns all of a service's endpoints, or none if they are not all known. */
  private static Map<IpAddress, Evidence> endpoints(
      Snapshot snapshot, Kernel kernel, Endpoint service) {
    Map<IpAddress, Evidence> found = new LinkedHashMap<>();
    BiConsumer<IpAddress, Span> add =
        (address, span) ->
            found.putIfAbsent(address, new Evidence(span, address + " is an endpoint now"));
    kernel
        .node()
        .latest(IpvsTable.class)
        .filter(IpvsTable::whole)
        .flatMap(table -> table.service(service, false))
        .ifPresent(
            entry ->
                entry
                    .servers()
                    .forEach(server -> add.accept(server.value().address(), server.span())));
    if (!kernel.services().dns().contains(service.address())) {
      return found;
    }
    if (kernel.showsTranslation(IpFamily.of(service.address()))) {
      for (Way way : kernel.transit(Sender.machine(kernel.node()), service, false).ways()) {
        way.diversion()
            .ifPresent(
                rule ->
                    way.outcome()
                        .server()
                        .address()
                        .ifPresent(address -> add.accept(address, rule.span())));
      }
    }
    Cluster cluster = Cluster.of(snapshot);
    List<Endpoints> sets =
        cluster.all(Endpoints.class).stream()
            .filter(
                set ->
                    cluster
                        .serviceAt(service.address())
                        .map(
                            owner ->
                                owner.name().equals(set.service())
                                    && owner.namespace().equals(set.namespace()))
                        .orElseGet(() -> Pod.hasDnsServerName(set.service())))
            .toList();
    if (sets.stream().anyMatch(Endpoints::complete)) {
      sets.stream()
          .flatMap(set -> set.addresses().stream())
          .forEach(each -> add.accept(each.address().value(), each.address().span()));
    }
    if (found.isEmpty() && cluster.listing(Workload.POD, Metadata.SYSTEM_NAMESPACE).isPresent()) {
      DnsPods.servers(snapshot).stream()
          .flatMap(pod -> Pod.of(pod).stream())
          .flatMap(pod -> pod.status().addresses().stream())
          .forEach(address -> add.accept(address.value(), address.span()));
    }
    return found;
  }

  private static StaleEntry of(Context context, Kernel kernel, TrackedFlow flow) {
    IpAddress client = flow.client().address();
    IpAddress gone = flow.server().address();
    Optional<Place> sender = Network.hostOf(context.snapshot(), kernel.node(), client);
    Draft draft =
        warning(
                "queries from "
                    + sender.map(Place::toString).orElse(client.toString())
                    + " (port "
                    + flow.client().port()
                    + ") to "
                    + flow.asked()
                    + (flow.server().equals(flow.asked())
                        ? " stay untranslated, as they began before the service had its rules"
                        : " still go to " + gone + ", which is no longer an endpoint")
                    + ", and each one keeps the entry alive")
            .at(kernel.node())
            .about(flow.asked() + " " + gone)
            .citing(flow.span(), "the entry leads to " + gone)
            .citing(
                endpoints(context.snapshot(), kernel, flow.asked()).values().stream()
                    .limit(2)
                    .toList())
            .explaining(Flows.lostLookups(context, place -> sender.map(place::equals).orElse(true)))
            .fix(
                "delete the entry: conntrack -D -p udp --orig-dst "
                    + flow.asked().address()
                    + " --reply-src "
                    + gone)
            .fix("restart the client, so that it opens a new flow");
    return new StaleEntry(draft, gone);
  }
}
