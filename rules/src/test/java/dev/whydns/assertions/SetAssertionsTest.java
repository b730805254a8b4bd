package dev.whydns.assertions;

import static dev.whydns.assertions.WhyDnsAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Diff;
import dev.whydns.parsers.assembly.SnapshotBuilder;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Assertions over every way, pod, client and name, and what must never make one pass. */
class SetAssertionsTest {
  private static final Source CORP = Source.of("corp.zone", "ldap.corp.example. A 10.0.0.5\n");
  private static final String COREDNS =
      """
      kind: ConfigMap
      metadata: {name: coredns, namespace: kube-system}
      data:
        Corefile: |
          . {
            kubernetes cluster.local
            forward . 8.8.8.8
          }
          corp.example {
            forward . 10.20.0.2 10.20.0.3
          }
      ---
      kind: Service
      metadata: {name: db, namespace: shop}
      spec: {selector: {app: db}, ports: [{port: 5432}]}
      """;

  private static String workload(String name, String image, String host, String spec) {
    return """
    ---
    kind: Deployment
    metadata: {name: %s, namespace: shop}
    spec:
      template:
        metadata: {labels: {app: %s}}
        spec: {containers: [{name: c, image: "%s", env: [{name: DB_HOST, value: %s}]}], %s}
    """
        .formatted(name, name, image, host, spec);
  }

  private static SnapshotBuilder cluster(String... more) {
    String text = COREDNS + workload("web", "debian", "db", "") + String.join("", more);
    return WhyDns.snapshot().add(Source.of("cluster.yaml", text));
  }

  private static SnapshotBuilder host(String resolvConf) {
    return WhyDns.snapshot().add(Source.of("resolv.conf", resolvConf));
  }

  private static void failsFirstSaying(ThrowingCallable assertion, String... parts) {
    AssertionError failure = catchThrowableOfType(AssertionError.class, assertion);
    assertThat(failure).isNotNull();
    assertThat(failure.getMessage().lines().findFirst().orElseThrow()).contains(parts);
  }

  @ParameterizedTest
  @ValueSource(strings = {"*.corp.example", "", ".", "a..b", "http://db/", "db:5432", "db "})
  void invalidNameIsRefused(String name) {
    Snapshot host = host("nameserver 8.8.8.8\n").build();

    assertThatIllegalArgumentException().isThrownBy(() -> assertThat(host).neverSendsOut(name));
    assertThatIllegalArgumentException().isThrownBy(() -> assertThat(host).failsToResolve(name));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> assertThat(WhyDns.explain(host, Lookup.of(name))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "options rotate\n"})
  void laterNameserverCounts(String options) {
    Snapshot host = host("nameserver 10.20.0.2\nnameserver 8.8.8.8\n" + options).build();
    String name = "ldap.corp.example.";

    failsFirstSaying(() -> assertThat(host).forwards(name, "10.20.0.2"), "8.8.8.8 can be asked");
    failsFirstSaying(
        () -> assertThat(WhyDns.explain(host, Lookup.of(name))).via("10.20.0.2"), "8.8.8.8");
    failsFirstSaying(
        () -> assertThat(host).sendsZoneOnlyTo("corp.example", "10.20.0.2"), "resolv.conf:2");
    assertThat(host).forwards(name, "10.20.0.2", "8.8.8.8").via("8.8.8.8", "10.20.0.2");
  }

  @Test
  void nameserverBehindOneThatAnswersCounts() {
    String both = "dnsConfig: {nameservers: [8.8.4.4]}";
    Snapshot cluster = cluster(workload("api", "debian", "db", both)).build();

    assertThat(cluster).from("web").resolves("db").neverLeaves();
    failsFirstSaying(() -> assertThat(cluster).from("api").neverSendsOut("db"), "8.8.4.4");
  }

  @Test
  void serversThatTakeTurnsMustEachAnswer() {
    String two = "nameserver 10.20.0.2\nnameserver 8.8.8.8\n";

    assertThat(host(two).zone("10.20.0.2", CORP).build()).resolves("ldap.corp.example");
    failsFirstSaying(
        () ->
            assertThat(host(two + "options rotate\n").zone("10.20.0.2", CORP).build())
                .resolves("ldap.corp.example"),
        "on the turn of 8.8.8.8");
  }

