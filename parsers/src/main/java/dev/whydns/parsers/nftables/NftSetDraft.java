package dev.whydns.parsers.nftables;

import dev.whydns.nftables.NftSet;
import dev.whydns.source.Span;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A named set or map while its elements are being gathered. */
final class NftSetDraft {
  private record Finished(String name, Span span, List<Span> elements, boolean showsAllElements)
      implements NftSet {}

  private final String name;
  private final Span span;
  private final NftReading reading;
  private final Map<Term, Term.Element> elements = new LinkedHashMap<>();
  private boolean whole;

  NftSetDraft(String name, Span span, NftReading reading) {
    this.name = name;
    this.span = span;
    this.reading = reading;
    whole = !reading.options().terse;
  }

  void noteGap() {
    whole = false;
  }

  void flush() {
    elements.clear();
  }

  void readSetting(Phrase phrase) {
    if (phrase.take("elements")) {
      phrase.take("=");
      add(phrase);
    } else if (phrase.peek().kind() == Lexeme.Kind.HOLE
        || phrase.rest().stream().anyMatch(this::isFilledLater)) {
      noteGap();
    }
  }

  /**
   * A file declares a set with a timeout for another program to fill. A listing shows the result.
   */
  private boolean isFilledLater(Lexeme flag) {
    return flag.is("dynamic") || (flag.is("timeout") && !reading.options().listing);
  }

  void add(Phrase phrase) {
    read(phrase).forEach(element -> elements.put(element.key(), element));
  }

  /** An element that is spelt another way, or is part of an interval, is not found. */
  void delete(Phrase phrase) {
    for (Term.Element element : read(phrase)) {
      if (elements.remove(element.key()) == null) {
        reading.countWords(elements.size(), element.span());
        elements.clear();
        noteGap();
      }
    }
  }

  private List<Term.Element> read(Phrase phrase) {
    if (new TermReader(phrase, reading).value() instanceof Term.Elements set) {
      whole &= set.whole();
      return set.elements();
    }
    noteGap();
    return List.of();
  }

  Term.Elements content() {
    return new Term.Elements(List.copyOf(elements.values()), whole);
  }

  NftSet finish() {
    return new Finished(
        name, span, elements.values().stream().map(Term.Element::span).toList(), whole);
  }
}
