package dev.whydns.parsers.netfilter;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.whydns.netfilter.Chain;
import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.Table;
import dev.whydns.netfilter.TableKind;
import dev.whydns.netfilter.Target;
import dev.whydns.source.Located;
import dev.whydns.source.Problem;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Numbers;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Carries out the commands of one table. */
final class TableDraft {
  private static final int MAX_CHAIN_NAME = 28;

  private record ReadTable(
      TableKind kind,
      Span span,
      Map<String, Chain> byName,
      List<Chain> chains,
      boolean showsAllChains,
      Optional<Span> commit,
      Span lastLine)
      implements Table {
    @Override
    public Optional<Chain> chain(String name) {
      return Optional.ofNullable(byName.get(name));
    }

    @Override
    public String toString() {
      return kind + " (" + Prose.count(chains.size(), "chain", "chains") + ")";
    }
  }

  final TableKind kind;
  final Span span;
  Span lastLine;

  /** Whether chains may be declared where the text does not show it. */
  boolean partial;

  private final Map<String, ChainDraft> chains = new LinkedHashMap<>();
  private final List<Problem> problems;
  private final Set<RuleShape> soundShapes = new HashSet<>();
  private @Nullable ChainDraft lastDeclared;
  private @Nullable ChainDraft lastAppended;

  TableDraft(TableKind kind, Span span, boolean partial, List<Problem> problems) {
    this.kind = kind;
    this.span = span;
    this.lastLine = span;
    this.partial = partial;
    this.problems = problems;
  }

  ChainDraft declare(Word name, Span line) {
    ChainDraft made = new ChainDraft(name.text(), line, kind);
    ChainDraft chain = Objects.requireNonNullElse(chains.putIfAbsent(made.name, made), made);
    if (lastDeclared != null) {
      lastDeclared.next = chain;
    }
    lastDeclared = chain;
    if (name.text().length() > MAX_CHAIN_NAME && !Values.isPlaceholder(name)) {
      problems.add(
          Problem.error(
              name.span(), "a chain's name may have at most " + MAX_CHAIN_NAME + " characters"));
    }
    return chain;
  }

  void setPolicy(ChainDraft chain, Word policy, Span line) {
    if (Values.isPlaceholder(policy)) {
      chain.partial = true;
    } else if (kind.hookOf(chain.name).isEmpty()) {
      throw new RejectedLine(
          policy.span(),
          Prose.quote(chain.name)
              + " is not built into the "
              + kind
              + " table, so it can have no policy");
    } else if (policy.is("ACCEPT") || policy.is("DROP")) {
      chain.policy = Optional.of(new Located<>(Target.Standard.valueOf(policy.text()), line));
    } else {
      throw RejectedLine.of(policy, "a policy: only ACCEPT and DROP are");
    }
  }

  void run(RuleOption command, RuleLine read, LineRule rule) {
    Span line = rule.span();
    switch (command.name()) {
      case "new-chain" -> create(command.value(), line);
      case "policy" -> setPolicy(existing(command.value(), line), second(command), line);
      case "append" -> add(existing(command.value(), line), -1, read, rule);
      case "insert" -> {
        ChainDraft chain = existing(command.value(), line);
        add(
            chain,
            command.values().size() == 1 ? 0 : position(second(command), chain.size() + 1),
            read,
            rule);
      }
      case "replace" -> {
        ChainDraft chain = existing(command.value(), line);
        int index = position(second(command), chain.size());
        chain.remove(index);
        add(chain, index, read, rule);
      }
      case "delete" -> {
        ChainDraft chain = existing(command.value(), line);
        chain.remove(
            command.values().size() == 2
                ? position(second(command), chain.size())
                : indexOf(chain, read, line));
      }
      case "flush" -> named(command, line).forEach(ChainDraft::flush);
      case "delete-chain" ->
          named(command, line).stream()
              .filter(chain -> kind.hookOf(chain.name).isEmpty())
              .forEach(this::delete);
      case "rename-chain" -> {
        // Earlier rules still spell the old name, so the new one leads to it.
        ChainDraft old = existing(command.value(), line);
        create(second(command), line)
            .add(
                0,
                new LineRule(
                    command.value().span(),
                    word ->
                        new RuleLine(
                            Optional.empty(),
                            List.of(),
                            Optional.of(new Located<>(new Target.Goto(word.text()), word)),
                            Optional.empty(),
                            List.of())),
                null);
        old.partial = true;
      }
      default -> {} // The other commands list or count, and change no rule.
    }
  }

  private void delete(ChainDraft chain) {
    chains.remove(chain.name);
    chain.callable = false;
  }

  private ChainDraft create(Word name, Span line) {
    if (Targets.isExtension(name.text())) {
      throw RejectedLine.of(name, "free as a chain's name: a target has it");
    }
    if (kind.hookOf(name.text()).isPresent() || (chains.containsKey(name.text()) && !partial)) {
      throw new RejectedLine(name.span(), "the chain " + Prose.quote(name) + " exists already");
    }
    return declare(name, line);
  }

