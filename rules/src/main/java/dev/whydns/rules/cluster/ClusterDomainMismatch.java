package dev.whydns.rules.cluster;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.ServerBlock;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.rules.edits.CorefileEdits;
import dev.whydns.rules.edits.ManifestEdits;
import dev.whydns.simulation.coredns.CoreDnsServer;
import dev.whydns.simulation.coredns.Verdict;
import dev.whydns.simulation.kubernetes.DnsPods;
import dev.whydns.simulation.kubernetes.Kubelet;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Located;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import dev.whydns.view.Sighting;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The kubelet's cluster domain is not one that CoreDNS serves. */
public final class ClusterDomainMismatch extends Diagnosis {
  static final Rule RULE = Rule.of("cluster-domain-mismatch", ClusterDomainMismatch::check);

  private final DomainName kubeletDomain;
  private final List<DomainName> servedDomains;

  private ClusterDomainMismatch(
      Draft draft, DomainName kubeletDomain, List<DomainName> servedDomains) {
    super(draft);
    this.kubeletDomain = kubeletDomain;
    this.servedDomains = servedDomains;
  }

  /** Returns the domain in the pods' search list. */
  public DomainName kubeletDomain() {
    return kubeletDomain;
  }

  /** Returns the domains under which CoreDNS holds the services. */
  public List<DomainName> servedDomains() {
    return servedDomains;
  }

  private static Stream<ClusterDomainMismatch> check(Context context) {
    Set<Place> places = new HashSet<>(DnsPods.servers(context.snapshot()));
    List<CoreDnsServer> servers =
        CoreDnsServer.distinct(context.snapshot()).stream()
            .filter(server -> places.contains(server.place()))
            .toList();
    List<GivenToPods> domains = GivenToPods.domains(context.snapshot());
    if (servers.isEmpty() != domains.isEmpty()) {
      context.unchecked(
          domains.isEmpty()
              ? Kubelet.SETTINGS
              : new Need("kubectl -n kube-system get configmap coredns -o yaml"));
    }
    return servers.isEmpty()
        ? Stream.empty()
        : domains.stream().flatMap(domain -> diagnose(context, domain, servers).stream());
  }

  private static Optional<ClusterDomainMismatch> diagnose(
      Context context, GivenToPods given, List<CoreDnsServer> servers) {
    DomainName domain = DomainName.of(given.value().text());
    List<Corefile> corefiles =
        servers.stream().map(server -> server.instance().corefile()).toList();
    List<ServerBlock> blocks =
        corefiles.stream().flatMap(corefile -> corefile.blocks().stream()).toList();
    List<Located<DomainName>> served =
        blocks.stream().flatMap(ClusterDomainMismatch::servedBy).toList();
    DomainName api = DomainName.of("kubernetes.default.svc").under(domain);
    List<Trace> probes =
        servers.stream().flatMap(server -> server.probe(api).stream()).map(context::trace).toList();
    List<Sighting> seen =
        PodLookups.where(
            context,
            sighting ->
                sighting.trace().queries().stream().anyMatch(query -> query.name().isIn(domain))
                    && PodLookups.isForClusterName(context, sighting)
                    && Located.values(served).stream()
                        .noneMatch(sighting.seen().domainName()::isIn));
    boolean unreadable =
        corefiles.stream().anyMatch(corefile -> corefile.isTemplate() || corefile.isMalformed())
            || served.stream().anyMatch(zone -> Corefile.isUnknown(Word.at(zone.span())))
            || (served.isEmpty()
                && corefiles.stream()
                    .anyMatch(
                        corefile ->
                            !corefile.source().wouldShow("kubernetes cluster.local {")
                                || !corefile.wantedFiles().isEmpty()
                                || blocks.stream().anyMatch(block -> !block.gaps().isEmpty())));
    // A rewrite, or a block that forwards the domain on purpose, may serve it in another way.
    boolean otherwise =
        probes.stream().anyMatch(trace -> trace.outcome() == Outcome.ANSWERED)
            || blocks.stream().anyMatch(block -> mentions(block, domain));
    if (unreadable
        || otherwise
        || Located.values(served).contains(domain)
        || PodLookups.anyAnswered(seen)) {
      return Optional.empty();
    }
    List<DomainName> names = Located.values(served).stream().distinct().toList();
    Draft draft =
        Diagnosis.error(
                "pods search under "
                    + domain
                    + ", but CoreDNS "
                    + (names.isEmpty()
                        ? "has no kubernetes plugin for it"
                        : "holds the services under " + Prose.list(names))
                    + ", so service names do not resolve")
            .about(domain)
            .citing(given.evidence())
            .explaining(PodLookups.failures(seen))
            .fix(
                names.isEmpty()
                    ? Fix.of(
                            "add 'kubernetes " + domain + " in-addr.arpa ip6.arpa' to the Corefile")
                        .editing(addingPlugin(probes, domain))
                    : Fix.of("add " + domain + " to the zones of CoreDNS's kubernetes plugin")
                        .editing(Edit.insertAfter(served.get(0).span(), " " + domain)));
    served.forEach(
        zone -> draft.citing(zone.span(), "CoreDNS holds the services under this domain"));
    blocks.stream()
        .filter(any -> names.isEmpty())
        .flatMap(block -> block.keys().stream())
        .limit(1)
        .forEach(
            key -> draft.citing(key.word().span(), "no kubernetes plugin serves the domain here"));
    names.stream()
        .limit(1)
        .forEach(
            name ->
                draft.fix(
                    Fix.of("set the kubelet's clusterDomain to " + name)
                        .costing("every kubelet must restart, and every pod be recreated")
                        .editing(
                            ManifestEdits.replaceKubeletValue(
                                context.snapshot(), given.value(), name))));
    return Optional.of(new ClusterDomainMismatch(draft, domain, names));
  }

