package dev.whydns.simulation.policy;

import dev.whydns.cluster.PolicyVerdict;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.ConfigMap;
import dev.whydns.kubernetes.Port;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.simulation.Layer;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.simulation.kubernetes.DnsPods;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.symptom.SeenLookup;
import java.util.Optional;

/** NetworkPolicies, which let a pod's query through or stop it. */
public final class PolicyLayer implements Layer {
  @Override
  public Optional<Reply> carry(Place sender, Endpoint server, Question question, Walk walk) {
    Snapshot snapshot = walk.snapshot();
    Policies policies = new Policies(snapshot);
    if (policies.isEmpty()) {
      return Optional.empty();
    }
    Port.Transport transport = question.tcp() ? Port.Transport.TCP : Port.Transport.UDP;
    Policies.Asked asked =
        new Policies.Asked(
            server, transport, DnsPods.isGivenToPods(snapshot, sender, server.address()));
    Optional<PolicyVerdict> verdict =
        Party.of(sender)
            .flatMap(party -> policies.judge(party, asked, Optional.of(question.name())))
            .filter(
                found ->
                    isRefusal(found)
                        ? !wasAnswered(sender, question.name())
                        : !wasRepliedTo(sender, question.tcp()));
    verdict.ifPresent(found -> walk.note(sender, found, found.evidence()));
    if (verdict.isEmpty() || verdict.get().doubt().isPresent()) {
      return Optional.empty();
    }
    if (verdict.get().otherPolicies().isPresent()) {
      walk.assume(Assumption.ONLY_SHOWN_POLICIES);
    }
    verdict.get().assumptions().forEach(walk::assume);
    return Optional.of(Reply.of(isRefusal(verdict.get()) ? refusal(snapshot) : Reply.Kind.SILENCE));
  }

  private static boolean isRefusal(PolicyVerdict verdict) {
    return verdict.ground() == PolicyVerdict.Ground.NAME_REFUSED;
  }

  private static Reply.Kind refusal(Snapshot snapshot) {
    boolean asNameError =
        Cluster.of(snapshot).all(ConfigMap.class).stream()
            .map(map -> map.data().get("tofqdns-dns-reject-response-code"))
            .anyMatch(value -> value != null && value.text().equalsIgnoreCase("nameError"));
    return asNameError ? Reply.Kind.NXDOMAIN : Reply.Kind.REFUSED;
  }

  private static boolean wasAnswered(Place pod, DomainName name) {
    return pod.all(SeenLookup.class).stream()
        .anyMatch(seen -> !seen.isFailure() && seen.domainName().equals(name));
  }

  /** A reply shows that another policy allows the query, or that the plugin enforces none. */
  public static boolean wasRepliedTo(Place pod, boolean tcp) {
    return pod.all(SeenLookup.class).stream()
        .anyMatch(
            seen ->
                seen.tcp() == tcp
                    && !seen.serverChosen()
                    && !seen.mayHaveGotNoReply()
                    && seen.result() != SeenLookup.Result.NOT_FOUND);
  }
}
