package dev.whydns.rules.cluster;

import com.google.common.collect.Multimaps;
import dev.whydns.cluster.ApiObject;
import dev.whydns.cluster.NetworkComponent;
import dev.whydns.cluster.PolicyCutOff;
import dev.whydns.cluster.PolicyVerdict;
import dev.whydns.coredns.log.LogEntry;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.edits.PolicyEdits;
import dev.whydns.rules.topic.ClusterTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.symptom.Symptom;
import dev.whydns.text.Printable;
import dev.whydns.text.Prose;
import dev.whydns.view.View;
import dev.whydns.view.cluster.ClusterView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** NetworkPolicies leave a pod no way to its nameserver. */
public final class PolicyBlocksDns extends Diagnosis {
  static final Rule RULE =
      ClusterTopics.POLICIES.rule("network-policy-blocks-dns", PolicyBlocksDns::check);

  private final String policy;
  private final List<Place> pods;

  private PolicyBlocksDns(Draft draft, String policy, List<Place> pods) {
    super(draft);
    this.policy = policy;
    this.pods = pods;
  }

  /** Returns the policy to blame, as {@code namespace/name}. */
  public String policy() {
    return policy;
  }

  /** Returns the pods and workloads that are cut off, as far as the input shows any. */
  public List<Place> pods() {
    return pods;
  }

  private record Block(PolicyCutOff cutOff, List<Evidence> symptoms) {
    /** Copies of one policy in many namespaces are one fault. */
    Object fault() {
      PolicyVerdict verdict = cutOff.verdict();
      Optional<IpAddress> server = cutOff.nameserver().map(Located::value);
      return List.of(verdict.policy().name(), verdict.isEgress(), verdict.isServerOnNode(), server);
    }
  }

  private static List<PolicyBlocksDns> check(Context context) {
    List<Evidence> strays = straySilences(context);
    List<Block> blocks = new ArrayList<>();
    for (PolicyCutOff cutOff : ClusterView.of(context.view()).policyCutOffs()) {
      List<Evidence> symptoms = cutOff.pod().map(PolicyBlocksDns::silences).orElse(strays);
      if (cutOff.verdict().doubt().isEmpty() || !symptoms.isEmpty()) {
        blocks.add(new Block(cutOff, symptoms));
      }
    }
    blocks.sort(Comparator.comparing(block -> block.symptoms().isEmpty()));
    return Multimaps.asMap(Multimaps.index(blocks, Block::fault)).values().stream()
        .map(alike -> describe(context.view(), alike))
        .toList();
  }

  /** Output that was pasted without its kubectl exec may come from a pod that is not shown. */
  private static List<Evidence> straySilences(Context context) {
    ClusterView cluster = ClusterView.of(context.view());
    return context
        .places()
        .filter(place -> cluster.pod(place).isEmpty())
        .filter(
            place ->
                cluster.dns().isResolverOf(place) || place.file(FilePath.RESOLV_CONF).isUnknown())
        .flatMap(place -> silences(place).stream())
        .toList();
  }

  private static List<Evidence> silences(Place place) {
    return Stream.concat(
            place.all(SeenLookup.class).stream().filter(SeenLookup::mayHaveGotNoReply),
            place.all(LogEntry.UpstreamFailure.class).stream())
        .map(Symptom::evidence)
        .toList();
  }