  @Test
  void forwarderMayHaveSeveralServers() {
    SnapshotAssert web = assertThat(cluster().build()).from("web");

    web.forwards("ldap.corp.example", "10.20.0.2", "10.20.0.3");
    failsFirstSaying(() -> web.forwards("ldap.corp.example", "10.20.0.2"), "10.20.0.3 can be");
    failsFirstSaying(
        () -> web.forwards("example.com.", "8.8.8.8", "8.8.4.4"), "8.8.4.4 is never asked");
  }

  @Test
  void serviceInGitResolvesThoughItHasNoAddress() {
    String headless =
        """
        ---
        kind: Service
        metadata: {name: peers, namespace: shop}
        spec: {clusterIP: None, selector: {app: web}}
        """;
    SnapshotAssert pods = assertThat(cluster(headless).build()).fromEveryPod().byEveryClient();

    pods.resolves("db");
    pods.resolves("peers");
    failsFirstSaying(() -> pods.resolves("db").to("10.96.0.5"), "to resolve to 10.96.0.5");
    failsFirstSaying(() -> pods.resolves("cache"), "shop/cache was not supplied");
  }

  @Test
  void onePodOrClientIsEnoughToFail() {
    String ndots = "dnsConfig: {options: [{name: ndots, value: '1'}]}";
    Snapshot cluster = cluster(workload("api", "debian", "db", ndots)).complete().build();
    Snapshot denying =
        cluster(workload("api", "debian", "db", ndots)).zone("8.8.8.8", CORP).build();

    assertThat(cluster).fromEveryPodIn("shop").resolves("db");
    failsFirstSaying(() -> assertThat(cluster).fromEveryPod().resolves("db.shop"), "shop/api");
    assertThat(denying).fromEveryPod().resolves("db.shop");
    failsFirstSaying(
        () -> assertThat(denying).from("web").by(Client.GO, Client.DIG).resolves("db"), "by dig");
    failsFirstSaying(
        () -> assertThat(denying).fromEveryPod().byEveryClient().resolves("db.shop"),
        "from shop/api by musl");
  }

  @Test
  void alpinePodLooksUpWithMusl() {
    Snapshot cluster = cluster(workload("api", "node:22-alpine", "db", "")).build();

    assertThat(WhyDns.explain(cluster, Lookup.of("db").from("api")).client())
        .isEqualTo(Client.MUSL);
    assertThat(WhyDns.explain(cluster, Lookup.of("db").from("web")).client())
        .isEqualTo(Client.GLIBC);
  }

  @Test
  void emptySetNeverPasses() {
    Snapshot host = host("nameserver 10.20.0.2\n").build();
    Snapshot cluster = cluster().build();

    failsFirstSaying(() -> assertThat(host).fromEveryPod().neverSendsOut("db"), "is empty");
    failsFirstSaying(() -> assertThat(cluster).fromEveryPodIn("shpo").resolves("db"), "is empty");
    failsFirstSaying(() -> assertThat(host).fromEveryPod().neverSendsOutZone("lan"), "is empty");
    failsFirstSaying(() -> assertThat(WhyDns.read()).neverSendsOutZone("lan"), "no place");
    failsFirstSaying(() -> assertThat(host).resolvesEveryNeededName(), "none is shown");
    failsFirstSaying(
        () -> assertThat(cluster).from("web").withAnyOneServerDown().resolves("db"), "no server");
  }

  @Test
  void neededNamesResolveOrAreSaidToBeOutside() {
    Snapshot paying = cluster(workload("pay", "debian", "api.bank.com", "")).build();
    Snapshot slip = cluster(workload("api", "debian", "dbb", "")).complete().build();

    assertThat(cluster().build()).resolvesEveryNeededName();
    assertThat(paying).resolvesEveryNeededName("bank.com");
    assertThat(paying).from("web").resolvesEveryNeededName();
    failsFirstSaying(() -> assertThat(paying).resolvesEveryNeededName(), "api.bank.com", "8.8.8.8");
    failsFirstSaying(() -> assertThat(slip).resolvesEveryNeededName(), "dbb", "shop/api");
  }

  @Test
  void podThatBypassesTheClusterStillNeedsItsNames() {
    Snapshot cluster = cluster(workload("agent", "debian", "db", "hostNetwork: true")).build();

    failsFirstSaying(() -> assertThat(cluster).resolvesEveryNeededName(), "shop/agent");
  }

