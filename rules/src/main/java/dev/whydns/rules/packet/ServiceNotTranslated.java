package dev.whydns.rules.packet;

import dev.whydns.cluster.NetworkComponent;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.kernel.IpvsTable;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.podnet.PodNetwork;
import dev.whydns.simulation.datapath.Way;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Located;
import java.util.List;
import java.util.stream.Stream;

/** {@code service-not-translated}: nothing turns a service's address into that of an endpoint. */
public final class ServiceNotTranslated extends Diagnosis {
  static final Rule RULE = Rule.of("service-not-translated", ServiceNotTranslated::check);
  private static final String RESTART = "read kube-proxy's log on that node, and restart it";

  private final IpAddress service;

  private ServiceNotTranslated(Draft draft, IpAddress service) {
    super(draft.about(service));
    this.service = service;
  }

  /** Returns the service's address. */
  public IpAddress service() {
    return service;
  }

  private static Stream<ServiceNotTranslated> check(Context context) {
    List<Flow> flows =
        Flows.of(context).stream().filter(flow -> !TcpBlocked.isOnlyTcp(flow.transit())).toList();
    List<ServiceNotTranslated> traced =
        Fault.find(flows, Way.Ending.NOT_TRANSLATED).map(ServiceNotTranslated::of).toList();
    return traced.isEmpty() ? suspected(context) : traced.stream();
  }

  private static ServiceNotTranslated of(Fault fault) {
    IpAddress address = fault.transit().asked().address();
    Draft draft =
        fault.draft(
            "nothing on "
                + fault.node().name()
                + " translates the service address "
                + address
                + ", so "
                + fault.queries()
                + " reach no pod");
    List<Located<IpAddress>> others =
        fault.transit().kernel().hints().dnsServices().stream()
            .filter(other -> !fault.transit().tcp() && other.value().isV6() == address.isV6())
            .toList();
    for (Located<IpAddress> other : others) {
      if (other.value().equals(address)) {
        draft.citing(other.span(), "the query gets no endpoint from this rule");
      } else {
        draft
            .citing(other.span(), "the DNS service is at " + other.value())
            .fix("set the kubelet's clusterDNS to " + other.value() + ", and recreate the pods");
      }
    }
    return new ServiceNotTranslated(draft.fix(RESTART), address);
  }

  /** The DNS pod answers at its own address, and not at the service's. */
  private static Stream<ServiceNotTranslated> suspected(Context context) {
    return ServiceOnlyFailure.all(context)
        .filter(failure -> !failure.mayShareBridge() && !failure.isRefused())
        .filter(
            failure ->
                failure
                    .kernel()
                    .filter(
                        kernel ->
                            kernel.hints().showNat(IpFamily.of(failure.service()))
                                || kernel.services().foreign().isPresent()
                                || kernel.node().latest(IpvsTable.class).isPresent()
                                || !kernel.hints().dnsServices().isEmpty())
                    .isEmpty())
        .filter(
            failure ->
                PodNetwork.of(context.snapshot())
                    .cni()
                    .filter(cni -> cni.plugin() == NetworkComponent.CILIUM)
                    .isEmpty())
        .limit(1)
        .map(
            failure ->
                new ServiceNotTranslated(
                    error(
                            failure.pod()
                                + " reaches the DNS server at "
                                + failure.server()
                                + " and not at the service address "
                                + failure.service()
                                + ", which its node seems not to translate")
                        .at(failure.pod())
                        .explaining(failure.failed().evidence())
                        .citing(List.of(failure.direct().evidence()))
                        .breaking(failure.trace())
                        .toBeConfirmedBy(new Need("iptables-save -t nat; ipvsadm -Ln"))
                        .fix(RESTART),
                    failure.service()));
  }
}
