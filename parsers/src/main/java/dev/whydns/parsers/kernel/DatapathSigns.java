package dev.whydns.parsers.kernel;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.whydns.kernel.ForeignDatapath;
import dev.whydns.machine.AddressTable;
import dev.whydns.machine.RouteTable;
import dev.whydns.netfilter.state.LoadedNftables;
import dev.whydns.netfilter.state.LoadedRules;
import dev.whydns.nftables.NftRuleset;
import dev.whydns.nftables.NftTable;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.lines.Excerpts;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Notices that a node's packets are handled by something that is not modelled. */
final class DatapathSigns {
  /**
   * A table that is named without its rules, by {@code nft list tables} or by iptables-nft. Those
   * of iptables-nft itself, in the ip and ip6 families with the classic names, are none.
   */
  private static final Pattern NAMED_TABLE =
      Pattern.compile(
          "(?m)^table (?:inet|bridge|netdev|ip6?(?! (?:filter|nat|mangle|raw|security)\\s))"
              + " [\\w-]++(?=\\r"
              + "?$)|^# Table `[\\w-]++' (?:is|contains) incompatible");

  private static final Map<String, ForeignDatapath.Kind> DEVICES =
      Map.of(
          "cilium_host", ForeignDatapath.Kind.EBPF,
          "bpfin.cali", ForeignDatapath.Kind.EBPF,
          "ovn-k8s-mp0", ForeignDatapath.Kind.OPEN_VSWITCH,
          "antrea-gw0", ForeignDatapath.Kind.OPEN_VSWITCH,
          "ovn0", ForeignDatapath.Kind.OPEN_VSWITCH);

  private static final Map<String, ForeignDatapath.Kind> CHAINS =
      Map.of(
          "CILIUM_FORWARD", ForeignDatapath.Kind.EBPF,
          "CILIUM_POST_nat", ForeignDatapath.Kind.EBPF,
          "OVN-KUBE-NODEPORT", ForeignDatapath.Kind.OPEN_VSWITCH,
          "OPENSHIFT-MASQUERADE", ForeignDatapath.Kind.OPEN_VSWITCH,
          "ANTREA-POSTROUTING", ForeignDatapath.Kind.OPEN_VSWITCH);

  private DatapathSigns() {}

  static boolean readText(Source text, PlaceDraft place) {
    return text.text().contains("able ") && noteUnlisted(text, Set.of(), place);
  }

  private static boolean noteUnlisted(Source text, Set<String> listed, PlaceDraft place) {
    Matcher table = NAMED_TABLE.matcher(text.text());
    while (table.find()) {
      if (!listed.contains(table.group())) {
        place.observe(
            new ForeignDatapath(
                ForeignDatapath.Kind.NFTABLES, text.span(table.start(), table.end())));
        return true;
      }
    }
    return false;
  }

  /** A table whose rules are shown is followed like any other. */
  private static void forgetListed(PlaceDraft place) {
    Optional<ForeignDatapath> sign =
        place.observation(ForeignDatapath.Kind.NFTABLES, ForeignDatapath.class);
    List<NftRuleset> shown =
        Lists.transform(place.all(LoadedNftables.class), LoadedNftables::ruleset);
    sign.ifPresent(found -> place.forget(ForeignDatapath.class, found::equals));
    if (sign.isPresent() && shown.stream().noneMatch(NftRuleset::showsAllTables)) {
      Set<String> listed =
          shown.stream()
              .flatMap(ruleset -> ruleset.tables().stream())
              .filter(NftTable::showsAllChains)
              .map(table -> "table " + table.family() + " " + table.name())
              .collect(Collectors.toSet());
      noteUnlisted(sign.get().span().source(), listed, place);
    }
  }

  /** Looks at the interfaces, routes and rules that other families have read. */
  static void derive(PlaceDraft place) {
    BiConsumer<Optional<String>, Span> device =
        (name, span) ->
            name.map(DEVICES::get)
                .ifPresent(kind -> place.observe(new ForeignDatapath(kind, span)));
    place
        .all(AddressTable.class)
        .forEach(
            table -> table.entries().forEach(entry -> device.accept(entry.device(), entry.span())));
    place
        .all(RouteTable.class)
        .forEach(
            table -> table.routes().forEach(route -> device.accept(route.device(), route.span())));
    for (LoadedRules loaded : place.all(LoadedRules.class)) {
      Source dump = loaded.ruleset().source();
      // iptables-nft puts a backtick before the name of a table that it cannot show.
      readText(dump.lineTable().linesWith("`").isEmpty() ? Excerpts.ends(dump) : dump, place);
      loaded.ruleset().tables().stream()
          .flatMap(table -> CHAINS.keySet().stream().flatMap(name -> table.chain(name).stream()))
          .sorted(Comparator.comparing(chain -> chain.span().start()))
          .forEach(
              chain ->
                  place.observe(
                      new ForeignDatapath(requireNonNull(CHAINS.get(chain.name())), chain.span())));
    }
    forgetListed(place);
  }
}
