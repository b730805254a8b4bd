package dev.whydns.parsers.nftables;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.whydns.netfilter.Target;
import dev.whydns.parsers.nftables.Lexeme.Kind;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the expressions of a statement. */
final class TermReader {
  private static final Map<String, String> SPELT_SIGNS =
      Map.of("or", "|", "xor", "^", "and", "&", "lshift", "<<", "rshift", ">>");

  /** How tightly each sign binds. */
  private static final Map<String, Integer> BINDING =
      Map.of("-", 1, "/", 1, "|", 2, "^", 3, "&", 4, "<<", 5, ">>", 5);

  private static final Map<String, Target> VERDICTS =
      Map.of(
          "accept", Target.Standard.ACCEPT,
          "drop", Target.Standard.DROP,
          "return", Target.Standard.RETURN,
          "continue", new Target.Passive("continue"));

  private final Phrase phrase;
  private final NftReading reading;
  private int depth;

  TermReader(Phrase phrase, NftReading reading) {
    this(phrase, reading, 0);
  }

  private TermReader(Phrase phrase, NftReading reading, int depth) {
    this.phrase = phrase;
    this.reading = reading;
    this.depth = depth;
  }

  static boolean isVerdict(Lexeme word) {
    return VERDICTS.containsKey(word.keyword()) || word.is("jump") || word.is("goto");
  }

  Target verdict() {
    String word = phrase.next().text();
    return switch (word) {
      case "jump" -> new Target.Jump(phrase.name());
      case "goto" -> new Target.Goto(phrase.name());
      default -> requireNonNull(VERDICTS.get(word));
    };
  }

  /** Reads a constant or a set, in which a word such as {@code tcp} is a value. */
  Term value() {
    return concatenation(false);
  }

  /** Reads what may also be read from the packet, or be looked up in a map. */
  Term expression() {
    Term key = concatenation(true);
    return phrase.take("map") ? new Term.Mapped(key, value()) : key;
  }

  private Term concatenation(boolean ofPacket) {
    List<Term> parts = new ArrayList<>(1);
    do {
      parts.add(operation(1, ofPacket));
    } while (phrase.take("."));
    return parts.size() == 1 ? parts.get(0) : new Term.Concatenation(parts);
  }

  private Term operation(int loosest, boolean ofPacket) {
    int outside = depth;
    Term left = operand(ofPacket);
    while (BINDING.getOrDefault(sign(), 0) >= loosest) {
      String sign = sign();
      reading.checkDepth(++depth, phrase.next().span());
      left = new Term.Binary(sign, left, operation(BINDING.getOrDefault(sign, 0) + 1, ofPacket));
    }
    depth = outside;
    return left;
  }

  private String sign() {
    return SPELT_SIGNS.getOrDefault(phrase.peek().keyword(), phrase.peek().keyword());
  }

  private Term operand(boolean ofPacket) {
    if (ofPacket && PropertyNames.startsAt(phrase)) {
      return new Term.Property(PropertyNames.read(phrase));
    }
    if (!phrase.hasMore() || isVerdict(phrase.peek())) {
      reading.refuse(phrase.peek().span(), "a value is missing here");
      return new Term.Opaque();
    }
    Lexeme word = phrase.next();
    if (word.isBraces()) {
      return elements(word);
    } else if (word.is("(") || word.is("[")) {
      reading.checkDepth(++depth, word.span());
      Term inner = concatenation(ofPacket);
      return phrase.take(word.is("(") ? ")" : "]") ? inner : new Term.Opaque();
    } else if (word.keyword().startsWith("@")) {
      return new Term.SetName(word.text().substring(1));
    }
    return word.kind() == Kind.HOLE ? new Term.Opaque() : new Term.Symbol(word.text());
  }

  /** A set within a set, as a variable gives, is merged into it. */
  private Term elements(Lexeme braces) {
    reading.checkDepth(depth + 1, braces.span());
    List<Lexeme> words = ImmutableList.copyOf(Iterables.concat(braces.lines()));
    List<Term.Element> elements = new ArrayList<>();
    boolean whole = braces.kind() == Kind.BRACES;
    if (words.isEmpty()) {
      return new Term.Elements(elements, whole);
    }
    reading.countWords(words.size(), braces.span());
    TermReader inside = new TermReader(new Phrase(words), reading, depth + 1);
    while (inside.phrase.hasMore()) {
      Term.Element element = inside.element();
      if (element.key() instanceof Term.Elements nested) {
        elements.addAll(nested.elements());
        whole &= nested.whole();
      } else {
        elements.add(element);
      }
    }
    return new Term.Elements(elements, whole);
  }

  /** Timeouts, counters and comments may follow the key, and are passed over. */
  private Term.Element element() {
    int start = phrase.position();
    Term key = value();
    boolean understood =
        phrase.peek().is(",") || phrase.peek().is(":") || !phrase.hasMore() || isElementOption();
    Optional<Term> data = Optional.empty();
    while (phrase.hasMore() && !phrase.peek().is(",")) {
      Lexeme word = phrase.next();
      understood &= !word.is("limit") && !word.is("quota") && !word.is("ct");
      if (word.is(":") && phrase.hasMore()) {
        data = Optional.of(isVerdict(phrase.peek()) ? new Term.Decision(verdict()) : value());
      }
    }
    Span span = phrase.since(start);
    phrase.take(",");
    return new Term.Element(understood ? key : new Term.Opaque(), data, span);
  }

  private boolean isElementOption() {
    return Set.of("comment", "counter", "timeout", "expires", "last")
        .contains(phrase.peek().keyword());
  }
}
