package dev.whydns.rules.packet;

import dev.whydns.coredns.log.LogEntry;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.podnet.Cni;
import dev.whydns.podnet.PodNetwork;
import dev.whydns.simulation.datapath.Bridge;
import dev.whydns.simulation.datapath.Kernel;
import dev.whydns.simulation.datapath.Sender;
import dev.whydns.simulation.datapath.Way;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Located;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code masquerade-missing}: a query leaves the node with a pod's or container's own address. */
public final class MasqueradeMissing extends Diagnosis {
  static final Rule RULE = Rule.of("masquerade-missing", MasqueradeMissing::check);

  private final Cidr source;

  private MasqueradeMissing(Draft draft, Cidr source) {
    super(draft);
    this.source = source;
  }

  /** Returns the addresses that are not masqueraded. */
  public Cidr source() {
    return source;
  }

  private static Stream<MasqueradeMissing> check(Context context) {
    return Stream.concat(
        Fault.find(Flows.of(context), Way.Ending.UNMASQUERADED).map(MasqueradeMissing::of),
        suspected(context).stream());
  }

  private static MasqueradeMissing of(Fault fault) {
    Sender sender = fault.transit().sender();
    Cidr own = sender.addresses().orElseThrow();
    Optional<Bridge> bridge = fault.transit().kernel().wiring().bridgeOf(own);
    Cidr range = bridge.map(Bridge::range).orElse(own);
    Draft draft =
        fault
            .draft(
                fault.queries()
                    + " leave "
                    + fault.node().name()
                    + " with a source in "
                    + range
                    + ", which no rule masquerades, so no reply finds its way back")
            .about(range)
            .citing(bridge.map(Bridge::evidence).orElse(List.of()))
            .fix(
                sender.role() == Sender.Role.POD
                    ? "have the CNI plugin masquerade the range that the pods really use"
                    : "restart Docker, with \"iptables\" and \"ip-masq\" left on, so that it writes"
                        + " its rules again")
            .fix(
                Fix.of(
                        "add the rule by hand: "
                            + (range.network().isV6() ? "ip6tables" : "iptables")
                            + " -t nat -A POSTROUTING -s "
                            + range
                            + " ! -d "
                            + range
                            + " -j MASQUERADE")
                    .costing("it is lost at the next reload of the firewall"));
    return new MasqueradeMissing(draft, range);
  }

  /**
   * With no nat table shown, a plugin that is told not to masquerade explains CoreDNS's timeouts.
   */
  private static Optional<MasqueradeMissing> suspected(Context context) {
    PodNetwork network = PodNetwork.of(context.snapshot());
    Optional<Located<Boolean>> off =
        network.cni().flatMap(Cni::masquerades).filter(setting -> !setting.value());
    if (off.isEmpty()
        || Kernel.shown(context.snapshot()).stream()
            .anyMatch(kernel -> kernel.hints().showNat(IpFamily.IPV4))) {
      return Optional.empty();
    }
    return context
        .places()
        .flatMap(place -> place.all(LogEntry.UpstreamFailure.class).stream())
        .filter(
            line ->
                line.cause() == LogEntry.Cause.TIMEOUT
                    && line.source().filter(IpAddress::isPrivate).isPresent())
        .filter(
            line ->
                line.upstream()
                    .filter(
                        to ->
                            network.ranges().stream()
                                .noneMatch(range -> range.cidr().contains(to.address())))
                    .isPresent())
        .findFirst()
        .map(
            line ->
                new MasqueradeMissing(
                    error(
                            "the CNI plugin is told not to masquerade, so CoreDNS's queries leave"
                                + " for "
                                + line.upstream().orElseThrow()
                                + " from "
                                + line.source().orElseThrow()
                                + ", which no reply can reach")
                        .citing(off.get().span(), "this turns masquerading off")
                        .explaining(line.evidence())
                        .toBeConfirmedBy(new Need("iptables-save -t nat"))
                        .fix("turn masquerading on, or route the pod range in the network outside"),
                    Sender.only(line.source().orElseThrow())));
  }
}
