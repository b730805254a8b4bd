package dev.whydns.parsers.policy;

import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.kubernetes.NetworkPolicy.Clause;
import dev.whydns.kubernetes.NetworkPolicy.Dialect;
import dev.whydns.kubernetes.PolicyMatch;
import dev.whydns.kubernetes.PolicyMatch.Sort;
import dev.whydns.kubernetes.PolicyRule;
import dev.whydns.kubernetes.PolicyTier;
import dev.whydns.kubernetes.Port;
import dev.whydns.parsers.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads AdminNetworkPolicy, its baseline, and ClusterNetworkPolicy, which replaces both. */
final class AdminPolicies {
  private AdminPolicies() {}

  static NetworkPolicy read(Metadata metadata, YamlNode spec) {
    boolean baseline =
        metadata.kind().startsWith("Baseline") || spec.get("tier").text().equals("Baseline");
    List<Clause> clauses = new ArrayList<>();
    for (boolean egress : List.of(false, true)) {
      String key = egress ? "egress" : "ingress";
      List<PolicyRule> rules =
          PolicyParts.rules(spec.get(key), rule -> rule(rule, egress).stream());
      spec.key(key)
          .ifPresent(
              line ->
                  clauses.add(
                      new Clause(
                          egress,
                          peer(spec.get("subject")),
                          baseline ? PolicyTier.BASELINE : PolicyTier.ADMIN,
                          PolicyParts.order(spec.get("priority")),
                          line,
                          false,
                          rules)));
    }
    return new NetworkPolicy(metadata, Dialect.ADMIN, List.copyOf(clauses), spec.span());
  }

  private static Optional<PolicyRule> rule(YamlNode rule, boolean egress) {
    PolicyMatch peers = PolicyParts.anyOf(rule.get(egress ? "to" : "from"), AdminPolicies::peer);
    PolicyMatch ports =
        PolicyParts.anyOrAll(
            rule.get(rule.key("ports").isPresent() ? "ports" : "protocols"), AdminPolicies::ports);
    return PolicyParts.action(rule)
        .map(action -> new PolicyRule(action, peers, ports, rule.span()));
  }

  private static PolicyMatch peer(YamlNode peer) {
    YamlNode namespaces = peer.get("namespaces");
    if (namespaces.isMapping()) {
      // The first drafts had the selector one level down.
      YamlNode inner = namespaces.get("namespaceSelector");
      return PolicyMatch.all(
          Sort.POD, PolicyParts.selector(inner.isMapping() ? inner : namespaces, true));
    }
    if (peer.get("pods").isMapping()) {
      return PolicyMatch.all(
          Sort.POD,
          PolicyParts.selector(peer.get("pods", "namespaceSelector"), true),
          PolicyParts.selector(peer.get("pods", "podSelector"), false));
    }
    if (peer.get("networks").isSequence()) {
      return PolicyParts.anyOf(peer.get("networks"), PolicyParts::block);
    }
    return PolicyMatch.all(peer.get("nodes").isMapping() ? Sort.NODE : Sort.OUTSIDE, Sort.UNKNOWN);
  }

  private static PolicyMatch ports(YamlNode item) {
    for (YamlNode.Entry entry : item.entries()) {
      YamlNode value = entry.value();
      if (!value.isMapping()) {
        return new PolicyMatch.Ports(Optional.empty(), Optional.of(value.text()), Optional.empty());
      }
      boolean byKey = entry.key().text().matches("tcp|udp|sctp");
      String protocol =
          byKey ? entry.key().text().toUpperCase(Locale.ROOT) : value.get("protocol").text();
      YamlNode port = byKey ? value.get("destinationPort") : value;
      YamlNode range = byKey ? port.get("range") : value;
      YamlNode first =
          range.get("start").isPresent() ? range.get("start") : port.get(byKey ? "number" : "port");
      return PolicyParts.ports(
          Optional.of(Port.Transport.named(protocol)), first, range.get("end"));
    }
    return Sort.UNKNOWN;
  }
}
