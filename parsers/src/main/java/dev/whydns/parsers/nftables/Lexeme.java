package dev.whydns.parsers.nftables;

import dev.whydns.source.Span;
import java.util.List;

/**
 * A word or sign of nft's language, or all that stands between two braces.
 *
 * @param lines the statements between the braces, each of which ends at a line end or semicolon
 */
record Lexeme(Kind kind, String text, Span span, List<List<Lexeme>> lines) {
  enum Kind {
    /** A keyword, name, number, address or sign. */
    BARE,
    QUOTED,
    VARIABLE,
    BRACES,
    /** Braces that the text opens and never closes. */
    OPEN_BRACES,
    /** It stands for text that is not known: a template's placeholder, or a mark of omission. */
    HOLE
  }

  static Lexeme of(Kind kind, String text, Span span) {
    return new Lexeme(kind, text, span, List.of());
  }

  boolean is(String bare) {
    return kind == Kind.BARE && text.equals(bare);
  }

  /** Returns the text if it could be a keyword, or else the empty string. */
  String keyword() {
    return kind == Kind.BARE ? text : "";
  }

  boolean isBraces() {
    return kind == Kind.BRACES || kind == Kind.OPEN_BRACES;
  }

  Lexeme at(Span elsewhere) {
    return new Lexeme(kind, text, elsewhere, lines);
  }

  static Span spanOf(List<Lexeme> words) {
    return words.get(0).span.through(words.get(words.size() - 1).span);
  }
}
