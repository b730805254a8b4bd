package dev.whydns.view.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.cluster.ApiObject;
import dev.whydns.cluster.ResolverCut;
import dev.whydns.cluster.ResolverSource;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.simulation.simulator.Simulator;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.source.Word;
import dev.whydns.testing.Checks;
import dev.whydns.view.View;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterViewTest {
  private static final View VIEW =
      new View(
          new Simulator(
              Checks.snapshot(
                  """
                  root@node-a:~# cat /var/lib/kubelet/config.yaml
                  kind: KubeletConfiguration
                  clusterDNS: [10.43.0.10]
                  clusterDomain: k8s.example
                  root@node-a:~# cat /etc/resolv.conf
                  nameserver 10.0.0.1
                  nameserver 10.0.0.2
                  nameserver 10.0.0.3
                  nameserver 10.0.0.4
                  root@node-a:~# kubectl get pods,svc,endpoints -n shop -o yaml
                  kind: Pod
                  metadata: {name: web, namespace: shop, labels: {app: web}}
                  spec:
                    dnsConfig: {options: [{name: ndots, value: "2"}]}
                    containers: [{name: web}]
                  ---
                  kind: Pod
                  metadata: {name: agent, namespace: shop, labels: {app: agent}}
                  spec: {hostNetwork: true, containers: [{name: agent}]}
                  ---
                  kind: Service
                  metadata: {name: front, namespace: shop}
                  spec: {clusterIP: 10.43.1.1, selector: {app: web}, ports: [{port: 80}]}
                  ---
                  kind: Endpoints
                  metadata: {name: front, namespace: shop}
                  subsets:
                  - addresses: [{ip: 10.42.0.5}]
                    notReadyAddresses: [{ip: 10.42.0.6}]
                    ports: [{port: 80}]
                  """)));
  private static final ClusterView CLUSTER = ClusterView.of(VIEW);
  private static final Place WEB = VIEW.snapshot().place("shop/web").orElseThrow();
  private static final Place AGENT = VIEW.snapshot().place("shop/agent").orElseThrow();

  @Test
  void podGetsTheClustersResolverWithItsOwnOptions() {
    PodView web = CLUSTER.pod(WEB).orElseThrow();
    ResolverSettings resolver = web.resolver().value().orElseThrow();

    assertThat(web.resolverSource().value()).contains(ResolverSource.CLUSTER);
    assertThat(Located.values(resolver.nameservers())).containsExactly(IpAddress.of("10.43.0.10"));
    assertThat(resolver.searchWords())
        .map(Word::text)
        .containsExactly("shop.svc.k8s.example", "svc.k8s.example", "k8s.example");
    assertThat(resolver.optionWords()).map(Word::text).containsExactly("ndots:2");
  }

  @Test
  void podOnTheHostsNetworkGetsThreeOfTheNodesServers() {
    assertThat(CLUSTER.pod(AGENT).orElseThrow().resolverSource().value())
        .contains(ResolverSource.NODE);
    assertThat(CLUSTER.resolverCuts())
        .filteredOn(cut -> cut.place().equals(AGENT))
        .flatMap(ResolverCut::nameservers)
        .map(Word::text)
        .containsExactly("10.0.0.4");
  }

  @Test
  void serviceHasItsSelectedPodsAndItsReadyEndpoints() {
    ServiceView front = CLUSTER.serviceAt(IpAddress.of("10.43.1.1")).orElseThrow();

    assertThat(CLUSTER.services()).containsExactly(front);
    assertThat(front.pods()).containsExactly(WEB);
    assertThat(Located.values(front.endpoints())).containsExactly(IpAddress.of("10.42.0.5"));
  }

  @Test
  void listingCoversItsNamespaceAlone() {
    assertThat(CLUSTER.listsAll(ApiObject.POD, "shop")).isTrue();
    assertThat(CLUSTER.listsAll(ApiObject.POD, "prod")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "front, true",
    "front.shop, true",
    "kubernetes.default, true",
    "db.prod.svc, true",
    "db.prod.svc.k8s.example, true",
    "db.prod.svc.cluster.local, true",
    "db, false",
    "front.prod, false",
    "example.com, false",
    "api.eu.svc.example.com, false"
  })
  void clusterNamesAreToldFromOthers(String name, boolean expected) {
    assertThat(CLUSTER.names().isClusterName(DomainName.of(name), WEB)).isEqualTo(expected);
  }
}
