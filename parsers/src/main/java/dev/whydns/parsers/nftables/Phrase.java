package dev.whydns.parsers.nftables;

import dev.whydns.source.Span;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The words of one statement, and how far they have been read. */
final class Phrase {
  private static final String ENDS_NAME = ",;:()";

  private final List<Lexeme> words;
  private final Lexeme end;
  private int at;

  Phrase(List<Lexeme> words) {
    this.words = words;
    Span last = words.get(words.size() - 1).span();
    end = Lexeme.of(Lexeme.Kind.BARE, "", last.part(last.length(), last.length()));
  }

  boolean hasMore() {
    return at < words.size();
  }

  /** Returns the next word. Past the end it is empty. */
  Lexeme peek() {
    return peek(0);
  }

  Lexeme peek(int ahead) {
    return at + ahead < words.size() ? words.get(at + ahead) : end;
  }

  Lexeme next() {
    return hasMore() ? words.get(at++) : end;
  }

  /** Passes over the next word if it is this one. */
  boolean take(String keyword) {
    boolean found = peek().is(keyword);
    at += found ? 1 : 0;
    return found;
  }

  boolean takeAny(Set<String> keywords) {
    return keywords.contains(peek().keyword()) && take(peek().keyword());
  }

  /** Reads a name. Those that other programs make may hold signs, which nft prints as they are. */
  String name() {
    Lexeme last = next();
    StringBuilder name = new StringBuilder(last.text());
    while (hasMore()
        && peek().span().start() == last.span().end()
        && !ENDS_NAME.contains(peek().keyword())) {
      last = next();
      name.append(last.text());
    }
    return name.toString();
  }

  List<Lexeme> rest() {
    List<Lexeme> rest = words.subList(at, words.size());
    at = words.size();
    return rest;
  }

  int position() {
    return at;
  }

  /** Returns the text from an earlier position to here. */
  Span since(int start) {
    return start < at ? Lexeme.spanOf(words.subList(start, at)) : peek().span();
  }

  Span span() {
    return Lexeme.spanOf(words);
  }

  /** Returns the words from an earlier position to here, with one space between them. */
  String wordsSince(int start) {
    return words.subList(start, at).stream().map(Lexeme::text).collect(Collectors.joining(" "));
  }

  List<Lexeme> all() {
    return words;
  }
}
