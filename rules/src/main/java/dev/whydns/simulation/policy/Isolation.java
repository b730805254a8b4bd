package dev.whydns.simulation.policy;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.whydns.cluster.ApiObject;
import dev.whydns.cluster.PolicyVerdict;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.ForeignPolicy;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.kubernetes.NetworkPolicy.Allowance;
import dev.whydns.net.Endpoint;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Judges one end of a query: the egress of its sender, or the ingress of its server. */
final class Isolation {
  private static final Need LABELS =
      new Need("kubectl get namespaces,pods -A -o wide --show-labels");

  private record Stop(
      ApiObject policy,
      boolean isEgress,
      boolean isServerOnNode,
      int port,
      List<Evidence> evidence,
      Optional<Need> doubt,
      List<Assumption> assumptions)
      implements PolicyVerdict {}

  private final Cluster cluster;
  private final Party own;
  private final Peers peers;
  private final Destination to;
  private final boolean egress;

  /** The rules that come near to allowing the query, by their policy. */
  private final ListMultimap<Metadata, Evidence> nearMisses =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();

  private Isolation(Snapshot snapshot, Party own, Party other, Destination to, boolean egress) {
    this.cluster = Cluster.of(snapshot);
    this.own = own;
    this.peers = new Peers(snapshot, other, to.asked(), egress);
    this.to = to;
    this.egress = egress;
  }

  static Optional<PolicyVerdict> egress(Snapshot snapshot, Party sender, Destination to) {
    return new Isolation(snapshot, sender, to.party(), to, true).judge();
  }

  static Optional<PolicyVerdict> ingress(Snapshot snapshot, Party sender, Destination to) {
    return to.party().onHostNetwork()
        ? Optional.empty()
        : new Isolation(snapshot, to.party(), sender, to, false).judge();
  }

  private Optional<PolicyVerdict> judge() {
    List<NetworkPolicy> isolating =
        own.namespace().map(cluster::policiesIn).orElse(List.of()).stream()
            .filter(policy -> rulesOf(policy).isPresent() && own.maybeSelectedBy(policy))
            .toList();
    Allowed allowed = Allowed.NO;
    boolean surelyIsolated = false;
    boolean mayBeStopped = false;
    for (NetworkPolicy policy : isolating) {
      Allowed selected = own.labels().meet(policy.pods());
      Allowed byItsRules = allowedBy(policy);
      allowed = allowed.or(selected.and(byItsRules));
      surelyIsolated |= selected == Allowed.YES;
      mayBeStopped |= byItsRules != Allowed.YES;
    }
    if (allowed == Allowed.YES || !mayBeStopped) {
      return Optional.empty();
    }
    boolean sure = allowed == Allowed.NO && surelyIsolated;
    return Optional.of(verdict(isolating, sure ? foreignPolicy() : Optional.of(LABELS)));
  }

  private Optional<Located<List<Allowance>>> rulesOf(NetworkPolicy policy) {
    return egress ? policy.egress() : policy.ingress();
  }

  private Allowed allowedBy(NetworkPolicy policy) {
    Allowed allowed = Allowed.NO;
    for (Allowance rule : rulesOf(policy).orElseThrow().value()) {
      Allowed port = to.isAmong(rule.ports());
      Allowed peer = peers.include(rule.peers(), policy);
      allowed = allowed.or(port.and(peer));
      if (!rule.ports().isEmpty() && (port != Allowed.NO || namesDnsPort(rule))) {
        nearMisses.put(policy.metadata(), new Evidence(rule.span(), shortfall(port, peer)));
      }
    }
    return allowed;
  }

  private static boolean namesDnsPort(Allowance rule) {
    return rule.ports().stream()
        .flatMap(ports -> ports.port().stream())
        .anyMatch(port -> port.is(String.valueOf(Endpoint.DNS_PORT)));
  }

  private String shortfall(Allowed port, Allowed peer) {
    if (port == Allowed.NO) {
      return "this rule does not cover " + to.transport() + " port " + to.port();
    }
    return "this rule has the port, but its peers %s include the %s"
        .formatted(peer == Allowed.NO ? "do not" : "may not", egress ? "server" : "pod");
  }

  /** A policy whose rules are not modelled may allow what the others do not. */
  private Optional<Need> foreignPolicy() {
    return cluster.all(ForeignPolicy.class).stream()
        .findFirst()
        .map(policy -> new Need("kubectl describe " + policy.metadata().kubectlArguments()));
  }

  private PolicyVerdict verdict(List<NetworkPolicy> isolating, Optional<Need> doubt) {
    List<Evidence> evidence = new ArrayList<>(nearMisses.values());
    String effect = " lets " + (egress ? "out of" : "into") + " its pods only what a rule allows";
    for (NetworkPolicy policy : isolating) {
      evidence.add(new Evidence(rulesOf(policy).orElseThrow().span(), policy.metadata() + effect));
    }
    Metadata blamed = nearMisses.keySet().stream().findFirst().orElse(isolating.get(0).metadata());
    boolean unusual = to.assumed().filter(dns -> dns.podPort() != Endpoint.DNS_PORT).isPresent();
    return new Stop(
        blamed,
        egress,
        to.onNode(),
        to.port(),
        List.copyOf(evidence),
        doubt,
        unusual ? List.of(Assumption.PLATFORM_DEFAULTS) : List.of());
  }
}
