package dev.whydns.packet;

import static dev.whydns.packet.Happening.CHAIN;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.whydns.netfilter.Target;
import dev.whydns.packet.PacketStep.Kind;
import dev.whydns.packet.Progress.State;
import dev.whydns.source.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Takes packets through the chains of one table at one hook. A chain is walked once for each
 * packet.
 */
final class TableWalk {
  private record Candidate(ReadRule.Option option, boolean certain) {}

  private static final String MATCHES = "a rule of " + CHAIN + " matches";
  private static final int DEEPEST = 64;
  private static final int MOST_ENTRIES = 64;
  private static final Bits FORGOTTEN = new Bits(0, 0);

  private final BaseChain base;
  private final Conditions conditions;
  private final Effects effects;
  private final Budget budget;
  private final Map<String, Map<Flight, Spread<Progress>>> walked = new HashMap<>();
  private final Set<String> open = new HashSet<>();

  TableWalk(BaseChain base, Conditions conditions) {
    this.base = base;
    this.conditions = conditions;
    budget = conditions.budget();
    effects = new Effects(conditions.machine(), conditions.crossing());
  }

  /** Returns the packets that go on to the next table, and those that are stopped. */
  Spread<Progress> enter(ReadChain builtIn, Flight flight) {
    Spread<Progress> decided =
        Progress.from(
            State.RETURNS,
            builtIn.isEmpty() ? Progress.of(State.RETURNS, flight) : walk(builtIn, flight),
            returned ->
                builtIn
                    .policy()
                    .map(
                        policy ->
                            effects.apply(
                                policy.value(),
                                returned,
                                step(
                                    Kind.POLICY,
                                    builtIn,
                                    policy.span(),
                                    null,
                                    policy.value(),
                                    Happening.Phrase.of(
                                        CHAIN + " has the policy ", policy.value()))))
                    .orElse(Progress.goesOn(returned)));
    return Progress.from(State.ACCEPTED, decided, Progress::goesOn);
  }

  private Spread<Progress> walk(ReadChain chain, Flight entering) {
    Map<Flight, Spread<Progress>> known = walked.getOrDefault(chain.name(), Map.of());
    Flight flight =
        known.size() < MOST_ENTRIES
                || known.containsKey(entering)
                || known.keySet().stream()
                        .filter(other -> other.header().equals(entering.header()))
                        .count()
                    < MOST_ENTRIES
            ? entering
            : entering.marked(FORGOTTEN, FORGOTTEN);
    Spread<Progress> result = known.get(flight);
    if (result != null) {
      return result;
    }
    if (open.size() >= DEEPEST || !open.add(chain.name())) {
      return unknown(
          chain, flight, " leads back to itself, or lies more than " + DEEPEST + " chains deep");
    }
    result = Progress.blurred(rules(chain, flight));
    if (!chain.showsAllRules()) {
      result =
          Spread.either(
              doubt(Kind.UNDECIDED, chain, chain.span(), CHAIN + " may have more rules"),
              unknown(chain, flight, " is not shown in full"),
              result);
    }
    open.remove(chain.name());
    remember(chain, flight, result);
    return result;
  }

  /** Most chains meet one packet, which is kept without being hashed. */
  private void remember(ReadChain chain, Flight flight, Spread<Progress> result) {
    Map<Flight, Spread<Progress>> known = walked.putIfAbsent(chain.name(), Map.of(flight, result));
    if (known != null) {
      Map<Flight, Spread<Progress>> more = known.size() == 1 ? new HashMap<>(known) : known;
      more.put(flight, result);
      walked.put(chain.name(), more);
    }
  }

  /** Follows the packet for as long as it has only one way. */
  private Spread<Progress> rules(ReadChain chain, Flight entering) {
    // No address changes inside a table.
    List<ReadRule> rules = chain.rulesFor(entering.header().destination());
    Spread<Progress> soFar = Progress.goesOn(entering);
    Flight flight = entering;
    for (int at = 0; at < rules.size(); at++) {
      ReadRule rule = rules.get(at);
      budget.spend(1);
      if (conditions.all(rule.firstConditions(), flight) != Truth.NO) {
        Spread<Progress> next = Progress.blurred(apply(chain, rule, 0, flight));
        Progress only = next.only();
        if (only == null) {
          return forked(chain, rules.subList(at + 1, rules.size()), flight, next).after(soFar);
        }
        budget.spend(Budget.PER_OUTCOME);
        soFar = Spread.of(only).after(next).after(soFar);
        if (only.state() != State.GOES_ON) {
          return soFar;
        }
        flight = only.flight();
      }
    }
    return Progress.of(State.RETURNS, flight).after(soFar);
  }

