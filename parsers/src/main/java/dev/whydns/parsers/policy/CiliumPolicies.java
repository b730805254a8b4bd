package dev.whydns.parsers.policy;

import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.kubernetes.NetworkPolicy.Clause;
import dev.whydns.kubernetes.NetworkPolicy.Dialect;
import dev.whydns.kubernetes.PolicyMatch;
import dev.whydns.kubernetes.PolicyMatch.Comparison;
import dev.whydns.kubernetes.PolicyMatch.Label;
import dev.whydns.kubernetes.PolicyMatch.Sort;
import dev.whydns.kubernetes.PolicyRule;
import dev.whydns.kubernetes.PolicyRule.Action;
import dev.whydns.kubernetes.PolicyTier;
import dev.whydns.kubernetes.Port;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads CiliumNetworkPolicy and its cluster-wide form. */
final class CiliumPolicies {
  private static final String NAMESPACE = "io.kubernetes.pod.namespace";
  private static final String NAMESPACE_LABELS = "io.cilium.k8s.namespace.labels.";

  private final Metadata metadata;

  private CiliumPolicies(Metadata metadata) {
    this.metadata = metadata;
  }

  static NetworkPolicy read(Metadata metadata, YamlNode node) {
    CiliumPolicies reader = new CiliumPolicies(metadata);
    List<YamlNode> specs = new ArrayList<>(node.get("specs").items());
    specs.add(node.get("spec"));
    List<Clause> clauses = new ArrayList<>();
    for (YamlNode spec : specs) {
      // One with a nodeSelector instead is the firewall of nodes.
      if (spec.get("endpointSelector").isMapping()) {
        Stream.of("ingressDeny", "ingress", "egressDeny", "egress")
            .forEach(key -> reader.clause(spec, key).ifPresent(clauses::add));
      }
    }
    return new NetworkPolicy(
        metadata,
        Dialect.CILIUM,
        List.copyOf(clauses),
        node.get(node.get("spec").isMapping() ? "spec" : "specs").span());
  }

  /** A denial comes before every allowance of any policy. An empty list does not isolate. */
  private Optional<Clause> clause(YamlNode spec, String key) {
    boolean egress = key.startsWith("egress");
    boolean denies = key.endsWith("Deny");
    YamlNode list = spec.get(key);
    boolean isolates =
        spec.get("enableDefaultDeny", egress ? "egress" : "ingress")
            .bool()
            .map(Located::value)
            .orElse(true);
    return spec.key(key)
        .filter(line -> !list.items().isEmpty() || list.word().isPresent())
        .map(
            line ->
                new Clause(
                    egress,
                    PolicyParts.selector(spec.get("endpointSelector"), CiliumPolicies::label),
                    PolicyTier.DEFAULT,
                    denies ? -Double.MAX_VALUE : NetworkPolicy.USUAL_ORDER,
                    line,
                    isolates,
                    PolicyParts.rules(
                        list, rule -> rules(rule, denies ? Action.DENY : Action.ALLOW))));
  }

  /**
   * Each item of toPorts has DNS rules of its own. A rule with neither peers nor ports matches
   * nothing.
   */
  private Stream<PolicyRule> rules(YamlNode rule, Action action) {
    List<PolicyMatch> peers = new ArrayList<>();
    for (YamlNode.Entry entry : rule.entries()) {
      String field = entry.key().text().replaceFirst("^(?:to|from)", "");
      if (!field.matches("Ports|icmps|authentication") && entry.value().isPresent()) {
        // Releases differ on whether an empty list is all or nothing.
        peers.add(
            entry.value().items().isEmpty()
                ? Sort.UNKNOWN
                : PolicyParts.anyOf(entry.value(), item -> peer(field, item)));
      }
    }
    List<YamlNode> ports = rule.get("toPorts").items();
    if (ports.isEmpty()) {
      boolean matches = !peers.isEmpty() && !rule.get("icmps").isPresent();
      return matches
          ? Stream.of(
              new PolicyRule(
                  action, new PolicyMatch.AnyOf(peers), PolicyMatch.always(), rule.span()))
          : Stream.empty();
    }
    return ports.stream()
        .map(
            item ->
                new PolicyRule(
                    action,
                    PolicyMatch.always(),
                    PolicyMatch.anyOrAll(peers),
                    PolicyParts.anyOrAll(item.get("ports"), CiliumPolicies::ports),
                    names(item),
                    item.get("ports").items().isEmpty() ? rule.span() : portLine(item)));
  }

