package dev.whydns.rules.edits;

import static java.util.stream.Collectors.joining;

import dev.whydns.netfilter.Chain;
import dev.whydns.netfilter.FirewallRule;
import dev.whydns.netfilter.Hook;
import dev.whydns.netfilter.Table;
import dev.whydns.netfilter.state.NftablesFile;
import dev.whydns.netfilter.state.RulesFile;
import dev.whydns.nftables.NftRule;
import dev.whydns.nftables.NftTable;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;

/** Edits of a rules file. What a command printed of the kernel's rules gets none. */
public final class FirewallEdits {
  private FirewallEdits() {}

  /** Adds rules at the head of a built-in chain, in the table that holds {@code lineOfTable}. */
  public static List<Edit> addFirst(Place node, Span lineOfTable, Hook hook, List<String> rules) {
    return node.all(RulesFile.class).stream()
        .filter(file -> file.ruleset().source().equals(lineOfTable.source()))
        .flatMap(file -> file.ruleset().tables().stream())
        .filter(table -> table.span().through(table.lastLine()).contains(lineOfTable))
        .flatMap(table -> head(table, hook).stream())
        .map(
            line ->
                Edit.addLinesBefore(
                    line,
                    rules.stream()
                        .map(rule -> "-A " + hook.name() + " " + rule)
                        .collect(joining("\n"))))
        .toList();
  }

  private static Optional<Span> head(Table table, Hook hook) {
    return table
        .chain(hook.name())
        .map(Chain::rules)
        .flatMap(rules -> rules.stream().findFirst())
        .map(FirewallRule::span)
        .or(table::commit);
  }

  /**
   * Adds rules at the head of a chain of an nftables file, if its first rule has a line of its own.
   */
  public static List<Edit> addFirst(Place node, NftTable table, String chain, List<String> rules) {
    if (NftablesFile.at(node).stream().noneMatch(file -> file.tables().contains(table))) {
      return List.of();
    }
    return table.chain(chain).stream()
        .flatMap(shown -> shown.rules().stream().limit(1))
        .map(NftRule::span)
        .filter(first -> first.wholeLine().trim().start() == first.start())
        .map(first -> Edit.addLinesBefore(first, String.join("\n", rules)))
        .toList();
  }
}
