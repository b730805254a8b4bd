package dev.whydns.parsers.nftables;

import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.Target;
import dev.whydns.nftables.NftFamily;
import dev.whydns.source.Span;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the rules of one table can refer to. It turns their comparisons and maps into matches. */
final class TableScope {
  /** An element of a map: when it is chosen, and what it gives. */
  record Choice(Match key, Term data, Span span) {}

  private record Use(Term key, String set) {}

  private static final Term CATCH_ALL = new Term.Symbol("*");

  private final NftFamily family;
  private final Set<String> chains;
  private final Map<String, NftSetDraft> sets;
  private final boolean closed;
  private final NftReading reading;
  private final Map<Use, Match> memberships = new HashMap<>();

  /** In a closed scope, a name that the table lacks is an error. */
  TableScope(
      NftFamily family,
      Set<String> chains,
      Map<String, NftSetDraft> sets,
      boolean closed,
      NftReading reading) {
    this.family = family;
    this.chains = chains;
    this.sets = sets;
    this.closed = closed;
    this.reading = reading;
  }

  NftReading reading() {
    return reading;
  }

  /** Tells whether connection tracking has seen the packets of this table. */
  boolean tracks() {
    return family != NftFamily.BRIDGE && family != NftFamily.NETDEV;
  }

  Target checked(Target verdict, Span span) {
    String chain =
        verdict instanceof Target.Jump jump
            ? jump.chain()
            : verdict instanceof Target.Goto go ? go.chain() : null;
    if (closed && chain != null && !chains.contains(chain)) {
      refuseName("chain", chain, chains, span);
    }
    return verdict;
  }

  private void refuseName(String kind, String name, Set<String> known, Span span) {
    reading.countWords(known.size(), span);
    reading.refuse(
        span, "the table has no " + kind + " " + Prose.quote(name) + Prose.suggestion(name, known));
  }

  /** Returns what a packet must be for a rule to get past reading a term. */
  List<Match> preconditions(Term term) {
    if (term instanceof Term.Property property) {
      return isHidden(property) ? List.of() : PacketProperties.preconditions(property.words());
    } else if (term instanceof Term.Mapped mapped) {
      return preconditions(mapped.key());
    }
    List<Term> parts =
        term instanceof Term.Binary pair
            ? List.of(pair.left(), pair.right())
            : term instanceof Term.Concatenation ? term.parts() : List.of();
    return parts.stream().flatMap(part -> preconditions(part).stream()).distinct().toList();
  }

  private boolean isHidden(Term.Property property) {
    return !tracks() && property.words().startsWith("ct ");
  }

  private Optional<Selector> selector(Term key) {
    if (key instanceof Term.Binary pair) {
      return selector(pair.left()).flatMap(left -> left.combined(pair.sign(), pair.right()));
    }
    return key instanceof Term.Property property && !isHidden(property)
        ? PacketProperties.selector(property.words())
        : Optional.empty();
  }

  /** Returns the condition {@code key operator value}. The operator may be empty. */
  Match compare(Term key, String operator, Term value, Span span) {
    if (value instanceof Term.SetName || value instanceof Term.Elements) {
      Match member =
          value instanceof Term.SetName named
              ? inNamedSet(key, named, span)
              : inSet(key, value, span);
      return operator.equals("!=") ? Selector.not(member) : member;
    }
    if (key instanceof Term.Concatenation) {
      return operator.equals("!=") ? Selector.not(equal(key, value)) : equal(key, value);
    }
    return selector(key)
        .flatMap(selector -> compare(selector, operator, value))
        .orElseGet(() -> unknown(key));
  }

  private static Optional<Match> compare(Selector key, String operator, Term value) {
    return switch (operator) {
      case "" -> key.has(value);
      case "!" -> key.has(value).map(Selector::not);
      case "==" -> key.is(value);
      // nft reads 'ct state != a,b' as "not both", but prints iptables' "neither" in the same way.
      case "!=" ->
          value instanceof Term.Binary list && list.sign().equals(",")
              ? Optional.empty()
              : key.is(value).map(Selector::not);
      case "<=" -> key.atMost(value);
      case ">" -> key.atMost(value).map(Selector::not);
      case "<" -> below(key, value);
      default -> below(key, value).map(Selector::not);
    };
  }

  private static Optional<Match> below(Selector key, Term value) {
    if (key instanceof NumberSelector numbers) {
      return numbers
          .number(value)
          .flatMap(
              limit ->
                  limit == 0
                      ? Optional.of(Selector.NEVER)
                      : key.atMost(new Term.Symbol(String.valueOf(limit - 1))));
    }
    return key.atMost(value)
        .flatMap(
            upTo -> key.is(value).map(same -> Selector.allOf(List.of(upTo, Selector.not(same)))));
  }

  private Match equal(Term key, Term value) {
    if (value.equals(CATCH_ALL)) {
      return Selector.ALWAYS;
    }
    List<Term> keys = key.parts();
    List<Term> values = value.parts();
    if (keys.size() != values.size()) {
      return unknown(key);
    }
    List<Match> parts = new ArrayList<>(keys.size());
    for (int at = 0; at < keys.size(); at++) {
      Term part = keys.get(at);
      Term wanted = values.get(at);
      parts.add(
          selector(part).flatMap(selector -> selector.is(wanted)).orElseGet(() -> unknown(part)));
    }
    return Selector.allOf(parts);
  }

  private Match inNamedSet(Term key, Term.SetName set, Span span) {
    return memberships.computeIfAbsent(new Use(key, set.name()), use -> inSet(key, set, span));
  }

  private Match inSet(Term key, Term set, Span span) {
    Term.Elements content = content(set, span);
    List<Match> members = new ArrayList<>();
    content.elements().forEach(element -> members.add(equal(key, element.key())));
    if (!content.whole()) {
      members.add(new Match.Unknown("set"));
    }
    return Selector.anyOf(members);
  }

  /** Returns the elements of a map in the order in which to try them. */
  List<Choice> choices(Term key, Term map, Span span) {
    Term.Elements content = content(map, span);
    List<Choice> choices = new ArrayList<>();
    List<Choice> otherwise = new ArrayList<>();
    double left = 1;
    for (Term.Element element : content.elements()) {
      Match match = equal(key, element.key());
      if (match instanceof Match.Chance share) {
        match =
            new Match.Chance(left - share.probability() < 1e-10 ? 1 : share.probability() / left);
        left -= share.probability();
      }
      Choice choice = new Choice(match, element.data().orElse(new Term.Opaque()), element.span());
      (element.key().equals(CATCH_ALL) ? otherwise : choices).add(choice);
    }
    if (!content.whole()) {
      choices.add(new Choice(new Match.Unknown("map"), new Term.Opaque(), span));
    }
    choices.addAll(otherwise);
    return choices;
  }

  private Term.Elements content(Term set, Span span) {
    if (set instanceof Term.Elements elements) {
      return elements;
    }
    if (set instanceof Term.SetName named) {
      NftSetDraft draft = sets.get(named.name());
      if (draft != null) {
        Term.Elements content = draft.content();
        reading.countWords(content.elements().size(), span);
        return content;
      } else if (closed) {
        refuseName("set", named.name(), sets.keySet(), span);
      }
    }
    return new Term.Elements(List.of(), false);
  }

  private static Match unknown(Term key) {
    return key instanceof Term.Binary pair
        ? unknown(pair.left())
        : new Match.Unknown(
            key instanceof Term.Property property ? property.words() : "expression");
  }
}
