package dev.whydns.parsers.policy;

import com.google.common.primitives.Doubles;
import dev.whydns.kubernetes.PolicyMatch;
import dev.whydns.kubernetes.PolicyMatch.Comparison;
import dev.whydns.kubernetes.PolicyMatch.Label;
import dev.whydns.kubernetes.PolicyMatch.Sort;
import dev.whydns.kubernetes.PolicyRule;
import dev.whydns.kubernetes.PolicyRule.Action;
import dev.whydns.kubernetes.Port;
import dev.whydns.net.Endpoint;
import dev.whydns.parsers.yaml.IntOrString;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import dev.whydns.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads what the dialects of policies write alike. */
final class PolicyParts {
  private PolicyParts() {}

  static Optional<Span> named(List<Word> types, String type) {
    return types.stream().filter(word -> word.is(type)).map(Word::span).findFirst();
  }

  /** Reads a list of rules. What a template leaves open may allow anything. */
  static List<PolicyRule> rules(YamlNode list, Function<YamlNode, Stream<PolicyRule>> reader) {
    List<YamlNode> items = list.isSequence() || !list.isPresent() ? list.items() : List.of(list);
    return items.stream()
        .flatMap(
            rule ->
                !rule.isMapping() || Placeholders.isIn(rule.span().text())
                    ? Stream.of(
                        new PolicyRule(
                            Action.ALLOW, Sort.UNKNOWN, PolicyMatch.always(), rule.span()))
                    : reader.apply(rule))
        .toList();
  }

  /** Returns nothing for an action that decides nothing, as Log. */
  static Optional<Action> action(YamlNode rule) {
    return switch (rule.get("action").text().toLowerCase(Locale.ROOT)) {
      case "allow", "accept" -> Optional.of(Action.ALLOW);
      case "deny" -> Optional.of(Action.DENY);
      case "pass" -> Optional.of(Action.PASS);
      default -> Optional.empty();
    };
  }

  /** What has no order comes last. */
  static double order(YamlNode number) {
    return Objects.requireNonNullElse(Doubles.tryParse(number.text()), Double.MAX_VALUE);
  }

  static PolicyMatch anyOf(YamlNode list, Function<YamlNode, PolicyMatch> reader) {
    return new PolicyMatch.AnyOf(list.items().stream().map(reader).toList());
  }

  static PolicyMatch anyOrAll(YamlNode list, Function<YamlNode, PolicyMatch> reader) {
    return list.items().isEmpty() ? PolicyMatch.always() : anyOf(list, reader);
  }

  static PolicyMatch block(YamlNode cidr) {
    return PolicyMatch.block(cidr.text(), List.of());
  }

  static PolicyMatch ports(Optional<Port.Transport> transport, YamlNode port, YamlNode end) {
    return new PolicyMatch.Ports(
        transport,
        IntOrString.in(port).map(Word::text).filter(text -> !text.equals("0")),
        Numbers.decimal(end.text(), Endpoint.MAX_PORT));
  }

  static PolicyMatch selector(YamlNode selector, boolean ofNamespace) {
    return selector(
        selector, (key, values) -> new Label(ofNamespace, key, Comparison.EQUALS, values));
  }

  /** Reads Kubernetes' label selector, given what a key and its values stand for. */
  static PolicyMatch selector(
      YamlNode selector, BiFunction<String, List<String>, PolicyMatch> label) {
    List<PolicyMatch> parts = new ArrayList<>();
    selector
        .get("matchLabels")
        .strings()
        .forEach((key, value) -> parts.add(label.apply(key, List.of(value))));
    for (YamlNode item : selector.get("matchExpressions").items()) {
      List<String> values = item.get("values").words().stream().map(Word::text).toList();
      parts.add(
          label
              .apply(item.get("key").text(), values)
              .negatedIf(item.get("operator").text().matches("NotIn|DoesNotExist")));
    }
    return new PolicyMatch.All(List.copyOf(parts));
  }
}
