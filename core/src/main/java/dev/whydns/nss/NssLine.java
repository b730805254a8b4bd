package dev.whydns.nss;

import dev.whydns.source.Problem;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import java.util.List;
import java.util.Optional;

/** The line of nsswitch.conf for one database, as written. */
public final class NssLine {
  private final Span span;
  private final Word database;
  private final Span body;

  private NssLine(Span span, Word database, Span body) {
    this.span = span;
    this.database = database;
    this.body = body;
  }

  /** Splits a line, given without its line feed. A blank line or a comment gives nothing. */
  public static Optional<NssLine> at(Span line) {
    Span content = line.trim();
    String text = content.text();
    int end = 0;
    while (end < text.length() && !endsName(text.charAt(end))) {
      end++;
    }
    int start = end;
    while (start < text.length() && endsName(text.charAt(start))) {
      start++;
    }
    return end == 0 || text.startsWith("#")
        ? Optional.empty()
        : Optional.of(
            new NssLine(
                content, Word.at(content.part(0, end)), content.part(start, text.length())));
  }

  private static boolean endsName(char c) {
    return c == ':' || SourceListReader.isSpace(c);
  }

  public Span span() {
    return span;
  }

  public Word database() {
    return database;
  }

  /** Returns the sources that stand before any comment or syntax error. */
  public List<NssSource> sources() {
    return read(true).sources();
  }

  /** Returns the syntax error, if any, before the line's comment. */
  public Optional<Problem> syntaxError() {
    return read(true).error();
  }

  /**
   * Returns the rest of the line from brackets that follow no source, where glibc stops reading.
   */
  public Optional<Span> ignoredTail() {
    return read(true).ignoredTail();
  }

  /** Returns the trailing comment, which glibc reads as more sources from 2.33. */
  public Optional<Span> comment() {
    int hash = body.text().indexOf('#');
    return hash < 0 ? Optional.empty() : Optional.of(body.part(hash, body.length()));
  }

  /**
   * Tells whether the file ends in this line with no line feed. glibc ignores such a line from
   * 2.33.
   */
  public boolean lacksLineFeed() {
    return span.wholeLine().end() == span.source().text().length();
  }

  /** Tells whether a template's variable stands for some of the sources. */
  public boolean hasPlaceholder() {
    return body.words().stream().anyMatch(word -> Placeholders.isIn(word.text()));
  }

  SourceListReader read(boolean cutAtComment) {
    return new SourceListReader(
        comment()
            .filter(comment -> cutAtComment)
            .map(comment -> body.part(0, body.length() - comment.length()))
            .orElse(body));
  }

  @Override
  public String toString() {
    return span.text();
  }
}
