package dev.whydns.simulation.kubernetes;

import dev.whydns.cluster.KubeletView;
import dev.whydns.cluster.ResolverSource;
import dev.whydns.coredns.Corefile;
import dev.whydns.kubernetes.ClusterDefaults;
import dev.whydns.kubernetes.DnsPolicy;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.PodSpec;
import dev.whydns.machine.Memo;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.simulation.Network;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.template.Placeholders;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Builds a pod's resolv.conf as the kubelet does. Every word keeps the span of the setting that it
 * came from.
 */
public final class PodResolver {
  private static final Memo<Fact<Result>> RESULTS = new Memo<>();
  public static final String USUAL_DOMAIN = "cluster.local";

  private static final int MOST_SERVERS = 3;
  private static final int LONGEST_DOMAIN = 253;

  /**
   * How many search domains a pod may have, and how many characters with the blanks between them.
   */
  private record SearchLimit(int domains, int characters) {}

  /** The file, and what the kubelet's limits cut from it. */
  public record Result(ResolvConf file, List<Word> lostServers, List<Word> lostDomains) {}

  private final Snapshot snapshot;
  private final Place place;
  private final Pod pod;
  private final Kubelet kubelet;
  private final List<Word> servers = new ArrayList<>();
  private final List<Word> search = new ArrayList<>();
  private final List<Word> options = new ArrayList<>();
  private final List<Fact<?>> inputs = new ArrayList<>();

  private PodResolver(Snapshot snapshot, Place place, Pod pod) {
    this.snapshot = snapshot;
    this.place = place;
    this.pod = pod;
    this.kubelet = Kubelet.of(snapshot, place);
  }

  public static Fact<Result> of(Snapshot snapshot, Place place, Pod pod) {
    return RESULTS.in(snapshot, place, () -> new PodResolver(snapshot, place, pod).build());
  }

  /** Returns whose resolver a pod gets. ClusterFirst on the host's network comes to the node's. */
  public static Fact<ResolverSource> source(Place place, Pod pod) {
    if (pod.spec().filter(PodSpec::isWhole).isEmpty()) {
      return assumedSource(place, pod);
    }
    PodSpec spec = pod.spec().get();
    if (spec.policy() == DnsPolicy.UNKNOWN) {
      return Fact.unknown(pod.manifest());
    }
    String has =
        pod.specifiedBy()
            + (spec.dnsPolicy().isPresent()
                ? " has dnsPolicy "
                : " sets no dnsPolicy, which means ")
            + spec.policy();
    if (spec.policy() == DnsPolicy.CLUSTER_FIRST && spec.usesHostNetwork()) {
      return Fact.known(
          ResolverSource.NODE,
          Origin.configured(
              new Evidence(
                  spec.hostNetwork().orElseThrow().span(), pod.specifiedBy() + " has hostNetwork"),
              new Evidence(
                  policyLine(pod),
                  has + ", and with hostNetwork that gives it the node's resolver")));
    }
    ResolverSource source =
        switch (spec.policy()) {
          case DEFAULT -> ResolverSource.NODE;
          case NONE -> ResolverSource.DNS_CONFIG;
          default -> ResolverSource.CLUSTER;
        };
    return Fact.known(
        source, Origin.configured(new Evidence(policyLine(pod), has + ", so it gets " + source)));
  }

  private static Fact<ResolverSource> assumedSource(Place place, Pod pod) {
    if (pod.isDnsServer() || !place.all(Corefile.class).isEmpty()) {
      return Fact.assumed(ResolverSource.NODE, Assumption.COREDNS_DNS_POLICY);
    }
    return Network.sharesHostNetwork(place)
        ? Fact.unknown(pod.manifest())
        : Fact.assumed(ResolverSource.CLUSTER, Assumption.POD_DNS_POLICY);
  }

  private Fact<Result> build() {
    Fact<ResolverSource> policy = source(place, pod);
    Optional<Need> missing = policy.need();
    if (policy.is(ResolverSource.CLUSTER)) {
      Fact<List<Word>> addresses = clusterDns();
      inputs.add(addresses);
      missing =
          addresses.value().filter(found -> !found.isEmpty()).isPresent()
              ? fromCluster(addresses.value().orElseThrow())
              : fromNode();
    } else if (policy.is(ResolverSource.NODE)) {
      missing = fromNode();
    }
    if (missing.isPresent()) {
      return Fact.unknown(missing.get());
    }
    inputs.add(policy);
    pod.spec()
        .map(PodSpec::dnsConfig)
        .ifPresent(
            config -> {
              servers.addAll(config.nameservers());
              search.addAll(config.searches());
              options.addAll(config.options());
            });
    Fact<Result> result =
        Fact.known(withinLimits(kubelet, servers, search, options), Origin.generated(List.of()));
    for (Fact<?> input : inputs) {
      result = result.derivedFrom(input);
    }
    return result;
  }

