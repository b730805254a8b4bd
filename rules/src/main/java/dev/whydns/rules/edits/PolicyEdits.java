package dev.whydns.rules.edits;

import dev.whydns.clue.DnsInstallation;
import dev.whydns.cluster.ApiObject;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.kubernetes.PolicyRule;
import dev.whydns.kubernetes.ShownPlatform;
import dev.whydns.net.Cidr;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Edit;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Edits of a NetworkPolicy in YAML's block style. */
public final class PolicyEdits {
  private static final Pattern OPENS_WITH_KEY = Pattern.compile("[a-z]\\w*+:");
  private static final Pattern EGRESS = Pattern.compile("(?m)^ *+(egress:)( *+\\[ *+])?");
  private static final String DNS_PODS =
      """
      - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: %s
          podSelector:
            matchLabels:
              %s: %s\
      """;

  private PolicyEdits() {}

  /** Lets DNS out to a range or, without one, to the cluster's DNS pods by their usual labels. */
  public static List<Edit> allowEgress(
      Snapshot snapshot, ApiObject policy, Optional<Cidr> range, int port) {
    DnsInstallation dns = ShownPlatform.orPlain(snapshot).traits().dns();
    String peer =
        range
            .map(cidr -> "- ipBlock:\n      cidr: " + cidr)
            .orElse(
                DNS_PODS.formatted(dns.namespace(), dns.label().getKey(), dns.label().getValue()));
    return Cluster.of(snapshot).policiesFor(policy.namespace()).stream()
        .filter(
            written ->
                written.metadata().equals(policy)
                    && written.dialect() == NetworkPolicy.Dialect.KUBERNETES)
        .flatMap(written -> allowEgress(written, peer, port).stream())
        .toList();
  }

  private static List<Edit> allowEgress(NetworkPolicy policy, String peer, int port) {
    Span spec = policy.span();
    if (!opensLine(spec) || !OPENS_WITH_KEY.matcher(spec.text()).lookingAt()) {
      return List.of();
    }
    String rule =
        "- to:\n  "
            + peer
            + "\n  ports:\n  - {protocol: UDP, port: "
            + port
            + "}\n  - {protocol: TCP, port: "
            + port
            + "}";
    Optional<Span> firstRule =
        policy.clauses(true).stream()
            .flatMap(clause -> clause.rules().stream())
            .map(PolicyRule::span)
            .findFirst();
    if (firstRule.isPresent()) {
      return firstRule.get().wholeLine().trim().text().startsWith("- ")
          ? List.of(Edit.addLinesBefore(firstRule.get(), rule))
          : List.of();
    }
    Matcher key = EGRESS.matcher(spec.text());
    if (!key.find()) {
      return List.of(Edit.addLinesBefore(spec, "egress:\n" + rule));
    }
    return List.of(
        Edit.replace(spec.part(key.end(1), key.end()), ""),
        Edit.addLinesAfter(spec.part(key.start(1), key.end(1)), rule));
  }

  private static boolean opensLine(Span span) {
    return span.wholeLine().trim().start() == span.start();
  }
}
