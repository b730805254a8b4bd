package dev.whydns.parsers.nftables;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.whydns.netfilter.Counters;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.Match.MarkHolder;
import dev.whydns.netfilter.Target;
import dev.whydns.nftables.NftRule;
import dev.whydns.nftables.NftStatement;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.text.Numbers;
import dev.whydns.text.Printable;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the statements of one rule. */
final class NftRuleReader {
  private record Finished(
      Span span, List<Located<NftStatement>> statements, Optional<Counters> counters)
      implements NftRule {
    @Override
    public OptionalLong handle() {
      String text = span.source().text();
      Matcher handle = HANDLE.matcher(text).region(span.end(), text.length());
      return handle.lookingAt()
          ? OptionalLong.of(Long.parseLong(handle.group(1)))
          : OptionalLong.empty();
    }

    @Override
    public String toString() {
      return Printable.of(span.text());
    }
  }

  private static final Pattern HANDLE = Pattern.compile(" *+# handle (\\d{1,18})");
  private static final Map<String, String> OPERATORS =
      ImmutableMap.<String, String>builder()
          .putAll(Maps.toMap(List.of("==", "!=", "<", "<=", ">", ">=", "!"), sign -> sign))
          .putAll(
              Map.of(
                  "eq", "==", "ne", "!=", "lt", "<", "le", "<=", "gt", ">", "ge", ">=", "not", "!"))
          .buildOrThrow();
  private static final Set<String> STATEMENTS =
      PropertyNames.words(
          "counter comment log limit quota reject dnat snat masquerade redirect notrack add update"
              + " delete set meter flow queue dup fwd tproxy synproxy reset last xt");
  private static final Set<String> LOG_OPTIONS =
      PropertyNames.words("prefix level group snaplen queue-threshold");
  private static final Set<String> LOG_FLAGS =
      PropertyNames.words("sequence options skuid ether all");

  /** Setting one of these changes where a packet goes, in a way that is not modelled. */
  private static final Pattern STEERING =
      Pattern.compile(
          "(?!ct ).*(?:addr|port|protocol|nexthdr|pkttype|broute|ttl|hoplimit|flags)|@.*|ct \\w++"
              + " zone");

  private static final Map<String, Target> EXTENSIONS =
      Map.of(
          "MASQUERADE", new Target.Masquerade(Optional.empty(), false),
          "REJECT", new Target.Reject(Optional.empty()),
          "LOG", new Target.Passive("LOG"),
          "NFLOG", new Target.Passive("NFLOG"),
          "TCPMSS", new Target.Passive("TCPMSS"),
          "CHECKSUM", new Target.Passive("CHECKSUM"));

  private final Phrase phrase;
  private final TableScope scope;
  private final TermReader terms;
  private final List<Located<NftStatement>> statements = new ArrayList<>();
  private final List<NftStatement> pending = new ArrayList<>();
  private Optional<Counters> counters = Optional.empty();
  private int start;

  private NftRuleReader(List<Lexeme> words, TableScope scope) {
    this.scope = scope;
    phrase = new Phrase(words);
    terms = new TermReader(phrase, scope.reading());
  }

  static NftRule read(List<Lexeme> words, TableScope scope) {
    NftRuleReader reader = new NftRuleReader(words, scope);
    while (reader.phrase.hasMore()) {
      reader.statement();
    }
    return new Finished(reader.phrase.span(), List.copyOf(reader.statements), reader.counters);
  }

  private void statement() {
    start = phrase.position();
    if (TermReader.isVerdict(phrase.peek())) {
      act(scope.checked(terms.verdict(), span()));
    } else if (phrase.peek().is("ct") && phrase.peek(1).is("count")) {
      phrase.next();
      limit(phrase.next().text());
    } else if (PropertyNames.startsAt(phrase) || phrase.peek().is("(")) {
      ofProperty(terms.expression());
    } else {
      ofKeyword(phrase.next());
    }
    Span span = span();
    pending.forEach(statement -> statements.add(new Located<>(statement, span)));
    pending.clear();
  }

  private void ofKeyword(Lexeme word) {
    switch (word.keyword()) {
      case "comment" -> require(new Match.Comment(phrase.next().text()));
      case "counter" -> counter();
      case "log" -> log();
      case "limit", "quota" -> limit(word.text());
      case "reject" -> reject();
      case "notrack" -> act(new Target.NoTrack());
      case "dnat", "snat", "masquerade", "redirect" ->
          pending.addAll(new NatReader(word, phrase, scope).read());
      case "add", "update", "delete", "set", "meter" -> changeOfSet();
      case "dup" -> duplicate();
      case "flow", "last" -> passive(word.text());
      case "reset" -> passive(word.text() + " " + phrase.next().text());
      case "xt" -> extension();
      default -> {
        if (!STATEMENTS.contains(word.keyword()) && word.kind() != Lexeme.Kind.HOLE) {
          scope
              .reading()
              .warn(
                  word.span(),
                  Prose.quote(word.text())
                      + " is not a statement that whydns knows, so this rule is undecided");
        }
        phrase.rest();
        act(new Target.Unknown(word.text()));
      }
    }
  }

