package dev.whydns.parsers.coredns;

import dev.whydns.source.FilePath;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Splits a Corefile into tokens. */
final class Lexer {
  private static final char BYTE_ORDER_MARK = 0xFEFF;
  private static final char NEXT_LINE = 0x85;
  private static final Map<String, String> TEMPLATE_MARKS =
      Map.of("{{", "}}", "{%", "%}", "<%", "%>", "{#", "#}");

  private final Source source;
  private final String text;
  private final FilePath file;
  private final Consumer<Problem> problems;
  private final List<Token> tokens = new ArrayList<>();
  private int at;
  private int line = 1;
  private int unclosedMarkLine;

  private Lexer(Source source, FilePath file, Consumer<Problem> problems) {
    this.source = source;
    this.text = source.text();
    this.file = file;
    this.problems = problems;
    this.at = !text.isEmpty() && text.charAt(0) == BYTE_ORDER_MARK ? 1 : 0;
  }

  static List<Token> tokens(Source source, FilePath file, Consumer<Problem> problems) {
    return new Lexer(source, file, problems).read();
  }

  private List<Token> read() {
    while (at < text.length()) {
      char c = text.charAt(at);
      if (isSpace(c)) {
        line += c == '\n' ? 1 : 0;
        at++;
      } else if (c == '#') {
        at = endOfLine();
      } else if (c == '"') {
        quoted();
      } else {
        bare();
      }
    }
    return tokens;
  }

  private void quoted() {
    int start = at++;
    int firstLine = line;
    StringBuilder value = new StringBuilder();
    while (at < text.length() && text.charAt(at) != '"') {
      if (text.charAt(at) == '\\' && at + 1 < text.length() && text.charAt(++at) != '"') {
        value.append('\\');
      }
      line += text.charAt(at) == '\n' ? 1 : 0;
      value.append(text.charAt(at++));
    }
    if (at < text.length()) {
      at++;
    } else {
      problems.accept(
          Problem.warning(
              source.span(start, start + 1),
              "this quote is never closed, so it takes in the rest of the file"));
    }
    tokens.add(
        new Token(
            new Word(value.toString(), source.span(start, at)), file, firstLine, line, false));
  }

  private void bare() {
    int start = at;
    // A carriage return is dropped, and does not end a word.
    while (!atEndOfWord() && text.charAt(at) != '#') {
      at = Math.max(at + 1, endOfTemplateMark());
    }
    Span span = source.span(start, at).trim();
    String value = span.text().replace("\r", "");
    boolean first = tokens.isEmpty() || tokens.get(tokens.size() - 1).lastLine() < line;
    boolean statement =
        first
            && Placeholders.isTemplateLine(value)
            && (value.indexOf(' ') >= 0 || value.startsWith("{{"));
    tokens.add(new Token(new Word(value, span), file, line, line, statement));
    if (value.startsWith("“") || value.startsWith("„")) {
      problems.accept(
          Problem.warning(span, "a curly quote does not quote anything; CoreDNS knows only \""));
    }
    if (!atEndOfWord()) {
      commentInsideWord(value);
    }
  }

  /** The lexer forgets that it is in a comment once it hands over the word. */
  private void commentInsideWord(String word) {
    int start = at;
    while (!atEndOfWord()) {
      at++;
    }
    problems.accept(
        Problem.warning(
            source.span(start, at),
            "'#' cuts this word to "
                + Prose.quote(word)
                + ", and CoreDNS still reads any later words of the line; put a blank before a"
                + " comment"));
  }

  /** Keeps the blanks and quotes of {@code {{ item }}} inside one word. */
  private int endOfTemplateMark() {
    char c = text.charAt(at);
    if ((c != '{' && c != '<') || at + 2 > text.length() || unclosedMarkLine == line) {
      return at;
    }
    String close = TEMPLATE_MARKS.get(text.substring(at, at + 2));
    if (close == null) {
      return at;
    }
    for (int end = at + 2; end < text.length() && text.charAt(end) != '\n'; end++) {
      if (text.startsWith(close, end)) {
        return end + 2;
      }
    }
    unclosedMarkLine = line;
    return at;
  }

  private boolean atEndOfWord() {
    return at == text.length() || (isSpace(text.charAt(at)) && text.charAt(at) != '\r');
  }

  private int endOfLine() {
    int end = text.indexOf('\n', at);
    return end < 0 ? text.length() : end;
  }

  /** Go's white space, which takes in the non-breaking space. */
  private static boolean isSpace(char c) {
    return (c >= '\t' && c <= '\r') || c == NEXT_LINE || Character.isSpaceChar(c);
  }
}
