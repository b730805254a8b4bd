package dev.whydns.rules.packet;

import dev.whydns.cluster.NoEndpoints;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.topic.DatapathTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Located;
import dev.whydns.view.cluster.ClusterView;
import dev.whydns.view.datapath.Datapath;
import dev.whydns.view.kernel.Ending;
import dev.whydns.view.kernel.Flow;
import dev.whydns.view.kernel.ServiceFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Nothing turns a service's address into that of an endpoint. */
public final class ServiceNotTranslated extends Diagnosis {
  static final Rule RULE =
      DatapathTopics.SERVICES.rule("service-not-translated", ServiceNotTranslated::find);

  private final IpAddress service;

  private ServiceNotTranslated(Draft draft, IpAddress service) {
    super(draft.about(service).fix("read kube-proxy's log on that node, and restart it"));
    this.service = service;
  }

  /** Returns the service's address. */
  public IpAddress service() {
    return service;
  }

  private static List<ServiceNotTranslated> find(Context context) {
    Datapath datapath = Datapath.of(context.view());
    List<ServiceNotTranslated> found = new ArrayList<>();
    List<Flow> flows = TcpBlocked.withoutTcpOnly(datapath.flows());
    for (Loss loss : Loss.find(flows, Ending.NOT_TRANSLATED)) {
      IpAddress service = loss.transit().asked().address();
      found.add(new ServiceNotTranslated(describe(loss, service), service));
    }
    for (Loss loss : Loss.find(flows, Ending.NO_ENDPOINTS)) {
      if (!clusterShowsOutage(ClusterView.of(context.view()))
          && loss.traces().stream().noneMatch(trace -> trace.has(NoEndpoints.class))) {
        found.add(new ServiceNotTranslated(describeEmpty(loss), loss.transit().asked().address()));
      }
    }
    for (ServiceFailure failure : datapath.serviceFailures()) {
      if (found.isEmpty() && failure.likelyEnding() == Ending.NOT_TRANSLATED) {
        found.add(new ServiceNotTranslated(describe(failure), failure.service()));
      }
    }
    return found;
  }

  /** The rule for a service without endpoints then says why it has none. */
  private static boolean clusterShowsOutage(ClusterView cluster) {
    return Stream.concat(cluster.dns().services().stream(), cluster.dns().impliedService().stream())
        .anyMatch(service -> service.dnsOutage().isPresent());
  }

  private static Draft describeEmpty(Loss loss) {
    String message = "kube-proxy on %s knows no endpoint of the service, so it %s %s";
    boolean drops = loss.way().stop().filter(stop -> !stop.rejects()).isPresent();
    return loss.draft(message.formatted(loss.node(), drops ? "drops" : "rejects", loss.queries()))
        .fix("see that the service's pods are ready: kubectl get pods,endpointslices -A");
  }

  private static Draft describe(Loss loss, IpAddress service) {
    String message = "nothing on %s translates the service address %s, so %s reach no pod";
    Draft draft = loss.draft(message.formatted(loss.node(), service, loss.queries()));
    for (Located<IpAddress> rule : loss.kernel().services().dnsRules()) {
      if (loss.transit().isTcp() || rule.value().isV6() != service.isV6()) {
        continue;
      }
      if (rule.value().equals(service)) {
        draft.citing(rule.span(), "the query gets no endpoint from this rule");
      } else {
        draft
            .citing(rule.span(), "the DNS service is at " + rule.value())
            .fix("set the kubelet's clusterDNS to " + rule.value() + ", and recreate the pods");
      }
    }
    return draft;
  }

  private static Draft describe(ServiceFailure failure) {
    String message =
        "%s reaches the DNS server at %s and not at the service address %s, which its node seems"
            + " not to translate";
    Draft draft = error(message.formatted(failure.client(), failure.server(), failure.service()));
    failure.traces().forEach(draft::breaking);
    return draft
        .at(failure.client())
        .citing(failure.signs())
        .explaining(failure.symptoms())
        .toBeConfirmedBy(new Need("iptables-save -t nat; ipvsadm -Ln"));
  }
}
