package dev.whydns.lsp;

import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.hosts.HostsFile;
import dev.whydns.netfilter.Ruleset;
import dev.whydns.netfilter.state.LoadedRules;
import dev.whydns.netfilter.state.RulesFile;
import dev.whydns.nss.NsswitchConf;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolved.ResolvedConf;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Span;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The parts of a document, whichever formats it holds. */
final class Outline {
  private Outline() {}

  static Stream<Item> of(Document document) {
    Set<Span> seen = new HashSet<>();
    return document.report().snapshot().places().stream()
        .flatMap(place -> at(place, document))
        .filter(item -> document.holds(item.span()) && seen.add(item.span().original()))
        .sorted(Comparator.comparing(Item::span, Span.READING_ORDER));
  }

  static Stream<Ruleset> rulesetsAt(Place place) {
    return Stream.concat(
        place.all(RulesFile.class).stream().map(RulesFile::ruleset),
        LoadedRules.at(place).stream());
  }

  private static Stream<Item> at(Place place, Document document) {
    return Stream.of(
            place.all(ResolvConf.class).stream().flatMap(conf -> ResolvItems.of(conf, place)),
            place.all(NsswitchConf.class).stream().flatMap(HostItems::of),
            place.all(HostsFile.class).stream()
                .filter(file -> document.holds(file.source().whole()))
                .flatMap(file -> HostItems.of(file, place)),
            place.all(ResolvedConf.class).stream().flatMap(conf -> ResolvedItems.of(conf, place)),
            place.all(CoreDnsInstance.class).stream()
                .flatMap(server -> CorefileItems.of(server, place)),
            rulesetsAt(place)
                .filter(rules -> document.holds(rules.source().whole()))
                .flatMap(FirewallItems::of))
        .flatMap(Function.identity());
  }
}