  @Test
  void composeServicesNeedNamesToo() {
    String compose = "services:\n  web: {image: a, environment: {DB_HOST: db}}\n  %s: {image: b}\n";

    assertThat(WhyDns.read(Source.of("compose.yaml", compose.formatted("db"))))
        .resolvesEveryNeededName();
    failsFirstSaying(
        () ->
            assertThat(WhyDns.read(Source.of("compose.yaml", compose.formatted("postgres"))))
                .resolvesEveryNeededName(),
        "from web");
  }

  @Test
  void anyOneServerMayBeDown() {
    SnapshotAssert web = assertThat(cluster().build()).from("web").withAnyOneServerDown();
    Snapshot copied = cluster().zone("10.20.0.2", CORP).zone("10.20.0.3", CORP).build();

    web.getsThrough("ldap.corp.example.");
    assertThat(copied).from("web").withAnyOneServerDown().resolves("ldap.corp.example.");
    failsFirstSaying(() -> web.getsThrough("example.com."), "with 8.8.8.8 down");
  }

  @Test
  void zoneIsHeldToItsServers() {
    SnapshotAssert pods = assertThat(cluster().complete().build()).fromEveryPod();
    Snapshot unknownNode = cluster(workload("agent", "debian", "db", "hostNetwork: true")).build();

    pods.sendsZoneOnlyTo("corp.example", "10.20.0.2", "10.20.0.3")
        .neverSendsOutZone("cluster.local");
    failsFirstSaying(() -> pods.sendsZoneOnlyTo("corp.example", "10.20.0.2"), "to 10.20.0.3");
    failsFirstSaying(() -> pods.sendsZoneOnlyTo("example", "8.8.8.8"), "to 10.20.0.2");
    failsFirstSaying(() -> pods.sendsZoneOnlyTo("cluster.local", "8.8.8.8"), "no outside server");
    failsFirstSaying(
        () -> assertThat(unknownNode).sendsZoneOnlyTo("corp.example", "10.20.0.2", "10.20.0.3"),
        "undecided");
  }

  @Test
  void completeManifestsMakeAPolicyAnError() {
    String deny =
        """
        ---
        kind: NetworkPolicy
        metadata: {name: deny, namespace: shop}
        spec: {podSelector: {}, policyTypes: [Egress]}
        """;

    failsFirstSaying(
        () -> assertThat(WhyDns.check(cluster(deny).complete().build())).hasNoWarnings(),
        "cluster.yaml:",
        "network-policy-blocks-dns");
    failsFirstSaying(
        () -> assertThat(cluster(deny).build()).from("web").resolves("db"), "shop/web");
  }

  @Test
  void passedOverObjectIsNotRead() {
    String release = "---\nkind: EgressFirewall\nmetadata: {name: default}\n";

    assertThat(WhyDns.check(cluster().build())).hasReadEverything();
    failsFirstSaying(
        () -> assertThat(WhyDns.check(cluster(release).build())).hasReadEverything(),
        "egressfirewall/default");
  }

  private static Diff changing(String from, String to) {
    String text = COREDNS + workload("web", "debian", "db", "");
    return WhyDns.diff(
        WhyDns.read(Source.of("cluster.yaml", text)),
        WhyDns.read(Source.of("cluster.yaml", text.replace(from, to))));
  }

  @Test
  void changeIsHeldToWhatItMeantToDo() {
    Diff moved = changing("10.20.0.3", "10.20.0.4");

    assertThat(changing("debian", "ubuntu")).changesNothing();
    assertThat(moved).breaksNothing().changesOnlyUnder("corp.example");
    failsFirstSaying(() -> assertThat(moved).changesNothing(), "reroutes names in corp.example");
    failsFirstSaying(() -> assertThat(moved).changesOnlyUnder("lan"), "cluster.yaml:10");
    failsFirstSaying(
        () -> assertThat(changing("forward . 8.8.8.8", "cache")).breaksNothing(),
        "breaks outside names");
  }

  @Test
  void diffOfNothingNeverPasses() {
    Snapshot thin = WhyDns.read(Source.of("nsswitch.conf", "hosts: dns\n"));

    failsFirstSaying(
        () -> assertThat(WhyDns.diff(WhyDns.read(), WhyDns.read())).breaksNothing(), "no lookup");
    failsFirstSaying(() -> assertThat(WhyDns.diff(thin, thin)).changesNothing(), "no lookup");
  }
}