  /**
   * The plugin's zones are those of its block unless it names its own, and it sees only what the
   * block takes.
   */
  private static Stream<Located<DomainName>> servedBy(ServerBlock block) {
    List<Located<DomainName>> keys =
        block.keys().stream()
            .flatMap(
                key ->
                    Corefile.isUnknown(key.word())
                        ? Stream.of(key.word().holding(DomainName.ROOT))
                        : key.zones().stream().map(key.word()::holding))
            .toList();
    return block.directives("kubernetes").stream()
        .flatMap(
            plugin ->
                plugin.arguments().isEmpty()
                    ? keys.stream()
                    : plugin.arguments().stream()
                        .map(zone -> zone.holding(DomainName.of(zone.text()))))
        .filter(
            zone ->
                Corefile.isUnknown(Word.at(zone.span()))
                    || (!zone.value().isIn(DomainName.of("arpa"))
                        && !zone.span().text().contains("/")
                        && keys.stream()
                            .anyMatch(
                                key ->
                                    zone.value().isIn(key.value())
                                        || key.value().isIn(zone.value()))));
  }

  private static boolean mentions(ServerBlock block, DomainName domain) {
    boolean ownBlock =
        block.directives("kubernetes").isEmpty()
            && block.keys().stream()
                .flatMap(key -> key.zones().stream())
                .anyMatch(zone -> zone.equals(domain) || zone.parent().equals(domain));
    return ownBlock
        || Stream.of("rewrite", "forward", "proxy", "template", "etcd")
            .flatMap(plugin -> block.directives(plugin).stream())
            .flatMap(plugin -> plugin.lines().stream())
            .flatMap(List::stream)
            .anyMatch(word -> word.text().replace("\\", "").contains(domain.toString()));
  }

  private static List<Edit> addingPlugin(List<Trace> probes, DomainName domain) {
    return probes.stream()
        .flatMap(trace -> trace.decisions(Verdict.BlockChosen.class))
        .findFirst()
        .map(
            chosen ->
                CorefileEdits.addPlugin(
                    chosen.block(),
                    "kubernetes "
                        + domain
                        + " in-addr.arpa ip6.arpa {\n\tfallthrough in-addr.arpa ip6.arpa\n}"))
        .orElse(List.of());
  }
}
