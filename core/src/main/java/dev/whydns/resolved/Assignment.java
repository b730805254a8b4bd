package dev.whydns.resolved;

import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** One {@code Key=value} line in systemd's syntax, as written. */
public final class Assignment {
  private final Optional<Word> section;
  private final Word key;
  private final Word value;

  /** Creates an assignment. A parser is the usual way to get one. */
  public Assignment(Optional<Word> section, Word key, Word value) {
    this.section = section;
    this.key = key;
    this.value = value;
  }

  /** Returns the name in the last section header above this line, if there is one. */
  public Optional<Word> section() {
    return section;
  }

  /** Tells whether this line stands in the named section. Names are case-sensitive. */
  public boolean isIn(String sectionName) {
    return section.filter(name -> name.is(sectionName)).isPresent();
  }

  public Word key() {
    return key;
  }

  /** Returns the value, in which the break of a continued line reads as blanks. */
  public Word value() {
    return value;
  }

  /** Returns the value split at blanks. */
  public List<Word> words() {
    List<Word> words = new ArrayList<>();
    String text = value.text();
    int from = 0;
    for (int at = 0; at <= text.length(); at++) {
      if (at == text.length() || text.charAt(at) == ' ' || text.charAt(at) == '\t') {
        if (at > from) {
          words.add(value.part(from, at));
        }
        from = at + 1;
      }
    }
    return Placeholders.join(words);
  }

  /** Returns the value as systemd reads a boolean, if it is one. */
  public Optional<Boolean> asBoolean() {
    return switch (value.text().toLowerCase(Locale.ROOT)) {
      case "1", "yes", "y", "true", "t", "on" -> Optional.of(true);
      case "0", "no", "n", "false", "f", "off" -> Optional.of(false);
      default -> Optional.empty();
    };
  }

  /** Returns the span from the key to the end of the value. */
  public Span span() {
    return key.span().through(value.span());
  }

  @Override
  public String toString() {
    return key + "=" + value;
  }
}
