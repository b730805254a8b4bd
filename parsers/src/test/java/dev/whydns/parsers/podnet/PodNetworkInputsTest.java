package dev.whydns.parsers.podnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.cluster.NetworkComponent;
import dev.whydns.kubernetes.KubeletSettings;
import dev.whydns.parsers.assembly.Pastes;
import dev.whydns.podnet.Cni;
import dev.whydns.podnet.KubeProxy;
import dev.whydns.podnet.PodNetwork;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Located;
import java.util.List;
import org.junit.jupiter.api.Test;

class PodNetworkInputsTest {
  private static PodNetwork network(String paste) {
    return PodNetwork.of(Pastes.read(paste));
  }

  private static List<String> ranges(String paste) {
    return network(paste).ranges().stream()
        .map(range -> range.setBy().name() + " " + range.use() + " " + range.span().text())
        .toList();
  }

  @Test
  void kubeadmConfigurationGivesARangeForEachFamily() {
    assertThat(
            ranges(
                """
                $ cat kubeadm.yaml
                apiVersion: kubeadm.k8s.io/v1beta3
                kind: ClusterConfiguration
                networking:
                  podSubnet: "10.244.0.0/16,fd00:10:244::/56"
                  serviceSubnet: 10.96.0.0/12
                """))
        .containsExactly(
            "KUBEADM pod range 10.244.0.0/16",
            "KUBEADM pod range fd00:10:244::/56",
            "KUBEADM service range 10.96.0.0/12");
  }

  @Test
  void laterKubeadmInitReplacesTheEarlierOne() {
    assertThat(
            ranges(
                """
                $ sudo kubeadm init --pod-network-cidr=192.168.0.0/16
                $ sudo kubeadm reset
                $ sudo kubeadm init --pod-network-cidr 10.244.0.0/16 --service-cidr="10.96.0.0/12"
                """))
        .containsExactly("KUBEADM pod range 10.244.0.0/16", "KUBEADM service range 10.96.0.0/12");
  }

  @Test
  void kubeProxyIsReadFromItsConfigMap() {
    KubeProxy proxy =
        network(
                """
                $ kubectl -n kube-system get cm kube-proxy -o yaml
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: kube-proxy, namespace: kube-system}
                data:
                  config.conf: |-
                    kind: KubeProxyConfiguration
                    clusterCIDR: 10.244.0.0/16
                    iptables:
                      masqueradeAll: true
                    mode: ipvs
                """)
            .kubeProxy()
            .orElseThrow();

    assertThat(proxy.mode().map(Located::value)).contains(KubeProxy.Mode.IPVS);
    assertThat(proxy.masqueradeAll().map(Located::value)).contains(true);
    assertThat(proxy.clusterCidr().get(0).span().original().line()).isEqualTo(8);
  }

  @Test
  void processesGiveTheirFlags() {
    String paste =
        """
        $ ps aux | grep kube
        root 812 0.3 1.0 74 40 ? Ssl 09:14 0:07 /hyperkube kube-proxy --cluster-cidr=10.2.0.0/16 --masquerade-all
        root 813 0.3 1.0 74 40 ? Ssl 09:14 0:07 kube-controller-manager --cluster-cidr=10.3.0.0/16
        """;

    assertThat(ranges(paste))
        .containsExactly("KUBE_PROXY pod range 10.2.0.0/16", "CONTROL_PLANE pod range 10.3.0.0/16");
    assertThat(network(paste).kubeProxy().flatMap(KubeProxy::masqueradeAll).map(Located::value))
        .contains(true);
  }

  @Test
  void flannelBridgesItsPodsAndNamesTheNodesSubnet() {
    Snapshot snapshot =
        Pastes.read(
            """
            root@wk1:~# cat /run/flannel/subnet.env
            FLANNEL_NETWORK=10.244.0.0/16
            FLANNEL_SUBNET=10.244.1.1/24
            FLANNEL_IPMASQ=true
            """);
    PodNetwork network = PodNetwork.of(snapshot);
    Place node = Pastes.place(snapshot, "wk1");

    assertThat(network.nodeRanges(node))
        .extracting(range -> range.cidr().toString())
        .containsExactly("10.244.1.0/24");
    assertThat(network.cni(node).flatMap(Cni::bridge)).contains("cni0");
    assertThat(network.cni(node).flatMap(Cni::masquerades).map(Located::value)).contains(true);
  }

