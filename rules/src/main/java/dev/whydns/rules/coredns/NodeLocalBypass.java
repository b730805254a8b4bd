package dev.whydns.rules.coredns;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.whydns.coredns.Directive;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.edits.CorefileEdits;
import dev.whydns.simulation.coredns.CoreDnsServer;
import dev.whydns.simulation.coredns.Verdict;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import dev.whydns.trace.Trace;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * {@code nodelocal-bypasses-coredns}: the node-local cache sends upstream a name that the cluster's
 * CoreDNS would answer or route differently.
 */
public final class NodeLocalBypass extends Diagnosis {
  static final Rule RULE = Rule.of("nodelocal-bypasses-coredns", NodeLocalBypass::check);

  private final List<DomainName> names;

  private record Bypass(DomainName name, Directive forward, Directive skipped, Trace atCache) {}

  private NodeLocalBypass(Draft draft, List<DomainName> names) {
    super(draft);
    this.names = names;
  }

  /** Returns names that miss CoreDNS. One that stands for a zone or a pattern is made up. */
  public List<DomainName> names() {
    return names;
  }

  private static Stream<NodeLocalBypass> check(Context context) {
    List<CoreDnsServer> servers = Probes.eachCorefile(context).toList();
    return servers.stream()
        .filter(NodeLocalBypass::isCache)
        .flatMap(
            cache ->
                servers.stream()
                    .filter(
                        cluster ->
                            !isCache(cluster)
                                && cluster.instance().corefile().blocks().stream()
                                    .anyMatch(block -> !block.directives("kubernetes").isEmpty()))
                    .limit(1)
                    .flatMap(cluster -> compare(context, cache, cluster)));
  }

  private static boolean isCache(CoreDnsServer server) {
    return Logs.isCache(server) || server.boundAddresses().anyMatch(IpAddress::isLinkLocal);
  }

  private static Stream<NodeLocalBypass> compare(
      Context context, CoreDnsServer cache, CoreDnsServer cluster) {
    // Whatever the cache uses for the cluster's own names is its way to CoreDNS.
    Set<String> toCluster =
        cluster
            .probes()
            .map(lookup -> DomainName.of(lookup.name()))
            .filter(name -> name.absolute().startsWith("kubernetes.default.svc."))
            .flatMap(name -> forwarded(context, cache, name).stream())
            .filter(step -> !step.zone().isRoot())
            .flatMap(step -> targets(step.plugin()))
            .collect(toSet());
    Stream<DomainName> failed =
        context.view().sightings().stream()
            .filter(sighting -> sighting.seen().isFailure())
            .map(sighting -> Probes.nameOf(sighting.seen().name()));
    Map<Directive, List<Bypass>> byForward =
        Stream.concat(failed, cluster.probes().map(lookup -> DomainName.of(lookup.name())))
            .distinct()
            .flatMap(name -> bypass(context, cache, cluster, name).stream())
            .filter(
                found ->
                    targets(found.forward)
                        .noneMatch(
                            target ->
                                toCluster.contains(target) || target.contains("CLUSTER__DNS")))
            .collect(groupingBy(Bypass::forward, LinkedHashMap::new, Collectors.toList()));
    return byForward.values().stream()
        .map(
            found ->
                diagnose(
                    context,
                    cache,
                    Probes.once(found.stream(), one -> one.skipped.span()).toList(),
                    toCluster));
  }

  private static Optional<Bypass> bypass(
      Context context, CoreDnsServer cache, CoreDnsServer cluster, DomainName name) {
    Optional<Verdict.Forwarded> sent = forwarded(context, cache, name);
    Optional<Trace> atCluster = cluster.probe(name).map(context::trace);
    if (sent.isEmpty() || atCluster.isEmpty()) {
      return Optional.empty();
    }
    Trace atCache = context.trace(cache.probe(name).orElseThrow());
    Cluster objects = Cluster.of(context.snapshot());
    if (Probes.reaches(atCache, cluster)
        || atCache.steps(Verdict.Rewritten.class).findAny().isPresent()
        || sent.get().upstreams().stream()
            .anyMatch(
                upstream ->
                    objects
                        .serviceAt(upstream.address())
                        .filter(
                            service ->
                                service.isClusterDns()
                                    || service.name().equals("kube-dns-upstream"))
                        .isPresent())) {
      return Optional.empty();
    }
    return atCluster
        .get()
        .decisions(Verdict.class)
        .flatMap(step -> special(step, sent.get()).stream())
        .findFirst()
        .map(skipped -> new Bypass(name, sent.get().plugin(), skipped, atCache));
  }

  /** Returns the line by which CoreDNS treats a name otherwise than the cache does. */
  private static Optional<Directive> special(Verdict step, Verdict.Forwarded atCache) {
    if (step instanceof Verdict.Rewritten rewritten) {
      return Optional.of(rewritten.rule());
    }
    if (step instanceof Verdict.Replied replied
        && (replied.reply().isAnswer() || replied.plugin().name().is("template"))) {
      return Optional.of(replied.plugin());
    }
    boolean rerouted =
        step instanceof Verdict.Forwarded own
            && !own.zone().isRoot()
            && Collections.disjoint(own.upstreams(), atCache.upstreams())
            && Collections.disjoint(
                targets(own.plugin()).toList(), targets(atCache.plugin()).toList());
    return rerouted ? Optional.of(((Verdict.Forwarded) step).plugin()) : Optional.empty();
  }

  private static Optional<Verdict.Forwarded> forwarded(
      Context context, CoreDnsServer cache, DomainName name) {
    return cache
        .probe(name)
        .map(context::trace)
        .flatMap(trace -> trace.decisions(Verdict.Forwarded.class).findFirst());
  }

  private static Stream<String> targets(Directive forward) {
    return forward.arguments().stream().skip(1).map(Word::text);
  }

  private static NodeLocalBypass diagnose(
      Context context, CoreDnsServer cache, List<Bypass> found, Set<String> toCluster) {
    List<DomainName> names = found.stream().map(Bypass::name).toList();
    Draft draft =
        Diagnosis.warning(
                "the node-local cache sends "
                    + Prose.list(names.stream().map(Probes::spoken).toList())
                    + " straight upstream, so pods miss what CoreDNS's "
                    + Prose.list(found.stream().map(one -> one.skipped.name()).toList())
                    + " would do")
            .at(cache.place())
            .citing(found.get(0).forward.head(), "this goes past CoreDNS")
            .breaking(found.get(0).atCache);
    found.forEach(
        one ->
            draft.citing(
                one.skipped.head(), "CoreDNS would apply this to " + Probes.spoken(one.name)));
    context.view().sightings().stream()
        .filter(
            sighting ->
                sighting.seen().isFailure()
                    && names.contains(Probes.nameOf(sighting.seen().name()))
                    && sighting.place().kind() != Place.Kind.NODE)
        .forEach(sighting -> draft.explaining(sighting.seen().evidence()));
    String service = toCluster.stream().sorted().findFirst().orElse("the CoreDNS service");
    draft
        .fix("add a block for these zones to the cache's Corefile, forwarding to " + service)
        .fix(
            Fix.of("forward the cache's root zone to " + service)
                .costing("every outside lookup that the cache misses then passes through CoreDNS")
                .editing(
                    toCluster.isEmpty()
                        ? List.of()
                        : CorefileEdits.forwardTo(found.get(0).forward, service)));
    return new NodeLocalBypass(draft, names);
  }
}
