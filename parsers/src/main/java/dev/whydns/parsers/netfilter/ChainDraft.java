package dev.whydns.parsers.netfilter;

import com.google.common.collect.Lists;
import dev.whydns.netfilter.Chain;
import dev.whydns.netfilter.Counters;
import dev.whydns.netfilter.FirewallRule;
import dev.whydns.netfilter.TableKind;
import dev.whydns.netfilter.Target;
import dev.whydns.parsers.lines.Excerpts;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A chain while its table is being read. */
final class ChainDraft {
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

  private static final ChainDraft[] NONE = {};

  final String name;
  final Span span;
  final boolean builtIn;

  /** Whether a jump to its name leads to it. */
  boolean callable;

  /** The chain that was made after it. */
  @Nullable ChainDraft next;

  Optional<Located<Target.Standard>> policy = Optional.empty();
  Optional<Counters> counters = Optional.empty();

  /** Whether the text may leave out some of its rules. */
  boolean partial;

  /** How far the search for cycles has come with it. */
  ChainCycles.Progress searched = ChainCycles.Progress.UNSEEN;

  int rulesSearched;

  /** Null while its rules are the lines from {@link #firstLine} on, as in most of a large dump. */
  private @Nullable List<FirewallRule> listed;

  private int firstLine;
  private int size;

  /** The chain that each rule leads to, if any. */
  private @Nullable ChainDraft[] callees = NONE;

  ChainDraft(String name, Span span, TableKind table) {
    this.builtIn = table.hookOf(name).isPresent();
    this.callable = !builtIn && !Targets.isExtension(name);
    this.name = name;
    this.span = span;
  }

  int size() {
    return size;
  }

  List<FirewallRule> rules() {
    return listed != null
        ? listed
        : Lists.transform(
            span.source().lines().subList(firstLine, firstLine + size),
            line -> LineRule.saved(line.trim()));
  }

  @Nullable ChainDraft calleeOf(int rule) {
    return callees[rule];
  }

  /** Appends the rule on a line of iptables-save, which has this index in its text. */
  void append(Span line, int index, @Nullable ChainDraft callee) {
    if (listed == null
        && (size == 0 ? Excerpts.isLong(line.source()) : index == firstLine + size)) {
      firstLine = index - size;
      noteCallee(size, callee);
    } else {
      add(size, LineRule.saved(line), callee);
    }
  }

  void add(int index, FirewallRule rule, @Nullable ChainDraft callee) {
    editable().add(index, rule);
    noteCallee(index, callee);
  }

  void remove(int index) {
    editable().remove(index);
    System.arraycopy(callees, index + 1, callees, index, --size - index);
  }

  void flush() {
    listed = null;
    size = 0;
  }

  private List<FirewallRule> editable() {
    if (listed == null) {
      listed = size == 0 ? new ArrayList<>(2) : new ArrayList<>(rules());
    }
    return listed;
  }

  private void noteCallee(int index, @Nullable ChainDraft callee) {
    if (size == callees.length) {
      @Nullable ChainDraft[] more = new ChainDraft[2 * size + 2];
      System.arraycopy(callees, 0, more, 0, size);
      callees = more;
    }
    System.arraycopy(callees, index, callees, index + 1, size++ - index);
    callees[index] = callee;
  }

  Chain build(boolean complete) {
    List<FirewallRule> rules = size == 0 ? List.of() : Collections.unmodifiableList(rules());
    return new ReadChain(name, span, policy, counters, rules, complete && !partial);
  }
}