  private List<ChainDraft> named(RuleOption command, Span line) {
    return command.values().isEmpty()
        ? List.copyOf(chains.values())
        : List.of(existing(command.value(), line));
  }

  private static Word second(RuleOption command) {
    if (command.values().size() < 2) {
      throw new RejectedLine(command.span(), "--" + command.name() + " needs a second value");
    }
    return command.values().get(1);
  }

  private static int position(Word number, int most) {
    return Numbers.decimal(number.text(), most)
            .filter(position -> position > 0)
            .orElseThrow(() -> RejectedLine.of(number, "a position in this chain"))
        - 1;
  }

  private static int indexOf(ChainDraft chain, RuleLine wanted, Span line) {
    Set<Match> matches = Set.copyOf(Located.values(wanted.matches()));
    Optional<Target> target = wanted.target().map(Located::value);
    int index =
        Iterables.indexOf(
            chain.rules(),
            rule ->
                rule.target().map(Located::value).equals(target)
                    && Set.copyOf(Located.values(rule.matches())).equals(matches));
    if (index < 0) {
      throw new RejectedLine(line, "the chain has no such rule to delete");
    }
    return index;
  }

  /** Notes that a line had no problem, if that holds for all lines of its shape. */
  void learn(RuleShape shape, RuleLine read) {
    Optional<String> callee = read.target().flatMap(target -> callee(target.value()));
    if (!Iterables.any(read.matches(), match -> match.value() instanceof Match.Unknown)
        && callee.equals(Optional.of(shape.lastWord()).filter(word -> userChain(word) != null))) {
      soundShapes.add(shape.copy());
    }
  }

  /** Appends a rule to a user's chain without reading it, if one of its shape had no problem. */
  boolean appendIfKnown(RuleShape shape, Span line, int index) {
    ChainDraft chain = chainOf(shape);
    lastAppended = chain;
    ChainDraft callee = userChain(shape.lastWord());
    if (callee == null) {
      shape.keepLastWord();
    }
    if (chain == null || !soundShapes.contains(shape)) {
      return false;
    }
    chain.append(line, index, callee);
    return true;
  }

  /** A dump lists rules in the order of their chains, which spares most look-ups among them all. */
  private @Nullable ChainDraft chainOf(RuleShape shape) {
    ChainDraft guess = lastAppended;
    if (guess != null && !guess.name.equals(shape.chain())) {
      guess = guess.next;
    }
    return guess != null && guess.callable && guess.name.equals(shape.chain())
        ? guess
        : userChain(shape.chain());
  }

  private @Nullable ChainDraft userChain(String name) {
    ChainDraft chain = chains.get(name);
    return chain != null && chain.callable ? chain : null;
  }

  private static Optional<String> callee(Target target) {
    return target instanceof Target.Jump jump
        ? Optional.of(jump.chain())
        : target instanceof Target.Goto go ? Optional.of(go.chain()) : Optional.empty();
  }

  /** Adds a rule at an index, or at the end for -1. */
  void add(ChainDraft chain, int index, RuleLine read, LineRule rule) {
    Optional<Word> callee =
        read.target()
            .flatMap(target -> callee(target.value()).map(name -> new Word(name, target.span())));
    boolean toBuiltIn = callee.flatMap(name -> kind.hookOf(name.text())).isPresent();
    chain.add(
        index < 0 ? chain.size() : index,
        rule,
        toBuiltIn || callee.isEmpty() ? null : existing(callee.get(), rule.span()));
    if (toBuiltIn) {
      throw new RejectedLine(
          callee.get().span(), "a rule cannot lead to the built-in chain " + callee.get().text());
    }
    Placement.check(read, kind, kind.hookOf(chain.name));
  }

  /** Returns a chain that must exist by now. A missing one is reported once, and is unknown. */
  private ChainDraft existing(Word name, Span line) {
    ChainDraft chain = chains.get(name.text());
    if (chain != null) {
      return chain;
    }
    chain = new ChainDraft(name.text(), line, kind);
    if (kind.hookOf(name.text()).isEmpty()) {
      chain.partial = true;
      // ufw loads its files on top of each other, and they declare no built-in chain.
      partial |= name.text().startsWith("ufw") && !chains.containsKey("INPUT");
      if (!partial && !Values.isPlaceholder(name)) {
        problems.add(
            Problem.error(
                name.span(),
                "no chain or target "
                    + Prose.quote(name)
                    + " exists in the "
                    + kind
                    + " table at this line"));
      }
    }
    chains.put(name.text(), chain);
    return chain;
  }

  Table finish(Optional<Span> commit, boolean allChains, boolean allRules) {
    List<ChainDraft> inOrder = new ArrayList<>(chains.values());
    problems.addAll(ChainCycles.in(inOrder));
    // Few of a large table's chains are ever asked for.
    return new ReadTable(
        kind,
        span,
        Maps.transformValues(chains, chain -> chain.build(allRules)),
        Lists.transform(inOrder, chain -> chain.build(allRules)),
        allChains,
        commit,
        lastLine);
  }
}
