package dev.whydns;

import static java.util.stream.Collectors.toSet;

import dev.whydns.change.Differ;
import dev.whydns.diagnosis.Baseline;
import dev.whydns.diagnosis.DiagnosisId;
import dev.whydns.diagnosis.Diff;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Rule;
import dev.whydns.engine.Engine;
import dev.whydns.engine.Policy;
import dev.whydns.simulation.simulator.Simulator;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Severity;
import dev.whydns.text.Prose;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A check as a team wants it: which rules, how severe, and what is accepted for now. Immutable:
 * each method returns a new checker.
 *
 * <pre>{@code
 * Report report = WhyDns.checker()
 *     .with(new NoPublicResolver())
 *     .without("resolv-option-ignored")
 *     .withSeverity("dns-tcp-blocked", Severity.ERROR)
 *     .check(snapshot);
 * }</pre>
 */
public final class Checker {
  private final List<Rule> rules;
  private final Policy policy;

  Checker(List<Rule> rules, Policy policy) {
    this.rules = List.copyOf(rules);
    this.policy = policy;
  }

  /**
   * Adds a rule of the caller's own.
   *
   * @throws IllegalArgumentException if its id is taken
   */
  public Checker with(Rule rule) {
    if (ids().contains(rule.id())) {
      throw new IllegalArgumentException("there is a rule called " + rule.id() + " already");
    }
    return new Checker(Stream.concat(rules.stream(), Stream.of(rule)).toList(), policy);
  }

  /**
   * Reports these rules only.
   *
   * @throws IllegalArgumentException if an id is no rule's
   */
  public Checker only(String... ids) {
    return selecting(known(ids)::contains);
  }

  /**
   * Leaves these rules out.
   *
   * @throws IllegalArgumentException if an id is no rule's
   */
  public Checker without(String... ids) {
    return selecting(Predicate.not(known(ids)::contains));
  }

  /**
   * Gives each finding of a rule this severity.
   *
   * @throws IllegalArgumentException if the id is no rule's
   */
  public Checker withSeverity(String id, Severity severity) {
    Map<DiagnosisId, Severity> severities = new HashMap<>(policy.severities());
    known(id).forEach(rule -> severities.put(rule, severity));
    return new Checker(rules, new Policy(policy.selected(), severities, policy.baseline()));
  }

  /** Leaves out what a baseline accepts. */
  public Checker withBaseline(Baseline baseline) {
    return new Checker(rules, new Policy(policy.selected(), policy.severities(), baseline));
  }

  /** Returns the rules that are reported. */
  public List<Rule> rules() {
    return rules.stream().filter(rule -> policy.selected().test(rule.id())).toList();
  }

  /** Checks a snapshot. */
  public Report check(Snapshot snapshot) {
    return Engine.run(snapshot, Simulator::new, rules, policy);
  }

  /** Tells what differs in behaviour between two snapshots, by the findings of this checker. */
  public Diff diff(Snapshot before, Snapshot after) {
    return Differ.compare(check(before), check(after));
  }

  /** Returns what is accepted. */
  public Baseline baseline() {
    return policy.baseline();
  }

  private Checker selecting(Predicate<DiagnosisId> test) {
    return new Checker(
        rules, new Policy(policy.selected().and(test), policy.severities(), policy.baseline()));
  }

  private List<DiagnosisId> ids() {
    return Stream.concat(rules.stream().map(Rule::id), Policy.ENGINE_IDS.stream()).toList();
  }

  private Set<DiagnosisId> known(String... wanted) {
    List<String> ids = ids().stream().map(DiagnosisId::text).toList();
    for (String id : wanted) {
      if (!ids.contains(id)) {
        throw new IllegalArgumentException(
            "no rule is called " + Prose.quote(id) + Prose.suggestion(id, ids));
      }
    }
    return Stream.of(wanted).map(DiagnosisId::of).collect(toSet());
  }

  @Override
  public String toString() {
    return "Checker with " + Prose.count(rules().size(), "rule", "rules");
  }
}