  private static PolicyBlocksDns describe(View view, List<Block> alike) {
    PolicyCutOff first = alike.get(0).cutOff();
    PolicyVerdict verdict = first.verdict();
    ApiObject policy = verdict.policy();
    List<Place> pods = alike.stream().flatMap(block -> block.cutOff().pod().stream()).toList();
    List<Evidence> symptoms = alike.stream().flatMap(block -> block.symptoms().stream()).toList();
    boolean allListed = verdict.otherPolicies().isEmpty();
    // flannel by itself enforces no policy.
    boolean enforced =
        !ClusterView.of(view).network().plugin().equals(Optional.of(NetworkComponent.FLANNEL));
    Severity severity =
        !symptoms.isEmpty() || (allListed && enforced) ? Severity.ERROR : Severity.INFO;
    Draft draft =
        draft(severity, message(first, pods.size() - 1, allListed))
            .about(policy.qualifiedName())
            .affecting(pods)
            .citing(verdict.evidence())
            .assuming(verdict.assumptions())
            .explaining(symptoms)
            .fix(fix(view.snapshot(), first));
    first.pod().ifPresent(draft::at);
    first
        .pod()
        .flatMap(ClusterView.of(view)::pod)
        .flatMap(pod -> pod.neededNames().stream().findFirst())
        .ifPresent(name -> draft.citing(name.span(), "the pod needs this name"));
    if (first.pod().flatMap(pod -> pod.file(FilePath.RESOLV_CONF).value()).isPresent()) {
      first
          .nameserver()
          .ifPresent(server -> draft.citing(server.span(), "the pod asks this server"));
    }
    verdict.doubt().ifPresent(draft::toBeConfirmedBy);
    verdict.otherPolicies().ifPresent(draft::toBeConfirmedBy);
    String kubectl =
        policy.namespace().isEmpty()
            ? "kubectl"
            : "kubectl -n " + Printable.shellWord(policy.namespace());
    if (allListed && symptoms.isEmpty() && (first.pod().isEmpty() || verdict.isServerOnNode())) {
      draft.toBeConfirmedBy(new Need(kubectl + " exec POD -- nslookup kubernetes.default"));
    }
    return new PolicyBlocksDns(draft, policy.qualifiedName(), pods);
  }

  private static String message(PolicyCutOff cutOff, int otherPods, boolean allListed) {
    PolicyVerdict verdict = cutOff.verdict();
    String leaves = verdict.doubt().isPresent() ? "may leave" : "leaves";
    String pod = cutOff.pod().map(Place::toString).orElse("the pods that it selects");
    String others =
        otherPods > 0 ? " (like " + Prose.count(otherPods, "other pod", "other pods") + ")" : "";
    String server =
        cutOff.nameserver().map(address -> "the nameserver " + address).orElse("the cluster's DNS");
    String namespace = verdict.policy().namespace();
    return "%s%s %s %s no way to %s"
            .formatted(
                verdict.policy(),
                namespace.isEmpty() ? "" : " in " + namespace,
                leaves,
                pod + others,
                server)
        + (verdict.isServerOnNode() ? ", which runs on the node, where no selector matches it" : "")
        + (allListed ? "" : ", unless a policy that is not shown allows it");
  }

  private static Fix fix(Snapshot snapshot, PolicyCutOff cutOff) {
    PolicyVerdict verdict = cutOff.verdict();
    String ports = "UDP and TCP port " + verdict.port();
    if (verdict.ground() == PolicyVerdict.Ground.DENIED) {
      return Fix.of("leave " + ports + " of the DNS servers out of the rule that denies")
          .loweringSecurity();
    }
    if (!verdict.isEgress()) {
      return Fix.of("allow ingress to the DNS pods on " + ports + " from every namespace")
          .loweringSecurity();
    }
    boolean selectable = cutOff.asksClusterDns() && !verdict.isServerOnNode();
    Optional<Cidr> range =
        selectable ? Optional.empty() : cutOff.nameserver().map(server -> Cidr.of(server.value()));
    String peer =
        range.isPresent()
            ? "an ipBlock with the cidr " + range.get()
            : !verdict.policy().kind().equals(ApiObject.NETWORK_POLICY)
                ? "the DNS pods, by their namespace and their labels"
                : "the DNS pods, with one peer that selects both their namespace, by the label"
                    + " kubernetes.io/metadata.name, and their labels";
    return Fix.of("allow egress on " + ports + " to " + peer)
        .loweringSecurity()
        .editing(PolicyEdits.allowEgress(snapshot, verdict.policy(), range, verdict.port()));
  }
}