  private static Span portLine(YamlNode item) {
    List<YamlNode> ports = item.get("ports").items();
    return ports.stream()
        .filter(port -> port.get("port").text().equals("53"))
        .findFirst()
        .orElse(ports.get(0))
        .span();
  }

  private static List<Word> names(YamlNode item) {
    return item.get("rules", "dns").items().stream()
        .flatMap(name -> name.entries().stream())
        .flatMap(entry -> entry.value().word().stream())
        .toList();
  }

  private static PolicyMatch ports(YamlNode item) {
    Optional<Port.Transport> transport =
        Optional.of(item.get("protocol").text().toUpperCase(Locale.ROOT))
            .filter(name -> !name.matches("ANY|"))
            .map(Port.Transport::named);
    return PolicyParts.ports(transport, item.get("port"), item.get("endPort"));
  }

  private PolicyMatch peer(String field, YamlNode item) {
    return switch (field) {
      case "Endpoints" -> endpoints(item);
      case "Entities" -> entity(item.text());
      case "CIDR" -> noPod(PolicyParts.block(item));
      case "CIDRSet" ->
          noPod(PolicyMatch.block(item.get("cidr").text(), item.get("except").words()));
      case "Services" -> service(item.get("k8sService"));
      case "FQDNs", "Groups", "Nodes" -> noPod(Sort.UNKNOWN);
      default -> Sort.UNKNOWN;
    };
  }

  /** Cilium knows a pod by its labels, and never by its address. */
  private static PolicyMatch noPod(PolicyMatch match) {
    return PolicyMatch.all(new PolicyMatch.Not(Sort.POD), match);
  }

  private PolicyMatch service(YamlNode service) {
    String namespace = service.get("namespace").word().map(Word::text).orElse(metadata.namespace());
    return service.isMapping() && !namespace.isEmpty()
        ? new PolicyMatch.Behind(namespace, service.get("serviceName").text())
        : Sort.UNKNOWN;
  }

  private static PolicyMatch entity(String name) {
    return switch (name) {
      case "all" -> PolicyMatch.always();
      case "cluster" -> new PolicyMatch.Not(Sort.OUTSIDE);
      case "world" -> Sort.OUTSIDE;
      case "world-ipv4", "world-ipv6" -> PolicyMatch.all(Sort.OUTSIDE, Sort.UNKNOWN);
      case "host", "remote-node", "kube-apiserver" -> PolicyMatch.all(Sort.NODE, Sort.UNKNOWN);
      case "init", "health", "ingress", "none" -> PolicyMatch.never();
      default -> Sort.UNKNOWN;
    };
  }

  /** A selector that says nothing of namespaces keeps to the policy's own. */
  private PolicyMatch endpoints(YamlNode selector) {
    List<String> keys = new ArrayList<>(selector.get("matchLabels").strings().keySet());
    selector.get("matchExpressions").items().forEach(item -> keys.add(item.get("key").text()));
    if (keys.stream().anyMatch(key -> key.startsWith("reserved:"))) {
      return Sort.UNKNOWN;
    }
    boolean anywhere =
        metadata.namespace().isEmpty()
            || keys.stream()
                .anyMatch(key -> key.endsWith(NAMESPACE) || key.contains(NAMESPACE_LABELS));
    return PolicyMatch.all(
        Sort.POD,
        anywhere ? PolicyMatch.always() : PolicyMatch.inNamespace(metadata.namespace()),
        PolicyParts.selector(selector, CiliumPolicies::label));
  }

  private static PolicyMatch label(String written, List<String> values) {
    String key = written.replaceFirst("^(?:k8s|any):", "");
    if (key.equals(NAMESPACE)) {
      return new Label(true, Label.NAMESPACE_NAME, Comparison.EQUALS, values);
    }
    if (key.startsWith(NAMESPACE_LABELS)) {
      return new Label(true, key.substring(NAMESPACE_LABELS.length()), Comparison.EQUALS, values);
    }
    // These give the pod's service account and its cluster.
    return key.startsWith("io.cilium.k8s.")
        ? Sort.UNKNOWN
        : new Label(false, key, Comparison.EQUALS, values);
  }
}
