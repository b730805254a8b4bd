package dev.whydns.parsers.kubectl;

import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.kubernetes.PolicyMatch;
import dev.whydns.kubernetes.PolicyRule;
import dev.whydns.kubernetes.Port;
import dev.whydns.net.Endpoint;
import dev.whydns.source.Word;
import dev.whydns.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a NetworkPolicy as {@code kubectl describe} prints it. */
final class DescribedPolicy {
  private static final Pattern REQUIREMENT =
      Pattern.compile("(!?)([\\w./-]++)(?:(!?=)([\\w.-]*+)| (in|notin) \\(([^)]*+)\\))?");

  private DescribedPolicy() {}

  static NetworkPolicy read(Metadata metadata, Description text) {
    Description spec = text.section("Spec");
    PolicyMatch pods = selector(spec.value("PodSelector"), false);
    List<NetworkPolicy.Clause> clauses = new ArrayList<>();
    for (Word type :
        spec.value("Policy Types").map(types -> types.span().split(", ")).orElse(List.of())) {
      Description rules =
          spec.section("Allowing " + type.text().toLowerCase(Locale.ROOT) + " traffic");
      if (type.is("Ingress") || type.is("Egress")) {
        clauses.add(
            new NetworkPolicy.Clause(type.is("Egress"), pods, type.span(), rules(metadata, rules)));
      }
    }
    return new NetworkPolicy(
        metadata,
        NetworkPolicy.Dialect.KUBERNETES,
        List.copyOf(clauses),
        text.field("Spec").map(field -> field.whole().span()).orElse(metadata.span()));
  }

  /** A line of hyphens stands between two rules. */
  private static List<PolicyRule> rules(Metadata policy, Description all) {
    List<PolicyRule> rules = new ArrayList<>();
    int start = 0;
    for (int at = 0; at <= all.lines().size(); at++) {
      if (at == all.lines().size() || all.lines().get(at).trim().text().startsWith("---")) {
        Description rule = new Description(all.lines().subList(start, at));
        if (!rule.fields().isEmpty()) {
          rules.add(rule(policy, rule));
        }
        start = at + 1;
      }
    }
    return List.copyOf(rules);
  }

  private static PolicyRule rule(Metadata policy, Description rule) {
    List<PolicyMatch> peers = new ArrayList<>();
    List<PolicyMatch> ports = new ArrayList<>();
    for (Description.Field field : rule.fields()) {
      if (field.value().text().startsWith("<any>")) {
        continue;
      }
      if (field.title().text().startsWith("To Port")) {
        ports.add(ports(field.value()));
      } else {
        peers.add(peer(policy, field.body()));
      }
    }
    return new PolicyRule(
        PolicyRule.Action.ALLOW,
        PolicyMatch.anyOrAll(peers),
        PolicyMatch.anyOrAll(ports),
        rule.lines().get(0).trim());
  }

  /** Reads {@code 53/UDP}, {@code 50-60/UDP}, {@code dns/UDP} or {@code <nil>/UDP}. */
  private static PolicyMatch ports(Word value) {
    int slash = value.text().indexOf('/');
    Word port = value.part(0, Math.max(0, slash));
    int dash = port.text().matches("\\d++-\\d++") ? port.text().indexOf('-') : port.text().length();
    return new PolicyMatch.Ports(
        Optional.of(Port.Transport.named(value.text().substring(slash + 1))),
        Optional.of(port.text().substring(0, dash)).filter(text -> !text.equals("<nil>")),
        Numbers.decimal(port.text().substring(dash).replace("-", ""), Endpoint.MAX_PORT));
  }

  private static PolicyMatch peer(Metadata policy, Description body) {
    if (body.field("NamespaceSelector").isPresent() || body.field("PodSelector").isPresent()) {
      return PolicyMatch.all(
          PolicyMatch.Sort.POD,
          body.field("NamespaceSelector").isPresent()
              ? selector(body.value("NamespaceSelector"), true)
              : PolicyMatch.inNamespace(policy.namespace()),
          selector(body.value("PodSelector"), false));
    }
    Description block = body.section("IPBlock");
    return PolicyMatch.block(
        block.value("CIDR").map(Word::text).orElse(""),
        block.value("Except").map(list -> list.span().split(", ")).orElse(List.of()));
  }

  private static PolicyMatch selector(Optional<Word> written, boolean ofNamespace) {
    return new PolicyMatch.All(
        written.filter(word -> !word.text().startsWith("<none>")).stream()
            .flatMap(word -> REQUIREMENT.matcher(word.text()).results())
            .map(found -> requirement(found, ofNamespace))
            .toList());
  }

  private static PolicyMatch requirement(MatchResult found, boolean ofNamespace) {
    List<String> values =
        Stream.of(found.group(4), found.group(6))
            .filter(Objects::nonNull)
            .flatMap(list -> Stream.of(list.split(",", -1)))
            .toList();
    return new PolicyMatch.Label(ofNamespace, found.group(2), PolicyMatch.Comparison.EQUALS, values)
        .negatedIf(
            found.group(1).equals("!")
                || "!=".equals(found.group(3))
                || "notin".equals(found.group(5)));
  }
}
