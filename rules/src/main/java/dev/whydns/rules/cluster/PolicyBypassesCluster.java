package dev.whydns.rules.cluster;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import dev.whydns.cluster.ResolverSource;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.rules.edits.ManifestEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.rules.topic.ClusterTopics;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.source.Word;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import dev.whydns.view.PlaceView;
import dev.whydns.view.View;
import dev.whydns.view.cluster.ClusterDns;
import dev.whydns.view.cluster.ClusterNaming;
import dev.whydns.view.cluster.ClusterView;
import dev.whydns.view.cluster.PodView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A pod that needs cluster names gets the node's resolver. */
public final class PolicyBypassesCluster extends Diagnosis {
  static final Rule RULE =
      ClusterTopics.PODS.rule("pod-dns-policy-bypasses-cluster", PolicyBypassesCluster::check);

  private final DomainName neededName;
  private final List<Place> pods;

  private PolicyBypassesCluster(Draft draft, DomainName neededName, List<Place> pods) {
    super(draft);
    this.neededName = neededName;
    this.pods = pods;
  }

  /** Returns a name that the pods need, and that only the cluster's DNS holds. */
  public DomainName neededName() {
    return neededName;
  }

  /** Returns every pod or workload that needs this name and has this policy. */
  public List<Place> pods() {
    return pods;
  }

  private record Bypass(PodView pod, Word name, List<Evidence> symptoms) {
    /** Pods that miss one name for one reason are one fault. */
    Object fault() {
      return List.of(name.text(), pod.usesHostNetwork(), pod.resolverSource().value());
    }
  }

  private static List<PolicyBypassesCluster> check(Context context) {
    List<Bypass> found = new ArrayList<>();
    for (PodView pod : ClusterView.of(context.view()).pods()) {
      if (mayNeedNames(context.view(), pod)
          && !pod.isDnsServer()
          && pod.bypassesClusterDns().is(true)) {
        find(context.view(), pod).ifPresent(found::add);
      }
    }
    return Multimaps.asMap(Multimaps.index(found, Bypass::fault)).values().stream()
        .map(PolicyBypassesCluster::describe)
        .toList();
  }

  private static boolean mayNeedNames(View view, PodView pod) {
    return !pod.neededNames().isEmpty() || !Iterables.isEmpty(view.at(pod.place()).sightings());
  }

  private static Optional<Bypass> find(View view, PodView pod) {
    PodLookups seen = PodLookups.at(view, pod.place()).throughResolvConf().forClusterNames();
    if (seen.anyAnswered() || hasChosenServer(ClusterView.of(view).dns(), pod)) {
      return Optional.empty();
    }
    return firstNeededName(view, pod, seen)
        .filter(name -> !reachesCluster(view, pod, name.text()))
        .map(name -> new Bypass(pod, name, seen.failures()));
  }

  /** Returns a cluster name that failed or that the manifest mentions, and that hosts lacks. */
  private static Optional<Word> firstNeededName(View view, PodView pod, PodLookups seen) {
    List<Word> names = new ArrayList<>();
    seen.failed()
        .forEach(lookup -> names.add(new Word(lookup.seen().name(), lookup.seen().span())));
    names.addAll(pod.neededNames());
    for (Word word : names) {
      DomainName name = DomainName.of(word.text());
      if (ClusterView.of(view).names().isClusterName(name, pod.place())
          && !isInHosts(view.at(pod.place()), name)) {
        return Optional.of(word);
      }
    }
    return Optional.empty();
  }

  private static boolean isInHosts(PlaceView pod, DomainName name) {
    return pod.hostsFile().value().filter(hosts -> !hosts.linesNaming(name).isEmpty()).isPresent();
  }

  /** A private server that the pod's author chose probably leads to the cluster's DNS. */
  private static boolean hasChosenServer(ClusterDns dns, PodView pod) {
    boolean anyPrivateWillDo =
        pod.resolverSource().is(ResolverSource.DNS_CONFIG) || dns.addresses().isEmpty();
    for (Word word : pod.ownNameservers()) {
      IpAddress server = IpAddress.parse(word.text()).orElse(null);
      if (server == null
          || dns.addresses().contains(server)
          || (anyPrivateWillDo && (server.isPrivate() || server.isLoopback()))) {
        return true;
      }
    }
    return false;
  }

  /** The node's resolver may itself list the cluster's DNS, or forward to it. */
  private static boolean reachesCluster(View view, PodView pod, String name) {
    ClusterDns dns = ClusterView.of(view).dns();
    ClusterNaming names = ClusterView.of(view).names();

    List<Located<IpAddress>> servers =
        pod.resolver().value().map(ResolverSettings::nameservers).orElse(List.of());
    if (names.isFullName(DomainName.of(name))
        && Located.values(servers).stream()
            .anyMatch(server -> dns.addresses().contains(server) || dns.address().is(server))) {
      return true;
    }
    Trace trace = view.at(pod.place()).trace(name);
    return trace.outcome() == Outcome.ANSWERED
        || trace
            .decisions(Query.class)
            .filter(query -> names.isFullName(query.name()))
            .anyMatch(query -> dns.addresses().contains(query.server().address()));
  }

  private static PolicyBypassesCluster describe(List<Bypass> alike) {
    PodView pod = alike.get(0).pod();
    Word name = alike.get(0).name();
    List<Place> pods = alike.stream().map(bypass -> bypass.pod().place()).toList();
    List<Evidence> symptoms = alike.stream().flatMap(bypass -> bypass.symptoms().stream()).toList();
    String count = pods.size() > 1 ? " (" + pods.size() + " pods or workloads in all)" : "";
    String gets =
        pod.resolverSource().is(ResolverSource.DNS_CONFIG)
            ? "asks only the servers of its dnsConfig"
            : "gets the node's resolver";
    String message =
        "%s%s needs the cluster name %s, but %s and not the cluster's DNS"
            .formatted(pod.specifiedBy(), count, name, gets);
    Draft draft =
        draft(symptoms.isEmpty() ? Severity.WARNING : Severity.ERROR, message)
            .at(pod.place())
            .about(name)
            .citing(pod.bypassesClusterDns().evidence())
            .citing(name.span(), "only the cluster's DNS holds this name")
            .explaining(symptoms)
            .fix(fix(pod, pods));
    if (!pod.resolverSource().isKnown()) {
      draft.toBeConfirmedBy(pod.manifest());
    }
    return new PolicyBypassesCluster(draft, DomainName.of(name.text()), pods);
  }

  /** ClusterFirstWithHostNet is right with or without host networking. */
  private static Fix fix(PodView first, List<Place> pods) {
    boolean mayUseHostNetwork = first.usesHostNetwork() || !first.resolverSource().isKnown();
    String wanted = mayUseHostNetwork ? "ClusterFirstWithHostNet" : "ClusterFirst";
    List<List<Edit>> edits =
        pods.stream().map(pod -> ManifestEdits.setDnsPolicy(pod, wanted)).toList();
    return Fix.of("set dnsPolicy to " + wanted).editing(Words.together(edits));
  }
}
