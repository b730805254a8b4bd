package dev.whydns.rules.cluster;

import static java.util.stream.Collectors.groupingBy;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.ClusterResolver;
import dev.whydns.kubernetes.DnsPolicy;
import dev.whydns.kubernetes.MentionedHosts;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.PodSpec;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.rules.edits.ManifestEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.simulation.Layers;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.kubernetes.Kubelet;
import dev.whydns.simulation.kubernetes.PodResolver;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Severity;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import dev.whydns.view.Sighting;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A pod that needs cluster names gets the node's resolver. */
public final class PolicyBypassesCluster extends Diagnosis {
  static final Rule RULE = Rule.of("pod-dns-policy-bypasses-cluster", PolicyBypassesCluster::check);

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

  private record Bypass(
      Place place, Pod pod, Fact<DnsPolicy> policy, Word name, List<Evidence> symptoms) {
    boolean onHostNetwork() {
      return Network.sharesHostNetwork(place);
    }

    Object fault() {
      return List.of(name.text(), onHostNetwork(), pod.spec().map(PodSpec::policy));
    }
  }

  private static Stream<PolicyBypassesCluster> check(Context context) {
    Set<String> clusterServers = new HashSet<>();
    GivenToPods.nameservers(context.snapshot())
        .forEach(given -> clusterServers.add(given.value().text()));
    Cluster.of(context.snapshot())
        .dnsServices()
        .forEach(
            service ->
                service.addresses().forEach(address -> clusterServers.add(address.toString())));
    return context
        .places()
        .flatMap(
            place ->
                Pod.of(place)
                    .filter(pod -> !pod.isDnsServer())
                    .flatMap(pod -> bypass(context, place, pod, clusterServers))
                    .stream())
        .collect(groupingBy(Bypass::fault, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(PolicyBypassesCluster::diagnose);
  }

  private static Optional<Bypass> bypass(
      Context context, Place place, Pod pod, Set<String> clusterServers) {
    Fact<DnsPolicy> policy = PodResolver.policy(place, pod);
    boolean seenOutside =
        !policy.isKnown()
            && lacksClusterSearch(place)
            && Kubelet.of(context.snapshot(), place)
                .clusterDns()
                .value()
                .map(words -> !words.isEmpty())
                .orElse(true);
    if (!seenOutside
        && (!policy.isKnown()
            || policy.is(DnsPolicy.CLUSTER_FIRST)
            || ClusterResolver.seenIn(place).isPresent())) {
      return Optional.empty();
    }
    Cluster cluster = Cluster.of(context.snapshot());
    List<Sighting> seen =
        context.view().at(place).sightings().stream()
            .filter(
                sighting ->
                    !sighting.seen().serverChosen()
                        && PodLookups.isForClusterName(context, sighting))
            .toList();
    Stream<Word> failed =
        seen.stream()
            .map(Sighting::seen)
            .filter(SeenLookup::isFailure)
            .map(lookup -> new Word(lookup.name(), lookup.span()));
    Stream<Word> mentioned =
        pod.containers().stream()
            .flatMap(container -> MentionedHosts.in(container).stream())
            .filter(
                host ->
                    PodLookups.isClusterName(cluster, DomainName.of(host.text()), pod.namespace()));
    Optional<Word> needed =
        Stream.concat(failed, mentioned)
            .filter(
                name ->
                    Layers.hostsFile(context.snapshot(), place)
                        .value()
                        .map(hosts -> hosts.linesNaming(DomainName.of(name.text())).isEmpty())
                        .orElse(true))
            .findFirst();
    if (needed.isEmpty()
        || PodLookups.anyAnswered(seen)
        || mayReachCluster(context, place, pod, policy, needed.get(), clusterServers)) {
      return Optional.empty();
    }
    return Optional.of(new Bypass(place, pod, policy, needed.get(), PodLookups.failures(seen)));
  }

  private static boolean lacksClusterSearch(Place place) {
    return place
        .file(FilePath.RESOLV_CONF, ResolvConf.class)
        .value()
        .map(ResolvReader.go()::read)
        .filter(
            settings ->
                !settings.searchUnknown()
                    && settings.searchWords().stream()
                        .noneMatch(domain -> domain.text().contains("svc.")))
        .isPresent();
  }

  /**
   * A node's resolver may itself lead to the cluster's DNS, and a server that the pod's author
   * chose probably does.
   */
  private static boolean mayReachCluster(
      Context context,
      Place place,
      Pod pod,
      Fact<DnsPolicy> policy,
      Word name,
      Set<String> clusterServers) {
    List<Word> servers =
        Layers.resolvConf(context.snapshot(), place)
            .value()
            .map(conf -> ResolvReader.go().read(conf).nameserverWords())
            .orElse(List.of());
    boolean chosen =
        pod.spec().stream()
            .flatMap(spec -> spec.dnsConfig().nameservers().stream())
            .anyMatch(
                word ->
                    clusterServers.contains(word.text())
                        || IpAddress.parse(word.text())
                            .map(
                                address ->
                                    (address.isPrivate() || address.isLoopback())
                                        && (policy.is(DnsPolicy.NONE) || clusterServers.isEmpty()))
                            .orElse(true));
    boolean qualified =
        DomainName.of(name.text()).labels().contains("svc") && !name.text().endsWith(".svc");
    if (chosen
        || (qualified
            && servers.stream()
                .anyMatch(
                    word ->
                        clusterServers.contains(word.text())
                            || word.is(PodResolver.USUAL_ADDRESS.toString())))) {
      return true;
    }
    Trace trace = context.trace(Lookup.of(name.text()).from(place));
    return trace.outcome() == Outcome.ANSWERED
        || trace
            .decisions(Query.class)
            .anyMatch(
                query ->
                    clusterServers.contains(query.server().address().toString())
                        && query.name().labels().contains("svc"));
  }

  private static PolicyBypassesCluster diagnose(List<Bypass> all) {
    Bypass first = all.get(0);
    List<Evidence> symptoms = all.stream().flatMap(bypass -> bypass.symptoms().stream()).toList();
    DnsPolicy wanted =
        first.onHostNetwork() || !first.policy().isKnown()
            ? DnsPolicy.CLUSTER_FIRST_WITH_HOST_NET
            : DnsPolicy.CLUSTER_FIRST;
    String gets =
        first.policy().is(DnsPolicy.NONE)
            ? "asks only the servers of its dnsConfig"
            : "gets the node's resolver";
    Draft draft =
        Diagnosis.draft(
                symptoms.isEmpty() ? Severity.WARNING : Severity.ERROR,
                first.pod().specifiedBy()
                    + (all.size() > 1 ? " (" + all.size() + " pods or workloads in all)" : "")
                    + " needs the cluster name "
                    + first.name()
                    + ", but "
                    + gets
                    + " and not the cluster's DNS")
            .at(first.place())
            .about(first.name())
            .citing(first.policy().evidence())
            .explaining(symptoms);
    if (!first.policy().isKnown()) {
      first.place().file(FilePath.RESOLV_CONF, ResolvConf.class).value().stream()
          .flatMap(conf -> conf.lines("nameserver").stream())
          .limit(1)
          .forEach(line -> draft.citing(line.span(), "this file lacks the cluster's search list"));
      draft.toBeConfirmedBy(
          new Need("kubectl get " + first.pod().metadata().kubectlArguments() + " -o yaml"));
    }
    draft
        .citing(first.name().span(), "only the cluster's DNS holds this name")
        .fix(
            Fix.of("set dnsPolicy to " + wanted)
                .editing(
                    Words.together(
                        all.stream()
                            .map(bypass -> ManifestEdits.setDnsPolicy(bypass.place(), wanted))
                            .toList())));
    return new PolicyBypassesCluster(
        draft, DomainName.of(first.name().text()), all.stream().map(Bypass::place).toList());
  }
}
