package dev.whydns.rules.cluster;

import static dev.whydns.testing.Checks.alarms;
import static dev.whydns.testing.Checks.only;
import static dev.whydns.testing.Checks.snapshot;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Report;
import dev.whydns.engine.Engine;
import dev.whydns.engine.Simulation;
import dev.whydns.rules.container.LoopbackNameserver;
import dev.whydns.simulation.simulator.Simulator;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.trace.Lookup;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class LargeClusterTest {
  private static final int PODS = 10_000;
  private static final int SERVICES = 5_000;
  private static final int NAMESPACES = 100;
  private static final int NODES = 200;

  /** Every tenth pod has the node's loopback resolver, and ten namespaces deny all egress. */
  private static String cluster() {
    StringBuilder text =
        new StringBuilder(
            """
            root@node-0:~# cat /etc/resolv.conf
            nameserver 127.0.0.53
            root@node-0:~# cat /var/lib/kubelet/config.yaml
            kind: KubeletConfiguration
            clusterDNS: [10.96.0.10]
            clusterDomain: cluster.local
            resolvConf: /etc/resolv.conf
            root@node-0:~# kubectl get pods,svc,cm,netpol -A -o yaml
            kind: ConfigMap
            metadata: {name: coredns, namespace: kube-system}
            data:
              Corefile: |
                .:53 {
                    kubernetes cluster.local
                    forward . 192.0.2.53
                }
            """);
    IntStream.range(0, PODS)
        .forEach(
            at ->
                text.append(
                    """
                    ---
                    kind: Pod
                    metadata: {name: app-%1$d, namespace: team-%2$d, labels: {app: app-%1$d}}
                    spec: {nodeName: node-%3$d, dnsPolicy: %4$s, containers: [{name: app, image: nginx}]}
                    status: {podIP: 10.244.%5$d.%6$d}
                    """
                        .formatted(
                            at,
                            at % NAMESPACES,
                            at % NODES,
                            at % 10 == 0 ? "Default" : "ClusterFirst",
                            at / 250,
                            at % 250 + 1)));
    IntStream.range(0, SERVICES)
        .forEach(
            at ->
                text.append(
                    """
                    ---
                    kind: Service
                    metadata: {name: app-%1$d, namespace: team-%2$d}
                    spec: {clusterIP: 10.97.%3$d.%4$d, selector: {app: app-%1$d}, ports: [{port: 80}]}
                    """
                        .formatted(at, at % NAMESPACES, at / 250, at % 250 + 1)));
    IntStream.range(0, 10)
        .forEach(
            at ->
                text.append(
                    """
                    ---
                    kind: NetworkPolicy
                    metadata: {name: deny-all, namespace: team-%d}
                    spec: {podSelector: {}, policyTypes: [Egress]}
                    """
                        .formatted(at * 10 + 1)));
    return text.toString();
  }

  @Test
  void podsAreFollowedByClassAndASharedFaultIsReportedOnce() {
    Snapshot snapshot = snapshot(cluster());
    Simulator simulator = new Simulator(snapshot);
    List<Lookup> followed = new ArrayList<>();
    Simulation counting =
        Reflection.newProxy(
            Simulation.class,
            (proxy, method, arguments) -> {
              if (method.getName().equals("trace")) {
                followed.add((Lookup) arguments[0]);
              }
              return method.invoke(simulator, arguments);
            });

    Report report = Engine.run(snapshot, any -> counting, WhyDns.rules());

    assertThat(report.crashes()).isEmpty();
    assertThat(snapshot.places()).hasSizeGreaterThan(PODS);
    assertThat(followed.stream().map(Lookup::place).distinct()).hasSizeBetween(1, 10);
    assertThat(followed.size()).isLessThan(200);
    assertThat(alarms(report))
        .containsExactlyInAnyOrder("container-loopback-nameserver", "network-policy-blocks-dns");
    assertThat(only(LoopbackNameserver.class, report).diagnosis().message())
        .contains("999 other pods");
    assertThat(((PolicyBlocksDns) only(PolicyBlocksDns.class, report).diagnosis()).pods())
        .hasSize(1000);
  }
}
