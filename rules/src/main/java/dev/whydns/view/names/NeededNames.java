package dev.whydns.view.names;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import dev.whydns.cluster.PolicyVerdict;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.ClusterNode;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.NeededHost;
import dev.whydns.kubernetes.NeededHosts;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.PodSpec;
import dev.whydns.kubernetes.Service;
import dev.whydns.machine.FileState;
import dev.whydns.net.DomainName;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Word;
import dev.whydns.view.Sighting;
import dev.whydns.view.View;
import dev.whydns.view.cluster.ClusterView;
import dev.whydns.view.cluster.PodView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names that manifests tell programs to look up, followed before any lookup is made. */
public final class NeededNames {
  /** Names that are alike in these respects have one verdict. */
  private record Circumstances(
      String name,
      Optional<Integer> port,
      NeededHost.Asker asker,
      String owner,
      List<DomainName> search) {}

  private final View view;
  private final ListMultimap<String, Sighting> seenByFirstLabel;
  private final List<HostNeed> needs;
  private final ServiceIndex services;
  private final List<NameFault> faults;

  private NeededNames(View view) {
    this.view = view;
    this.seenByFirstLabel =
        Multimaps.index(
            view.sightings(), it -> it.seen().domainName().absolute().split("\\.", 2)[0]);
    List<HostNeed> ofCluster = gather();
    ComposeNames compose = new ComposeNames(view);
    this.needs = Stream.concat(ofCluster.stream(), compose.needs().stream()).toList();
    this.services = new ServiceIndex(Cluster.of(view.snapshot()), ofCluster);
    this.faults =
        Stream.concat(
                judge(ofCluster.stream().filter(HostNeed::asksCluster).toList()).stream(),
                compose.faults().stream())
            .toList();
  }

  public static NeededNames of(View view) {
    return view.part(NeededNames.class, NeededNames::new);
  }

  /** Returns every name that is needed, once for each pod, volume or Service that needs it. */
  public List<NeededName> all() {
    IdentityHashMap<HostNeed, NameFault> faultOf = new IdentityHashMap<>();
    faults.forEach(fault -> fault.needs().forEach(need -> faultOf.put(need, fault)));
    return needs.stream()
        .map(
            need ->
                new NeededName(
                    need,
                    services.find(need).filter(it -> need.asksCluster()).map(Service::metadata),
                    Optional.ofNullable(faultOf.get(need))))
        .toList();
  }

  /** Returns the faults of one kind. A name that fails alike for many workloads is one fault. */
  public List<NameFault> faults(NameFault.Kind kind) {
    return faults.stream().filter(fault -> fault.kind() == kind).toList();
  }

  /** Tells whether one of the faults accounts for a failed lookup. */
  public boolean explains(Sighting failure) {
    return faults.stream().anyMatch(fault -> fault.failures().contains(failure.seen().evidence()));
  }

  private List<HostNeed> gather() {
    List<HostNeed> needs = new ArrayList<>();
    ClusterView cluster = ClusterView.of(view);
    for (PodView pod : cluster.pods()) {
      for (NeededHosts hosts : pod.place().all(NeededHosts.class)) {
        List<DomainName> search = clusterSearchList(pod);
        for (NeededHost host : Iterables.concat(hosts.hosts(), nodeNames(pod))) {
          needs.add(
              need(
                  host,
                  hosts.owner(),
                  Optional.of(pod.place()),
                  host.isAskedInPod() ? search : ownNamespace(hosts)));
        }
      }
    }
    for (NeededHosts hosts : view.snapshot().shared(NeededHosts.class)) {
      for (NeededHost host : hosts.hosts()) {
        needs.add(need(host, hosts.owner(), Optional.empty(), ownNamespace(hosts)));
      }
    }
    return needs;
  }

  /**
   * Returns the name of the node that a pod is told to connect to. For a workload, the first node
   * stands for all.
   */
  private List<NeededHost> nodeNames(PodView pod) {
    Optional<String> node =
        Pod.of(pod.place())
            .flatMap(it -> it.status().node())
            .map(Word::text)
            .or(
                () ->
                    Cluster.of(view.snapshot()).all(ClusterNode.class).stream()
                        .map(ClusterNode::name)
                        .findFirst());
    return Pod.of(pod.place())
        .flatMap(Pod::spec)
        .flatMap(spec -> spec.needs().nodeName())
        .flatMap(
            line ->
                node.map(
                    name ->
                        new NeededHost(
                            new Word(name, line), Optional.empty(), NeededHost.Asker.CONTAINER)))
        .stream()
        .toList();
  }

