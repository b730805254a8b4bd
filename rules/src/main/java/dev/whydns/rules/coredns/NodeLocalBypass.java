package dev.whydns.rules.coredns;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.whydns.coredns.Directive;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.rules.edits.CorefileEdits;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import dev.whydns.view.Sighting;
import dev.whydns.view.Sightings;
import dev.whydns.view.coredns.CoreDnsStep;
import dev.whydns.view.coredns.CoreDnsStep.Forwarded;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * {@code nodelocal-bypasses-coredns}: the node-local cache sends upstream a name that the cluster's
 * CoreDNS would answer or route differently.
 */
public final class NodeLocalBypass extends Diagnosis {
  static final Rule RULE =
      ServerTopics.COREFILE.rule("nodelocal-bypasses-coredns", NodeLocalBypass::find);

  private static final DomainName API_SERVICE = DomainName.of("kubernetes.default.svc");

  private final List<DomainName> names;

  /** A name that the cache's {@code forward} takes past a line of the cluster's Corefile. */
  private record Bypass(DomainName name, Directive forward, Directive skipped, Trace atCache) {}

  private NodeLocalBypass(Draft draft, List<DomainName> names) {
    super(draft);
    this.names = names;
  }

  /** Returns names that miss CoreDNS. One that stands for a zone or a pattern is made up. */
  public List<DomainName> names() {
    return names;
  }

  private static List<NodeLocalBypass> find(Context context) {
    List<Probing> servers = Probing.eachCorefile(context.view());
    return servers.stream()
        .filter(one -> !isCache(one) && !one.server().directives("kubernetes").isEmpty())
        .limit(1)
        .flatMap(
            cluster ->
                servers.stream()
                    .filter(NodeLocalBypass::isCache)
                    .flatMap(cache -> compare(cache, cluster)))
        .toList();
  }

  private static boolean isCache(Probing probing) {
    return probing.server().isNodeLocalCache()
        || probing.server().binds().stream()
            .anyMatch(claim -> claim.endpoint().address().isLinkLocal());
  }

  private static Stream<NodeLocalBypass> compare(Probing cache, Probing cluster) {
    Set<DomainName> names = new LinkedHashSet<>();
    for (Sighting failure : cache.view().sightings().where(one -> one.seen().isFailure())) {
      names.add(Probing.nameOf(failure.trace()));
    }
    List<DomainName> ofCluster = Lists.transform(cluster.ownTraces(), Probing::nameOf);
    names.addAll(ofCluster);
    SortedSet<String> toCluster = wayToCluster(cache, ofCluster);
    ListMultimap<Directive, Bypass> byForward = LinkedListMultimap.create();
    for (DomainName name : names) {
      bypass(cache, cluster, name)
          .filter(one -> Collections.disjoint(targets(one.forward()), toCluster))
          .ifPresent(one -> byForward.put(one.forward(), one));
    }
    return Multimaps.asMap(byForward).values().stream().map(all -> describe(cache, all, toCluster));
  }

  /** Whatever the cache uses for the cluster's own names is its way to CoreDNS. */
  private static SortedSet<String> wayToCluster(Probing cache, List<DomainName> names) {
    SortedSet<String> targets = new TreeSet<>();
    for (DomainName name : names) {
      if (name.absolute().startsWith(API_SERVICE.absolute())) {
        cache
            .ask(name)
            .flatMap(trace -> trace.decisions(Forwarded.class).findFirst())
            .filter(step -> !step.zone().isRoot())
            .ifPresent(step -> targets.addAll(targets(step.plugin())));
      }
    }
    return targets;
  }

  private static Optional<Bypass> bypass(Probing cache, Probing cluster, DomainName name) {
    Trace atCache = cache.ask(name).orElse(null);
    if (atCache == null
        || cluster.isReachedBy(atCache)
        || atCache.has(CoreDnsStep.Rewritten.class)) {
      return Optional.empty();
    }
    Forwarded sent = atCache.decisions(Forwarded.class).findFirst().orElse(null);
    if (sent == null || sent.leadsToClusterDns()) {
      return Optional.empty();
    }
    return cluster.ask(name).stream()
        .flatMap(trace -> trace.decisions(CoreDnsStep.class))
        .flatMap(step -> ownTreatment(step, sent).stream())
        .findFirst()
        .map(skipped -> new Bypass(name, sent.plugin(), skipped, atCache));
  }

  /** Returns the line by which CoreDNS treats a name otherwise than the cache does. */
  private static Optional<Directive> ownTreatment(CoreDnsStep step, Forwarded atCache) {
    if (step instanceof CoreDnsStep.Rewritten rewritten) {
      return Optional.of(rewritten.rule());
    }
    if (step instanceof CoreDnsStep.Replied own
        && (own.reply().outcome() == Outcome.ANSWERED || own.plugin().name().is("template"))) {
      return Optional.of(own.plugin());
    }
    if (step instanceof Forwarded own
        && !own.zone().isRoot()
        && Collections.disjoint(own.upstreams(), atCache.upstreams())
        && Collections.disjoint(targets(own.plugin()), targets(atCache.plugin()))) {
      return Optional.of(own.plugin());
    }
    return Optional.empty();
  }

  /** Returns the servers as they are written, since a template hides their addresses. */
  private static List<String> targets(Directive forward) {
    return forward.arguments().stream().skip(1).map(Word::text).toList();
  }

  private static NodeLocalBypass describe(
      Probing cache, List<Bypass> all, SortedSet<String> toCluster) {
    Set<Span> lines = new HashSet<>();
    List<Bypass> found = all.stream().filter(one -> lines.add(one.skipped().span())).toList();
    List<DomainName> names = found.stream().map(Bypass::name).toList();
    String spoken = Prose.list(Lists.transform(names, Probing::spoken));
    String plugins = Prose.list(Lists.transform(found, one -> one.skipped().name()));
    String message =
        "the node-local cache sends %s straight upstream, so pods miss what CoreDNS's %s would do";
    Draft draft =
        Diagnosis.warning(message.formatted(spoken, plugins))
            .at(cache.place())
            .citing(found.get(0).forward().head(), "this goes past CoreDNS")
            .breaking(found.get(0).atCache());
    for (Bypass one : found) {
      draft.citing(
          one.skipped().head(), "CoreDNS would apply this to " + Probing.spoken(one.name()));
    }
    Sightings ofPods = cache.view().sightings().where(one -> one.place().kind() != Place.Kind.NODE);
    draft.explaining(ofPods.failures(trace -> names.contains(Probing.nameOf(trace))));
    addFixes(draft, found.get(0).forward(), toCluster);
    return new NodeLocalBypass(draft, names);
  }

  private static void addFixes(Draft draft, Directive forward, SortedSet<String> toCluster) {
    String service = toCluster.isEmpty() ? "the CoreDNS service" : toCluster.first();
    draft.fix("add a block for these zones to the cache's Corefile, forwarding to " + service);
    draft.fix(
        Fix.of("forward the cache's root zone to " + service)
            .costing("every outside lookup that the cache misses then passes through CoreDNS")
            .editing(toCluster.isEmpty() ? List.of() : CorefileEdits.forwardTo(forward, service)));
  }
}