  private Optional<Need> fromNode() {
    Fact<ResolvConf> file = kubelet.nodeResolvConf();
    Optional<ResolverSettings> settings =
        read(file)
            .filter(found -> !found.nameserversUnknown() || !found.nameserverWords().isEmpty());
    if (settings.isEmpty()) {
      // Without its file the kubelet starts no pod, so there is no resolv.conf to speak of.
      return file.need().or(() -> Optional.of(KubeletView.SETTINGS));
    }
    inputs.add(0, file);
    servers.addAll(settings.get().nameserverWords());
    search.addAll(settings.get().searchWords());
    options.addAll(settings.get().optionWords());
    kubelet
        .resolvConfSetting()
        .value()
        .filter(path -> path.is(""))
        .ifPresent(
            empty -> {
              servers.add(new Word(IpAddress.LOOPBACK.toString(), empty.span()));
              search.add(new Word(".", empty.span()));
            });
    return Optional.empty();
  }

  private Optional<Need> fromCluster(List<Word> addresses) {
    servers.addAll(addresses);
    Fact<Word> domain = kubelet.clusterDomain();
    if (domain.isUnknown()) {
      domain =
          Fact.assumed(
              ClusterDefaults.of(snapshot)
                  .domain()
                  .orElseGet(() -> new Word(USUAL_DOMAIN, policyLine(pod))),
              Assumption.CLUSTER_DNS);
    }
    inputs.add(domain);
    domain
        .value()
        .filter(word -> !word.is(""))
        .ifPresent(
            word ->
                Stream.of(pod.namespace() + ".svc.", "svc.", "")
                    .forEach(prefix -> search.add(new Word(prefix + word.text(), word.span()))));
    Optional<ResolverSettings> node = read(kubelet.nodeResolvConf());
    node.ifPresentOrElse(
        settings -> search.addAll(settings.searchWords()),
        () -> inputs.add(Fact.assumed(true, Assumption.NO_NODE_SEARCH)));
    options.add(new Word("ndots:5", policyLine(pod)));
    return Optional.empty();
  }

  private Fact<List<Word>> clusterDns() {
    Fact<List<Word>> configured = kubelet.clusterDns();
    if (!configured.isUnknown()) {
      return configured.map(
          words ->
              words.stream()
                  .filter(
                      word ->
                          IpAddress.parse(word.text()).isPresent()
                              || Placeholders.isIn(word.text()))
                  .toList());
    }
    // nslookup and dig name the server that they took from resolv.conf.
    Optional<Word> asked =
        place.all(SeenLookup.class).stream()
            .filter(seen -> !seen.serverChosen())
            .flatMap(
                seen ->
                    seen
                        .server()
                        .map(server -> new Word(server.address().toString(), seen.span()))
                        .stream())
            .findFirst();
    return Fact.assumed(
        List.of(
            asked
                .or(() -> ClusterDefaults.of(snapshot).dnsAddress())
                .orElseGet(
                    () -> new Word(DnsPods.usualAddress(snapshot).toString(), policyLine(pod)))),
        Assumption.CLUSTER_DNS);
  }

  private Optional<ResolverSettings> read(Fact<ResolvConf> file) {
    return file.value()
        .map(kubelet.reader()::read)
        .filter(settings -> settings.refusal().isEmpty());
  }

  private static Span policyLine(Pod pod) {
    return pod.spec()
        .flatMap(PodSpec::dnsPolicy)
        .map(Located::span)
        .orElse(pod.specifiedBy().span());
  }

  /** Writes the file as a kubelet does: without repeats, and cut to its limits. */
  public static Result withinLimits(
      Kubelet kubelet, List<Word> servers, List<Word> search, List<Word> options) {
    SearchLimit limit =
        kubelet.allowsLongSearchList() ? new SearchLimit(32, 2048) : new SearchLimit(6, 256);
    List<Word> allServers = distinct(servers);
    List<Word> allDomains = distinct(search);
    List<Word> domains =
        new ArrayList<>(
            allDomains.stream()
                .limit(limit.domains())
                .filter(word -> word.text().length() <= LONGEST_DOMAIN)
                .toList());
    while (domains.stream().mapToInt(word -> word.text().length() + 1).sum() - 1
        > limit.characters()) {
      domains.remove(domains.size() - 1);
    }
    Map<String, Word> byName = new LinkedHashMap<>();
    options.forEach(option -> byName.put(option.text().split(":", 2)[0], option));
    int kept = Math.min(MOST_SERVERS, allServers.size());
    return new Result(
        ResolvConf.generated(allServers.subList(0, kept), domains, List.copyOf(byName.values())),
        allServers.subList(kept, allServers.size()),
        allDomains.stream().filter(word -> !domains.contains(word)).toList());
  }

  private static List<Word> distinct(List<Word> words) {
    Set<String> seen = new HashSet<>();
    return words.stream().filter(word -> seen.add(word.text())).toList();
  }
}