  private void ofProperty(Term key) {
    scope.preconditions(key).forEach(this::require);
    if (phrase.take("vmap")) {
      pending.add(lookUp(new Term.Mapped(key, terms.value()), this::verdict, scope, span()));
    } else if (phrase.take("set")) {
      assignment(key instanceof Term.Property property ? property.words() : "");
    } else {
      String operator = OPERATORS.getOrDefault(phrase.peek().keyword(), "");
      if (!operator.isEmpty()) {
        phrase.next();
      }
      Term value = list(terms.value());

      require(scope.compare(key, operator, value, span()));
      skipUnmodelledRest();
    }
  }

  /**
   * Reads flags that are joined by commas. In {@code syn,ack / syn,ack,fin} the slash binds last.
   */
  private Term list(Term first) {
    Term list = first;
    for (int length = 0; phrase.take(","); length++) {
      scope.reading().checkDepth(length, span());
      Term next = terms.value();
      if (list instanceof Term.Binary masked && masked.sign().equals("/")) {
        list = new Term.Binary("/", masked.left(), new Term.Binary(",", masked.right(), next));
      } else if (next instanceof Term.Binary masked && masked.sign().equals("/")) {
        list = new Term.Binary("/", new Term.Binary(",", list, masked.left()), masked.right());
      } else {
        list = new Term.Binary(",", list, next);
      }
    }
    return list;
  }

  /** A hardware address or a time of day is several words to the lexer. */
  private void skipUnmodelledRest() {
    while (phrase.take(":")) {
      terms.value();
    }
  }

  private Target verdict(Term data) {
    return data instanceof Term.Decision decision
        ? scope.checked(decision.target(), span())
        : new Target.Unknown("map");
  }

  /** Returns the statement that acts on a value, or on each value that a map can give. */
  static NftStatement lookUp(
      Term value, Function<Term, Target> action, TableScope scope, Span span) {
    if (!(value instanceof Term.Mapped mapped)) {
      return new NftStatement.Action(action.apply(value));
    }
    return new NftStatement.MapLookup(
        scope.choices(mapped.key(), mapped.map(), span).stream()
            .map(
                choice ->
                    new NftStatement.Case(choice.key(), action.apply(choice.data()), choice.span()))
            .toList());
  }

  private void assignment(String property) {
    Term value = list(terms.expression());
    skipUnmodelledRest();
    // Without a connection, setting its mark does nothing, and the rule goes on.
    if (property.startsWith("ct ")) {
      pending.clear();
    }
    scope.preconditions(value).forEach(this::require);
    Optional<MarkHolder> holder = holder(new Term.Property(property));
    if (holder.isPresent()) {
      setMark(holder.get(), value);
    } else if (property.equals("ct zone")) {
      pending.add(lookUp(value, NftRuleReader::zone, scope, span()));
    } else {
      act(
          STEERING.matcher(property).matches()
              ? new Target.Unknown(property)
              : new Target.Passive(property));
    }
  }

  private static Target zone(Term value) {
    return PacketProperties.PORT
        .number(value)
        .<Target>map(zone -> new Target.Track(zone.intValue()))
        .orElse(new Target.Unknown("ct zone"));
  }

  private Optional<MarkHolder> holder(Term term) {
    if (term instanceof Term.Binary pair) {
      return holder(pair.left());
    } else if (term.equals(new Term.Property("ct mark")) && scope.tracks()) {
      return Optional.of(MarkHolder.CONNECTION);
    }
    return term.equals(new Term.Property("meta mark"))
        ? Optional.of(MarkHolder.PACKET)
        : Optional.empty();
  }

  private void setMark(MarkHolder to, Term value) {
    Optional<MarkHolder> from = holder(value);
    Optional<NumberSelector> bits = from.flatMap(holder -> bitsOf(value, holder));
    if (bits.isEmpty()) {
      pending.add(lookUp(value, constant -> constantMark(to, constant), scope, span()));
      return;
    }
    int keep = (int) bits.get().keep();
    int flip = (int) bits.get().flip();
    if (from.equals(Optional.of(to))) {
      act(new Target.SetMark(to, flip, ~keep));
      return;
    }
    act(
        to == MarkHolder.PACKET
            ? new Target.CopyMark(to, -1, keep)
            : new Target.CopyMark(to, keep, -1));
    if (flip != 0) {
      act(new Target.SetMark(to, flip, 0));
    }
  }

