package dev.whydns.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.WhyDns;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Trace;
import org.junit.jupiter.api.Test;

class JsonRendererTest {
  @Test
  void everyCommandFitsThePlatform() {
    Source paste =
        Source.of(
            "paste",
            """
            $ oc -n openshift-dns get svc
            NAME          TYPE        CLUSTER-IP    EXTERNAL-IP   PORT(S)         AGE
            dns-default   ClusterIP   172.30.0.10   <none>        53/UDP,53/TCP   1d
            $ oc -n shop exec web -- cat /etc/resolv.conf
            search shop.svc.cluster.local svc.cluster.local cluster.local
            nameserver 172.30.0.10
            $ oc -n shop exec web -- dig example.com
            ;; connection timed out; no servers could be reached
            """);

    assertThat(JsonRenderer.create().render(WhyDns.check(paste)))
        .contains("oc -n openshift-dns get configmap dns-default -o yaml")
        .doesNotContain("kubectl");
  }

  @Test
  void commandsOfATraceFitThePlatform() {
    Snapshot cluster =
        WhyDns.read(
            Source.of(
                "paste",
                """
                $ oc -n openshift-dns get svc
                NAME          TYPE        CLUSTER-IP    EXTERNAL-IP   PORT(S)         AGE
                dns-default   ClusterIP   172.30.0.10   <none>        53/UDP,53/TCP   1d
                $ oc -n openshift-dns exec dns-default-abcde -- cat /etc/coredns/Corefile
                .:5353 {
                    kubernetes cluster.local
                }
                """));

    Trace trace = WhyDns.explain(cluster, Lookup.of("db.shop.svc.cluster.local"));

    assertThat(JsonRenderer.create().render(trace))
        .contains("oc get services -A")
        .doesNotContain("kubectl");
    assertThat(TextRenderer.plain().render(trace)).contains("missing: oc get services -A");
  }

  @Test
  void commandsOfADiffFitThePlatform() {
    String pod =
        """
        $ oc -n shop exec web -- cat /etc/resolv.conf
        search shop.svc.cluster.local svc.cluster.local cluster.local
        nameserver 172.30.0.10
        """;
    String policy =
        """
        $ oc -n shop get networkpolicy -o yaml
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {name: deny, namespace: shop}
        spec: {podSelector: {}, policyTypes: [Egress]}
        """;
    Snapshot before = WhyDns.read(Source.of("paste", pod));
    Snapshot after = WhyDns.read(Source.of("paste", pod + policy));

    assertThat(JsonRenderer.create().render(WhyDns.diff(before, after)))
        .contains("oc get services -A")
        .doesNotContain("kubectl");
  }
}