  /**
   * Finds what each rule after a fork does going forward, and adds up going backward, which keeps
   * shares tight.
   */
  private Spread<Progress> forked(
      ReadChain chain, List<ReadRule> rules, Flight entering, Spread<Progress> fork) {
    Deque<Map<Flight, Spread<Progress>>> stages = new ArrayDeque<>();
    stages.push(Map.of(entering, fork));
    Set<Flight> live = goingOn(List.of(fork));
    for (int at = 0; at < rules.size() && !live.isEmpty(); at++) {
      ReadRule rule = rules.get(at);
      budget.spend(live.size());
      if (Iterables.any(
          live, flight -> conditions.all(rule.firstConditions(), flight) != Truth.NO)) {
        Map<Flight, Spread<Progress>> stage =
            forEach(live, flight -> apply(chain, rule, 0, flight));
        UnaryOperator<Spread<Progress>> blur = Progress.blur(stage.values());
        stages.push(forEach(live, flight -> blur.apply(stage.get(flight))));
        live = goingOn(stages.element().values());
      }
    }
    Function<Flight, Spread<Progress>> rest = flight -> Progress.of(State.RETURNS, flight);
    for (Map<Flight, Spread<Progress>> stage : stages) {
      Function<Flight, Spread<Progress>> later = rest;
      Map<Flight, Spread<Progress>> summed =
          forEach(
              stage.keySet(), flight -> Progress.then(requireNonNull(stage.get(flight)), later));
      summed.values().forEach(spread -> budget.spend(Budget.PER_OUTCOME * spread.size()));
      rest = flight -> requireNonNull(summed.get(flight));
    }
    return rest.apply(entering);
  }

  /** Mostly one packet goes on, and then it is not hashed. */
  private static Map<Flight, Spread<Progress>> forEach(
      Set<Flight> flights, Function<Flight, Spread<Progress>> step) {
    Flight first = flights.iterator().next();
    return flights.size() == 1
        ? Map.of(first, step.apply(first))
        : Maps.toMap(flights, step::apply);
  }

  private static Set<Flight> goingOn(Collection<Spread<Progress>> spreads) {
    List<Flight> flights = new ArrayList<>();
    for (Spread<Progress> spread : spreads) {
      for (int at = 0; at < spread.size(); at++) {
        if (spread.valueAt(at).state() == State.GOES_ON) {
          flights.add(spread.valueAt(at).flight());
        }
      }
    }
    return flights.size() == 1 ? Set.of(flights.get(0)) : new LinkedHashSet<>(flights);
  }

  /** Runs a rule from one of its clauses on. A packet for which the rule has ended goes on. */
  private Spread<Progress> apply(ReadChain chain, ReadRule rule, int clause, Flight flight) {
    Spread<Progress> result = Progress.goesOn(flight);
    if (clause == rule.clauses().size()) {
      return result;
    }
    Deque<Candidate> candidates = candidates(rule.clauses().get(clause), flight);
    for (Candidate candidate : candidates) {
      Spread<Progress> taken =
          Spread.chance(
              candidate.option.chance(),
              take(chain, rule, clause, candidate.option, flight),
              result);
      budget.spend(Budget.PER_OUTCOME * taken.size());
      result =
          candidate.certain
              ? taken
              : Spread.either(
                  doubt(Kind.UNDECIDED, chain, rule.line(), "a rule of " + CHAIN + " may match"),
                  taken,
                  result);
    }
    return result;
  }

  /** Returns the options that may be taken, the last one first. */
  private Deque<Candidate> candidates(List<ReadRule.Option> options, Flight flight) {
    Deque<Candidate> candidates = new ArrayDeque<>(1);
    budget.spend(options.size() - 1);
    for (ReadRule.Option option : options) {
      Truth truth = conditions.all(option.matches(), flight);
      if (truth != Truth.NO) {
        candidates.push(new Candidate(option, truth == Truth.YES));
      }
      if (truth == Truth.YES && option.chance() >= 1) {
        break;
      }
    }
    return candidates;
  }

  private Spread<Progress> take(
      ReadChain chain, ReadRule rule, int clause, ReadRule.Option option, Flight flight) {
    Function<Flight, Spread<Progress>> rest = next -> apply(chain, rule, clause + 1, next);
    if (option.target().isEmpty() && clause + 1 < rule.clauses().size()) {
      return rest.apply(flight);
    }
    String what =
        option.chance() < 1
            ? MATCHES + " " + new Share(option.chance(), option.chance()) + " of packets"
            : MATCHES;
    PacketStep step =
        step(
            Kind.MATCHED,
            chain,
            rule.line(),
            option.element().orElse(null),
            option.target().orElse(null),
            what);
    if (option.target().isEmpty()) {
      return Progress.goesOn(flight).after(step);
    }
    Target target = option.target().get();
    Optional<ReadChain> callee =
        target instanceof Target.Jump jump
            ? base.table().chain(jump.chain())
            : target instanceof Target.Goto go ? base.table().chain(go.chain()) : Optional.empty();
    if (callee.isEmpty()) {
      return Progress.then(effects.apply(target, flight, step), rest);
    }
    Spread<Progress> inside = walk(callee.get(), flight).after(step);
    return target instanceof Target.Goto
        ? inside
        : Progress.from(State.RETURNS, inside, Progress::goesOn);
  }

  private Spread<Progress> unknown(ReadChain chain, Flight flight, String why) {
    return Progress.stopped(
        Fate.UNKNOWN, doubt(Kind.UNKNOWN, chain, chain.span(), CHAIN + why), flight);
  }

  private PacketStep doubt(Kind kind, ReadChain chain, Span line, String what) {
    return step(kind, chain, line, null, null, what);
  }

  private PacketStep step(
      Kind kind,
      ReadChain chain,
      Span line,
      @Nullable Span element,
      @Nullable Target target,
      CharSequence what) {
    Crossing crossing = conditions.crossing();
    Happening.Site site = new Happening.Site(crossing.hook(), base, chain.name(), element);
    return new Happening(kind, crossing.leg(), line, site, target, null, what);
  }
}