  @Test
  void onlyTheFirstCniFileByNameCounts() {
    PodNetwork network =
        network(
            """
            $ cat /etc/cni/net.d/87-podman.conflist
            {"cniVersion": "0.4.0", "plugins": [{"type": "bridge", "bridge": "cni-podman0",
              "ipam": {"type": "host-local", "ranges": [[{"subnet": "10.88.0.0/16"}]]}}]}
            $ cat /etc/cni/net.d/10-kindnet.conflist
            {"cniVersion": "0.3.1", "plugins": [{"type": "ptp", "ipMasq": false,
              "ipam": {"type": "host-local", "ranges": [[{"subnet": "10.244.0.0/24"}]]}}]}
            """);

    assertThat(network.cni().orElseThrow().isBridged()).isFalse();
    assertThat(network.ranges())
        .extracting(range -> range.cidr().toString())
        .containsExactly("10.244.0.0/24");
  }

  @Test
  void calicoPoolsAreRoutedAndADisabledOneIsLeftOut() {
    String paste =
        """
        $ calicoctl get ippool -o wide
        NAME   CIDR             NAT    IPIPMODE   VXLANMODE   DISABLED   SELECTOR
        old    192.168.0.0/16   true   Always     Never       true       all()
        new    10.0.0.0/16      false  Always     Never       false      all()
        """;

    assertThat(ranges(paste)).containsExactly("CALICO pod range 10.0.0.0/16");
    assertThat(network(paste).cni().orElseThrow().isBridged()).isFalse();
    assertThat(network(paste).cni().flatMap(Cni::masquerades).map(Located::value)).contains(false);
  }

  @Test
  void systemPodsNameThePlugin() {
    assertThat(
            network(
                    """
                    $ kubectl get pods -A
                    NAMESPACE      NAME                    READY   STATUS    RESTARTS   AGE
                    kube-flannel   kube-flannel-ds-6lc9t   1/1     Running   0          12m
                    """)
                .cni()
                .map(Cni::plugin))
        .contains(NetworkComponent.FLANNEL);
  }

  @Test
  void linesPickedOutByGrepKeepTheirComponent() {
    assertThat(
            ranges(
                """
                $ kubectl cluster-info dump | grep -m 1 cluster-cidr
                                            "--cluster-cidr=192.168.0.0/16",
                $ kubectl -n kube-flannel get cm kube-flannel-cfg -o yaml | grep Network
                      "Network": "10.244.0.0/16",
                $ kubectl get nodes -o jsonpath='{.items[*].spec.podCIDR}'
                192.168.0.0/24 192.168.1.0/24
                """))
        .containsExactly(
            "CONTROL_PLANE pod range 192.168.0.0/16", "FLANNEL pod range 10.244.0.0/16",
            "NODE node subnet 192.168.0.0/24", "NODE node subnet 192.168.1.0/24");
  }

  @Test
  void apiModelGivesItsRangesAndTheDnsAddress() {
    String paste =
        """
        $ cat apimodel.json
        {"apiVersion": "vlabs", "properties": {"orchestratorProfile": {"kubernetesConfig": {
          "clusterSubnet": "10.244.0.0/16", "dnsServiceIP": "10.0.0.10",
          "serviceCidr": "10.0.0.0/16", "dockerBridgeSubnet": "172.17.0.1/16"}}}}
        """;

    assertThat(ranges(paste))
        .containsExactly(
            "ACS_ENGINE pod range 10.244.0.0/16",
            "ACS_ENGINE service range 10.0.0.0/16",
            "ACS_ENGINE container range 172.17.0.1/16");
    assertThat(
            Pastes.read(paste)
                .shared(KubeletSettings.class)
                .get(0)
                .clusterDns()
                .orElseThrow()
                .span()
                .text())
        .isEqualTo("10.0.0.10");
  }
}
