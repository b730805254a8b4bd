package dev.whydns.parsers.cluster;

import dev.whydns.kubernetes.LabelSelector;
import dev.whydns.kubernetes.LabelSelector.Requirement;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.kubernetes.NetworkPolicy.Allowance;
import dev.whydns.kubernetes.NetworkPolicy.Peer;
import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import dev.whydns.text.Numbers;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a NetworkPolicy's manifest. */
final class PolicyReader {
  private PolicyReader() {}

  static NetworkPolicy read(Metadata metadata, YamlNode spec) {
    List<Word> types = spec.get("policyTypes").words();
    // Without policyTypes, a policy isolates for ingress, and for egress if it has such rules.
    Optional<Span> ingress =
        types.isEmpty() ? Optional.of(metadata.span()) : named(types, "Ingress");
    Optional<Span> egress =
        types.isEmpty() && !spec.get("egress").items().isEmpty()
            ? spec.key("egress")
            : named(types, "Egress");
    return new NetworkPolicy(
        metadata,
        selector(spec.get("podSelector")),
        ingress.map(span -> new Located<>(rules(spec.get("ingress"), "from"), span)),
        egress.map(span -> new Located<>(rules(spec.get("egress"), "to"), span)),
        spec.span());
  }

  private static Optional<Span> named(List<Word> types, String type) {
    return types.stream().filter(word -> word.is(type)).map(Word::span).findFirst();
  }

  private static List<Allowance> rules(YamlNode rules, String peersKey) {
    Stream<YamlNode> items =
        rules.isSequence() || !rules.isPresent() ? rules.items().stream() : Stream.of(rules);
    return items
        .map(
            rule ->
                !rule.isMapping() || Placeholders.isIn(rule.span().text())
                    ? new Allowance(List.of(new Peer.Unknown()), List.of(), rule.span())
                    : new Allowance(
                        rule.get(peersKey).items().stream().map(PolicyReader::peer).toList(),
                        rule.get("ports").items().stream().map(PolicyReader::ports).toList(),
                        rule.span()))
        .toList();
  }

  private static NetworkPolicy.Ports ports(YamlNode item) {
    return new NetworkPolicy.Ports(
        ObjectReader.transport(item.get("protocol").text()),
        ObjectReader.intOrString(item.get("port")),
        Numbers.decimal(item.get("endPort").text(), Endpoint.MAX_PORT));
  }

  private static Peer peer(YamlNode peer) {
    YamlNode namespaces = peer.get("namespaceSelector");
    if (namespaces.isMapping() || peer.get("podSelector").isMapping()) {
      return new Peer.Pods(
          Optional.of(namespaces).filter(YamlNode::isMapping).map(PolicyReader::selector),
          selector(peer.get("podSelector")));
    }
    List<Cidr> except =
        peer.get("ipBlock", "except").words().stream()
            .flatMap(word -> Cidr.parse(word.text()).stream())
            .toList();
    return Cidr.parse(peer.get("ipBlock", "cidr").text())
        .<Peer>map(cidr -> new Peer.Block(cidr, except))
        .orElseGet(Peer.Unknown::new);
  }

  private static LabelSelector selector(YamlNode selector) {
    Stream<Requirement> labels =
        selector.get("matchLabels").strings().entrySet().stream()
            .map(label -> new Requirement(label.getKey(), Set.of(label.getValue()), false));
    Stream<Requirement> expressions =
        selector.get("matchExpressions").items().stream()
            .map(
                item ->
                    new Requirement(
                        item.get("key").text(),
                        item.get("values").words().stream()
                            .map(Word::text)
                            .collect(Collectors.toUnmodifiableSet()),
                        Set.of("NotIn", "DoesNotExist").contains(item.get("operator").text())));
    return new LabelSelector(Stream.concat(labels, expressions).toList(), selector.span());
  }
}
