package dev.whydns.parsers.netfilter;

import dev.whydns.netfilter.Chain;
import dev.whydns.netfilter.Counters;
import dev.whydns.netfilter.FirewallRule;
import dev.whydns.netfilter.TableKind;
import dev.whydns.netfilter.Target;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A chain while its table is being read. */
final class ChainDraft {
  /** A rule that leads to another chain. */
  record Call(FirewallRule rule, ChainDraft callee) {}

  private record ReadChain(
      String name,
      Span span,
      Optional<Located<Target.Standard>> policy,
      Optional<Counters> counters,
      List<FirewallRule> rules,
      boolean showsAllRules)
      implements Chain {
    @Override
    public String toString() {
      return name + " (" + Prose.count(rules.size(), "rule", "rules") + ")";
    }
  }

  final String name;
  final Span span;
  final boolean builtIn;

  /** Whether a jump to its name leads to it. */
  final boolean callable;

  final List<FirewallRule> rules = new ArrayList<>(2);
  final List<Call> calls = new ArrayList<>(1);
  Optional<Located<Target.Standard>> policy = Optional.empty();
  Optional<Counters> counters = Optional.empty();

  /** Whether the text may leave out some of its rules. */
  boolean partial;

  /** How far the search for cycles has come with it. */
  ChainCycles.Progress searched = ChainCycles.Progress.UNSEEN;

  int callsSearched;

  ChainDraft(String name, Span span, TableKind table) {
    this.builtIn = table.hookOf(name).isPresent();
    this.callable = !builtIn && !Targets.isExtension(name);
    this.name = name;
    this.span = span;
  }

  void remove(int index) {
    FirewallRule removed = rules.remove(index);
    calls.removeIf(call -> call.rule().equals(removed));
  }

  void flush() {
    rules.clear();
    calls.clear();
  }

  Chain build(boolean complete) {
    return new ReadChain(
        name, span, policy, counters, Collections.unmodifiableList(rules), complete && !partial);
  }
}
