package dev.whydns.simulation.policy;

import dev.whydns.cluster.PolicyVerdict;
import dev.whydns.cluster.PolicyVerdict.Ground;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.ForeignPolicy;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.kubernetes.NetworkPolicy.Dialect;
import dev.whydns.kubernetes.PolicyMatch;
import dev.whydns.kubernetes.PolicyRule;
import dev.whydns.kubernetes.PolicyRule.Action;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Judges one end of a query: the egress of its sender, or the ingress of its server. Where a rule
 * may or may not match, both ways are followed.
 */
final class Isolation {
  private static final Need LABELS =
      new Need("kubectl get namespaces,pods -A -o wide --show-labels");

  /** A line that stops the query, or may. */
  private record Blame(NetworkPolicy policy, Ground ground, Evidence line) {}

  private final Cluster cluster;
  private final Matching own;
  private final Matching peer;
  private final Destination to;
  private final Optional<DomainName> name;
  private final boolean egress;
  private final List<Blame> blames = new ArrayList<>();

  /** The rules that come near to allowing the query. */
  private final List<Blame> nearMisses = new ArrayList<>();

  private boolean mayBeAllowed;
  private boolean surelyProxied;

  /** Without a name, a rule that lets some names through counts as allowing. */
  Isolation(
      Snapshot snapshot, Party sender, Destination to, Optional<DomainName> name, boolean egress) {
    this.cluster = Cluster.of(snapshot);
    this.own = new Matching(snapshot, egress ? sender : to.party(), to);
    this.peer = new Matching(snapshot, egress ? to.party() : sender, to);
    this.to = to;
    this.name = name;
    this.egress = egress;
  }

  Optional<PolicyVerdict> judge(List<Tier> tiers) {
    boolean mayPassAll = tiers.stream().allMatch(this::mayGoOn);
    mayBeAllowed |= mayPassAll;
    return blames.isEmpty() ? Optional.empty() : Optional.of(verdict());
  }

  /** Follows the query through a tier, and tells whether it may reach the next. */
  private boolean mayGoOn(Tier tier) {
    List<Blame> isolating = new ArrayList<>();
    boolean mayPass = false;
    boolean mayBeFree = true;
    for (Tier.Entry entry : tier.entries()) {
      Allowed selected =
          own.meets(entry.clause().pods()).and(tier.placed() ? Allowed.YES : Allowed.MAYBE);
      if (selected == Allowed.NO) {
        continue;
      }
      Allowed decided = Allowed.NO;
      for (PolicyRule rule : entry.clause().rules()) {
        Allowed matched =
            decided == Allowed.YES ? Allowed.NO : follow(entry.policy(), rule, selected);
        mayPass |= matched != Allowed.NO && rule.action() == Action.PASS;
        decided = decided.or(matched);
      }
      if (decided.and(selected) == Allowed.YES) {
        return mayPass;
      }
      if (decided != Allowed.YES && entry.clause().isolates() && !tier.passes()) {
        mayBeFree &= selected != Allowed.YES;
        String effect =
            " lets " + (egress ? "out of" : "into") + " its pods only what a rule allows";
        isolating.add(
            new Blame(
                entry.policy(),
                Ground.NOT_ALLOWED,
                new Evidence(entry.clause().line(), entry.policy().metadata() + effect)));
      }
    }
    blames.addAll(isolating);
    return mayPass || mayBeFree;
  }

  /** Tells whether a rule matches, and notes what comes of it. */
  private Allowed follow(NetworkPolicy policy, PolicyRule rule, Allowed selected) {
    Allowed port = peer.meets(rule.ports());
    Allowed ends =
        port == Allowed.NO ? Allowed.NO : peer.meets(rule.peer()).and(own.meets(rule.own()));
    Allowed matched = port.and(ends);
    if (matched != Allowed.NO && !admitsName(rule)) {
      surelyProxied |= matched.and(selected) == Allowed.YES;
      Evidence line =
          new Evidence(
              rule.names().get(0).span(), "no name of this DNS rule matches " + name.orElseThrow());
      nearMisses.add(0, new Blame(policy, Ground.NAME_REFUSED, line));
      return Allowed.NO;
    }
    if (rule.action() == Action.DENY && matched != Allowed.NO) {
      blames.add(
          new Blame(
              policy,
              Ground.DENIED,
              new Evidence(
                  rule.span(),
                  matched == Allowed.YES
                      ? "this rule denies the query"
                      : "this rule may deny the query")));
    } else if (rule.action() == Action.ALLOW) {
      mayBeAllowed |= matched != Allowed.NO;
      if (isAboutDns(rule, port)) {
        nearMisses.add(
            new Blame(
                policy, Ground.NOT_ALLOWED, new Evidence(rule.span(), shortfall(port, ends))));
      }
    }
    return matched;
  }

  private boolean admitsName(PolicyRule rule) {
    return name.isEmpty()
        || rule.names().isEmpty()
        || rule.names().stream()
            .anyMatch(pattern -> NamePatterns.matches(pattern.text(), name.get()));
  }

  private static boolean isAboutDns(PolicyRule rule, Allowed port) {
    return rule.ports()
        .terms(PolicyMatch.Ports.class)
        .anyMatch(
            ports ->
                port != Allowed.NO
                    || ports.port().equals(Optional.of(String.valueOf(Endpoint.DNS_PORT))));
  }

  private String shortfall(Allowed port, Allowed ends) {
    if (port == Allowed.NO) {
      return "this rule does not cover " + to.transport() + " port " + to.port();
    }
    return ends == Allowed.YES
        ? "this rule may not apply"
        : "this rule has the port, but its peers %s include the %s"
            .formatted(ends == Allowed.NO ? "do not" : "may not", egress ? "server" : "pod");
  }

  private PolicyVerdict verdict() {
    List<Blame> lines = new ArrayList<>(nearMisses);
    lines.addAll(blames.get(0).ground == Ground.DENIED ? 0 : lines.size(), blames);
    Blame first = lines.get(0);
    boolean sure = !mayBeAllowed && (first.ground != Ground.NAME_REFUSED || surelyProxied);
    // Nothing overrides one of Cilium's denials.
    boolean last = first.ground == Ground.DENIED && first.policy.dialect() == Dialect.CILIUM;
    boolean unusual = to.assumed().filter(dns -> dns.podPort() != Endpoint.DNS_PORT).isPresent();
    return new Stop(
        first.policy.metadata(),
        first.ground,
        egress,
        to.onNode(),
        to.port(),
        lines.stream().map(Blame::line).distinct().toList(),
        sure ? foreignPolicy() : Optional.of(LABELS),
        last ? Optional.empty() : cluster.unlistedPolicies(own.party().namespace().orElseThrow()),
        unusual ? List.of(Assumption.PLATFORM_DEFAULTS) : List.of());
  }

  /** A policy whose rules are not modelled may allow what the others do not. */
  private Optional<Need> foreignPolicy() {
    return cluster.all(ForeignPolicy.class).stream()
        .findFirst()
        .map(policy -> new Need("kubectl describe " + policy.metadata().kubectlArguments()));
  }
}
