package dev.whydns.packet;

import dev.whydns.netfilter.FirewallRule;
import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.Target;
import dev.whydns.nftables.NftRule;
import dev.whydns.nftables.NftStatement;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A rule of either tool, as a series of clauses. Of each clause the first option that matches is
 * taken, and the rule ends at a clause of which none does. An iptables rule has one of each.
 */
record ReadRule(Span line, List<List<Option>> clauses) {
  private static final int MOST_CLAUSES = 16;

  /**
   * Conditions, and what is done if they hold.
   *
   * @param chance the share of matching packets that a {@code statistic} or {@code numgen} lets by
   * @param element the element of a map that this stands for
   */
  record Option(
      List<Match> matches, double chance, Optional<Target> target, Optional<Span> element) {
    static Option of(List<Match> conditions, Optional<Target> target, Optional<Span> element) {
      List<Match> matches = new ArrayList<>(conditions.size());
      double chance = 1;
      for (Match match : conditions) {
        Optional<Double> share = chanceOf(match);
        chance *= share.orElse(1.0);
        if (share.isEmpty() && !(match instanceof Match.Comment)) {
          matches.add(match);
        }
      }
      return new Option(List.copyOf(matches), chance, target, element);
    }

    private static Optional<Double> chanceOf(Match match) {
      if (match instanceof Match.Not not) {
        return chanceOf(not.match()).map(share -> 1 - share);
      } else if (match instanceof Match.AnyOf any
          && !any.choices().isEmpty()
          && any.choices().stream().allMatch(Match.Chance.class::isInstance)) {
        return Optional.of(
            any.choices().stream().mapToDouble(each -> ((Match.Chance) each).probability()).sum());
      }
      return match instanceof Match.Chance share
          ? Optional.of(share.probability())
          : Optional.empty();
    }
  }

  static ReadRule of(FirewallRule rule) {
    Option only =
        Option.of(
            Located.values(rule.matches()), rule.target().map(Located::value), Optional.empty());
    return new ReadRule(rule.span(), List.of(List.of(only)));
  }

  static ReadRule of(NftRule rule) {
    List<List<Option>> clauses = new ArrayList<>();
    List<Match> conditions = new ArrayList<>();
    for (NftStatement statement : Located.values(rule.statements())) {
      if (statement instanceof NftStatement.Condition condition) {
        conditions.add(condition.match());
      } else if (statement instanceof NftStatement.MapLookup lookup) {
        clauses.add(clause(conditions, Optional.empty()));
        clauses.add(
            lookup.cases().stream()
                .map(
                    each ->
                        Option.of(
                            List.of(each.key()),
                            Optional.of(each.target()),
                            Optional.of(each.span())))
                .toList());
      } else {
        Target target =
            statement instanceof NftStatement.Action action
                ? action.target()
                : new Target.Unknown("statement");
        clauses.add(clause(conditions, Optional.of(target)));
      }
    }
    if (clauses.isEmpty()) {
      clauses.add(clause(conditions, Optional.empty()));
    }
    if (clauses.size() > MOST_CLAUSES) {
      clauses.subList(MOST_CLAUSES, clauses.size()).clear();
      clauses.add(
          clause(
              new ArrayList<>(),
              Optional.of(new Target.Unknown("more than " + MOST_CLAUSES + " actions"))));
    }
    return new ReadRule(rule.span(), clauses);
  }

  /** Makes a clause of the conditions that have gathered, and empties their list. */
  private static List<Option> clause(List<Match> conditions, Optional<Target> target) {
    Option only = Option.of(conditions, target, Optional.empty());
    conditions.clear();
    return List.of(only);
  }

  /** Returns the conditions that every packet which the rule touches must meet. */
  List<Match> firstConditions() {
    return clauses.get(0).get(0).matches();
  }
}
