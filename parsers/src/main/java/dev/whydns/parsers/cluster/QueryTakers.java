package dev.whydns.parsers.cluster;

import com.google.common.collect.Iterables;
import dev.whydns.clue.DnsInstallation;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.Container;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.PodSpec;
import dev.whydns.kubernetes.QueryTaker;
import dev.whydns.net.IpAddress;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the pods whose queries a service mesh, or Cilium's local redirection, takes. */
final class QueryTakers {
  private static final String ISTIO_CAPTURE = "ISTIO_META_DNS_CAPTURE";
  private static final Pattern ISTIO_SETTING =
      Pattern.compile(ISTIO_CAPTURE + "\\W{1,8}(true|false)");

  private final Cluster cluster;
  private final IdentityHashMap<Metadata, YamlNode> annotated = new IdentityHashMap<>();
  private final Optional<Located<Boolean>> meshCaptures;
  private final Optional<QueryTaker> redirection;

  private QueryTakers(Cluster cluster, List<Resource> resources) {
    this.cluster = cluster;
    for (Resource resource : resources) {
      YamlNode template = resource.node().get("spec").get("template");
      YamlNode annotations =
          (template.isMapping() ? template : resource.node()).get("metadata").get("annotations");
      if (annotations.isPresent()) {
        annotated.put(resource.metadata(), annotations);
      }
    }
    meshCaptures =
        resources.stream()
            .filter(
                it ->
                    it.kind().equals("Istio")
                        || it.kind().equals("IstioOperator")
                        || (it.kind().equals("ConfigMap")
                            && it.metadata().name().matches("istio(?:-(?!sidecar).*)?")))
            .flatMap(it -> istioSetting(it.node()).stream())
            .findFirst();
    redirection =
        resources.stream()
            .filter(it -> it.kind().equals("CiliumLocalRedirectPolicy"))
            .flatMap(it -> redirection(it).stream())
            .findFirst();
  }

  static void noteAll(SnapshotDraft snapshot, Cluster cluster, List<Resource> resources) {
    QueryTakers takers = new QueryTakers(cluster, resources);
    for (PlaceDraft place : snapshot.places(Place.Kind.POD)) {
      place
          .latest(Pod.class)
          .filter(
              pod -> !pod.isDnsServer() && pod.spec().filter(PodSpec::usesHostNetwork).isEmpty())
          .flatMap(takers::of)
          .ifPresent(place::observe);
    }
  }

  private Optional<QueryTaker> of(Pod pod) {
    Optional<YamlNode> annotations = Optional.ofNullable(annotated.get(pod.specifiedBy()));
    List<Map<String, String>> layers =
        List.of(
            cluster.namespaceLabels(pod.namespace()),
            pod.labels().orElse(Map.of()),
            annotations.map(YamlNode::strings).orElse(Map.of()));
    if (!mayBeMeshed(pod, layers)) {
      return redirection;
    }
    Map<String, String> marks = new HashMap<>();
    layers.forEach(marks::putAll);
    return istioSidecar(pod, marks, annotations)
        .map(line -> taker("Istio's sidecar", line))
        .or(() -> meshOf(marks).map(name -> taker(name, pod.specifiedBy().span())))
        .or(() -> redirection);
  }

  private static boolean mayBeMeshed(Pod pod, List<Map<String, String>> layers) {
    for (Map<String, String> marks : layers) {
      for (String key : marks.keySet()) {
        if (key.contains("istio") || key.startsWith("kuma.") || key.startsWith("consul.")) {
          return true;
        }
      }
    }
    return Iterables.any(pod.containers(), container -> container.name().is("istio-proxy"));
  }

  /** These take queries unless they are told not to. */
  private static Optional<String> meshOf(Map<String, String> marks) {
    if (has(marks, "istio.io/dataplane-mode", "ambient")
        && !has(marks, "ambient.istio.io/dns-capture", "false")) {
      return Optional.of("Istio's ztunnel");
    }
    if (has(marks, "kuma.io/sidecar-injection", "enabled|true")
        && !has(marks, "kuma.io/builtin-dns", "disabled|false")) {
      return Optional.of("Kuma's sidecar");
    }
    boolean consul =
        has(marks, "consul.hashicorp.com/connect-inject", "true")
            && !has(marks, "consul.hashicorp.com/consul-dns", "false")
            && !has(marks, "consul.hashicorp.com/transparent-proxy", "false");
    return consul ? Optional.of("Consul's sidecar") : Optional.empty();
  }

  /** Istio's sidecar takes queries only where it is told to. */
  private Optional<Span> istioSidecar(
      Pod pod, Map<String, String> marks, Optional<YamlNode> annotations) {
    Optional<Container> proxy =
        Iterables.tryFind(pod.containers(), container -> container.name().is("istio-proxy"))
            .toJavaUtil();
    boolean injected =
        marks.containsKey("sidecar.istio.io/inject")
            ? has(marks, "sidecar.istio.io/inject", "true")
            : has(marks, "istio-injection", "enabled") || marks.containsKey("istio.io/rev");
    if (proxy.isEmpty() && !injected) {
      return Optional.empty();
    }
    return proxy
        .flatMap(container -> container.environment().getOrDefault(ISTIO_CAPTURE, Optional.empty()))
        .map(word -> word.holding(word.is("true")))
        .or(() -> annotations.flatMap(QueryTakers::istioSetting))
        .or(() -> meshCaptures)
        .filter(Located::value)
        .map(Located::span);
  }

  private static Optional<Located<Boolean>> istioSetting(YamlNode node) {
    Span text = node.span();
    Matcher setting = ISTIO_SETTING.matcher(text.text());
    return node.isPresent() && setting.find()
        ? Optional.of(
            new Located<>(
                setting.group(1).equals("true"), text.part(setting.start(), setting.end())))
        : Optional.empty();
  }

  private static Optional<QueryTaker> redirection(Resource policy) {
    YamlNode frontend = policy.node().get("spec", "redirectFrontend");
    boolean dnsPort =
        frontend.get("addressMatcher", "toPorts").items().stream()
            .anyMatch(port -> port.get("port").text().equals("53"));
    Optional<IpAddress> address =
        IpAddress.parse(frontend.get("addressMatcher", "ip").text()).filter(ip -> dnsPort);
    return address.isPresent()
            || DnsInstallation.isUsualService(frontend.get("serviceMatcher", "serviceName").text())
        ? Optional.of(
            new QueryTaker("Cilium's local redirection", address, policy.metadata().span()))
        : Optional.empty();
  }

  private static boolean has(Map<String, String> marks, String key, String values) {
    return marks.containsKey(key) && marks.get(key).matches(values);
  }

  private static QueryTaker taker(String name, Span line) {
    return new QueryTaker(name, Optional.empty(), line);
  }
}