  private static Optional<NumberSelector> bitsOf(Term value, MarkHolder holder) {
    return value instanceof Term.Binary pair
        ? bitsOf(pair.left(), holder).flatMap(left -> left.changed(pair.sign(), pair.right()))
        : Optional.of(PacketProperties.mark(holder));
  }

  private static Target constantMark(MarkHolder to, Term value) {
    return PacketProperties.mark(to)
        .number(value)
        .<Target>map(mark -> new Target.SetMark(to, mark.intValue(), -1))
        .orElse(new Target.Unknown("mark"));
  }

  private void counter() {
    if (phrase.take("name")) {
      Term name = terms.expression();
      // A map that has no counter for the packet ends the rule.
      if (name instanceof Term.Mapped) {
        scope.preconditions(name).forEach(this::require);
        pending.add(lookUp(name, any -> new Target.Passive("counter"), scope, span()));
      }
      return;
    }
    Map<String, Long> counted = new HashMap<>();
    while (phrase.peek().is("packets") || phrase.peek().is("bytes")) {
      String unit = phrase.next().text();
      Numbers.inRadix(phrase.next().text(), 10, Long.MAX_VALUE)
          .ifPresent(count -> counted.put(unit, count));
    }
    if (counters.isEmpty() && !counted.isEmpty()) {
      counters =
          Optional.of(
              new Counters(counted.getOrDefault("packets", 0L), counted.getOrDefault("bytes", 0L)));
    }
  }

  private void duplicate() {
    while (phrase.take("to") || phrase.take("device")) {
      terms.expression();
    }
    act(new Target.Passive("dup"));
  }

  private void log() {
    while (true) {
      if (phrase.takeAny(LOG_OPTIONS)) {
        phrase.next();
      } else if (phrase.take("flags")) {
        phrase.takeAny(Set.of("tcp", "ip"));
        do {
          phrase.takeAny(LOG_FLAGS);
        } while (phrase.take(","));
      } else {
        act(new Target.Passive("log"));
        return;
      }
    }
  }

  private void limit(String kind) {
    if (phrase.take("name")) {
      terms.expression();
      require(new Match.Unknown(kind));
      return;
    }
    phrase.take("rate");
    Match within = new Match.WithinLimit(kind);
    require(phrase.take("over") ? new Match.Not(within) : within);
    skipArguments();
  }

  private void reject() {
    if (!phrase.take("with")) {
      act(new Target.Reject(Optional.empty()));
      return;
    }
    String protocol = phrase.next().text();
    phrase.take("type");
    String answer = phrase.next().text();
    switch (protocol) {
      case "tcp" -> PacketProperties.preconditions("tcp flags").forEach(this::require);
      case "icmp" -> require(new Match.Family(IpFamily.IPV4));
      case "icmpv6" -> require(new Match.Family(IpFamily.IPV6));
      default -> {}
    }
    act(new Target.Reject(Optional.of(protocol + " " + answer)));
  }

  /** The rule goes on, unless the set is full or the element's own limit says no. */
  private void changeOfSet() {
    while (phrase.hasMore()
        && !phrase.peek().isBraces()
        && !phrase.peek().keyword().startsWith("@")) {
      phrase.next();
    }
    Lexeme set = phrase.next();
    Lexeme element = set.isBraces() || !phrase.peek().isBraces() ? set : phrase.next();

    List<Lexeme> words = ImmutableList.copyOf(Iterables.concat(element.lines()));
    if (!words.isEmpty()) {
      scope
          .preconditions(new TermReader(new Phrase(words), scope.reading()).expression())
          .forEach(this::require);
    }
    if (words.stream().anyMatch(word -> word.is("limit") || word.is("quota") || word.is("count"))) {
      require(new Match.Unknown("limit"));
    }
  }

  /** nft prints the name of an iptables extension, and none of its options. */
  private void extension() {
    boolean isMatch = phrase.next().is("match");
    String name = phrase.next().text();
    if (!isMatch) {
      act(EXTENSIONS.getOrDefault(name, new Target.Unknown(name)));
    } else if (!name.equals("comment")) {
      require(new Match.Unknown(name));
    }
  }

  private void passive(String name) {
    skipArguments();
    act(new Target.Passive(name));
  }

  private void skipArguments() {
    while (phrase.hasMore()
        && !TermReader.isVerdict(phrase.peek())
        && !PropertyNames.startsAt(phrase)
        && !STATEMENTS.contains(phrase.peek().keyword())) {
      // The unit of a rate may be spelt like a property: 10/hour.
      phrase.take("/");
      phrase.next();
    }
  }

  private void require(Match match) {
    pending.add(new NftStatement.Condition(match));
  }

  private void act(Target target) {
    pending.add(new NftStatement.Action(target));
  }

  private Span span() {
    return phrase.since(start);
  }
}