  /** A pod that does not ask the cluster's DNS, or runs Windows, is left to other rules. */
  private static List<DomainName> clusterSearchList(PodView pod) {
    boolean windows = Pod.of(pod.place()).flatMap(Pod::spec).filter(PodSpec::windows).isPresent();
    return pod.resolver()
        .value()
        .filter(settings -> !windows && !settings.searchUnknown())
        .filter(settings -> !pod.bypassesClusterDns().is(true))
        .map(settings -> Located.values(settings.search()))
        .orElse(List.of());
  }

  /** Stands for the search list that the author of a short name had in mind. */
  private static List<DomainName> ownNamespace(NeededHosts hosts) {
    return List.of(DomainName.of(hosts.owner().namespace() + ".svc"));
  }

  private HostNeed need(
      NeededHost host, Metadata owner, Optional<Place> pod, List<DomainName> search) {
    List<Evidence> failures =
        seen(host, owner, search)
            .filter(it -> it.mayBeDenied() || PolicyVerdict.refusalIn(it.trace()).isPresent())
            .map(failure -> failure.seen().evidence())
            .toList();
    return new HostNeed(host, owner, pod, search, failures);
  }

  /** A log that was pasted without its command may be any pod's. */
  private Stream<Sighting> seen(NeededHost host, Metadata owner, List<DomainName> search) {
    DomainName name = DomainName.of(host.name().text());
    return seenByFirstLabel.get(name.absolute().split("\\.", 2)[0]).stream()
        .filter(it -> !it.seen().serverChosen())
        .filter(
            it ->
                Pod.of(it.place())
                    .map(pod -> pod.namespace().equals(owner.namespace()))
                    .orElse(true))
        .filter(
            it ->
                it.seen().domainName().equals(name)
                    || search.stream().map(name::under).anyMatch(it.seen().domainName()::equals));
  }

  private List<NameFault> judge(List<HostNeed> ofCluster) {
    NameJudge judge = new NameJudge(view, services);
    Map<Circumstances, Optional<Flaw>> verdicts = new HashMap<>();
    ListMultimap<Map.Entry<String, Flaw>, HostNeed> flawed =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    for (HostNeed need : ofCluster) {
      verdicts
          .computeIfAbsent(circumstancesOf(need), alike -> judge.judge(need))
          .filter(flaw -> flaw.kind() == NameFault.Kind.REFUSED || !isServedOtherwise(need))
          .ifPresent(flaw -> flawed.put(Map.entry(need.host().name().text(), flaw), need));
    }
    return flawed.keySet().stream()
        .map(key -> new NameFault(key.getValue(), flawed.get(key)))
        .toList();
  }

  /** The pods of one workload differ only in the ends of their names. */
  private static Circumstances circumstancesOf(HostNeed need) {
    NeededHost host = need.host();
    String workload = need.owner().toString().replaceFirst("(?<=^pod/.{1,253})-[a-z0-9]{5}$", "");
    return new Circumstances(
        host.name().text(), host.port(), host.asker(), workload, need.search());
  }

  private boolean isServedOtherwise(HostNeed need) {
    DomainName name = need.name();
    boolean inHosts =
        need.host().isAskedInPod()
            && need.pod()
                .flatMap(pod -> view.at(pod).hostsFile().value())
                .filter(hosts -> !hosts.linesNaming(name).isEmpty())
                .isPresent();
    return inHosts
        || (need.host().asker() != NeededHost.Asker.NODE && isInCorefile(need))
        || seen(need.host(), need.owner(), need.search()).anyMatch(it -> !it.seen().isFailure());
  }

  /** A rewrite, a template or a hosts entry may serve a name that the Corefile spells. */
  private boolean isInCorefile(HostNeed need) {
    Pattern label =
        Pattern.compile("[\\s^(|]" + Pattern.quote(need.front().get(0)) + "[\\s.\\\\)|]");
    return ClusterView.of(view).dns().pods().stream()
        .flatMap(pod -> pod.all(FileState.Present.class).stream())
        .flatMap(file -> file.source().text().lines())
        .filter(
            line -> line.matches("\\s*+(?:rewrite|name|match|template|[\\d.:a-f]*[.:]\\w++)\\s.*"))
        .anyMatch(line -> label.matcher(line + " ").find());
  }
}
