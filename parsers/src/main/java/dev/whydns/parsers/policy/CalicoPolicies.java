package dev.whydns.parsers.policy;

import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.kubernetes.NetworkPolicy.Clause;
import dev.whydns.kubernetes.NetworkPolicy.Dialect;
import dev.whydns.kubernetes.PolicyMatch;
import dev.whydns.kubernetes.PolicyMatch.Not;
import dev.whydns.kubernetes.PolicyMatch.Sort;
import dev.whydns.kubernetes.PolicyRule;
import dev.whydns.kubernetes.PolicyTier;
import dev.whydns.kubernetes.Port;
import dev.whydns.net.Endpoint;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads Calico's NetworkPolicy, GlobalNetworkPolicy and Tier. */
final class CalicoPolicies {
  private final Metadata metadata;

  private CalicoPolicies(Metadata metadata) {
    this.metadata = metadata;
  }

  static PolicyTier tier(Metadata metadata, YamlNode spec) {
    return new PolicyTier(
        metadata,
        PolicyParts.order(spec.get("order")),
        spec.get("defaultAction").text().equals("Pass"));
  }

  static NetworkPolicy read(Metadata metadata, YamlNode spec) {
    // A staged policy is not enforced, and the other two apply to the interfaces of nodes alone.
    boolean forPods =
        !metadata.kind().startsWith("Staged")
            && !spec.get("preDNAT").isTrue()
            && !spec.get("doNotTrack").isTrue();
    CalicoPolicies reader = new CalicoPolicies(metadata);
    List<Clause> clauses =
        Stream.of(false, true)
            .filter(egress -> forPods)
            .flatMap(egress -> reader.clause(spec, egress).stream())
            .toList();
    return new NetworkPolicy(metadata, Dialect.CALICO, clauses, spec.span());
  }

  private Optional<Clause> clause(YamlNode spec, boolean egress) {
    PolicyMatch pods =
        PolicyMatch.all(
            CalicoSelector.parse(spec.get("selector").text(), false),
            CalicoSelector.parse(spec.get("namespaceSelector").text(), true),
            spec.get("serviceAccountSelector").text().isEmpty()
                ? PolicyMatch.always()
                : Sort.UNKNOWN);
    String tier = spec.get("tier").word().map(Word::text).orElse(PolicyTier.DEFAULT);
    return appliesAt(spec, egress)
        .map(
            line ->
                new Clause(
                    egress,
                    pods,
                    tier,
                    PolicyParts.order(spec.get("order")),
                    line,
                    true,
                    PolicyParts.rules(
                        spec.get(egress ? "egress" : "ingress"),
                        rule -> rule(rule, egress).stream())));
  }

  /** Without types, a policy applies to the directions that have rules, or else to ingress. */
  private Optional<Span> appliesAt(YamlNode spec, boolean egress) {
    List<Word> types = spec.get("types").words();
    if (!types.isEmpty()) {
      return PolicyParts.named(types, egress ? "Egress" : "Ingress");
    }
    String key = egress ? "egress" : "ingress";
    if (!spec.get(key).items().isEmpty()) {
      return spec.key(key);
    }
    return egress || !spec.get("egress").items().isEmpty()
        ? Optional.empty()
        : Optional.of(metadata.span());
  }

  private Optional<PolicyRule> rule(YamlNode rule, boolean egress) {
    YamlNode source = rule.get("source");
    YamlNode destination = rule.get("destination");
    boolean unmodelled =
        Stream.of(source.get("ports"), source.get("notPorts"), rule.get("http"))
            .anyMatch(YamlNode::isPresent);
    PolicyMatch ports =
        PolicyMatch.all(
            rule.get("protocol").isPresent()
                ? protocol(rule.get("protocol"))
                : PolicyMatch.always(),
            rule.get("notProtocol").isPresent()
                ? new Not(protocol(rule.get("notProtocol")))
                : PolicyMatch.always(),
            PolicyParts.anyOrAll(destination.get("ports"), CalicoPolicies::ports),
            new Not(PolicyParts.anyOf(destination.get("notPorts"), CalicoPolicies::ports)),
            unmodelled ? Sort.UNKNOWN : PolicyMatch.always());
    PolicyMatch family =
        switch (rule.get("ipVersion").text()) {
          case "4" -> PolicyMatch.block("0.0.0.0/0", List.of());
          case "6" -> PolicyMatch.block("::/0", List.of());
          default -> PolicyMatch.always();
        };
    PolicyMatch own = end(egress ? source : destination);
    PolicyMatch peer = PolicyMatch.all(family, end(egress ? destination : source));
    return PolicyParts.action(rule)
        .map(action -> new PolicyRule(action, own, peer, ports, List.of(), rule.span()));
  }

  private static PolicyMatch protocol(YamlNode name) {
    return switch (name.text().toUpperCase(Locale.ROOT)) {
      case "UDP", "17" -> allPorts(Port.Transport.UDP);
      case "TCP", "6" -> allPorts(Port.Transport.TCP);
      default -> PolicyMatch.never();
    };
  }

  private static PolicyMatch allPorts(Port.Transport transport) {
    return new PolicyMatch.Ports(Optional.of(transport), Optional.empty(), Optional.empty());
  }

  /** Reads {@code 53}, {@code 50:60} or a name. */
  private static PolicyMatch ports(YamlNode item) {
    String[] ends = item.text().split(":", 2);
    return new PolicyMatch.Ports(
        Optional.empty(),
        Optional.of(ends[0]),
        Numbers.decimal(ends[ends.length - 1], Endpoint.MAX_PORT));
  }

  private PolicyMatch end(YamlNode end) {
    List<PolicyMatch> parts = new ArrayList<>(List.of(selected(end)));
    parts.add(PolicyParts.anyOrAll(end.get("nets"), PolicyParts::block));
    parts.add(new Not(PolicyParts.anyOf(end.get("notNets"), PolicyParts::block)));
    YamlNode service = end.get("services");
    if (service.isMapping()) {
      parts.add(
          new PolicyMatch.Behind(
              service.get("namespace").word().map(Word::text).orElse(metadata.namespace()),
              service.get("name").text()));
    }
    if (end.get("serviceAccounts").isPresent()) {
      parts.add(Sort.UNKNOWN);
    }
    if (end.get("domains").isPresent()) {
      parts.add(PolicyMatch.all(Sort.OUTSIDE, Sort.UNKNOWN));
    }
    return new PolicyMatch.All(List.copyOf(parts));
  }

  /**
   * Selectors keep to the policy's namespace. They also match network sets and the interfaces of
   * nodes.
   */
  private PolicyMatch selected(YamlNode end) {
    String namespaces = end.get("namespaceSelector").text();
    String wanted = end.get("selector").text();
    String unwanted = end.get("notSelector").text();
    if ((namespaces + wanted + unwanted).isEmpty()) {
      return PolicyMatch.always();
    }
    PolicyMatch scope =
        namespaces.isEmpty() && !metadata.namespace().isEmpty()
            ? PolicyMatch.inNamespace(metadata.namespace())
            : CalicoSelector.parse(namespaces, true);
    PolicyMatch pod =
        PolicyMatch.all(
            Sort.POD,
            scope,
            CalicoSelector.parse(wanted, false),
            unwanted.isEmpty()
                ? PolicyMatch.always()
                : new Not(CalicoSelector.parse(unwanted, false)));
    return new PolicyMatch.AnyOf(List.of(pod, PolicyMatch.all(new Not(Sort.POD), Sort.UNKNOWN)));
  }
}
