package dev.whydns.parsers.nftables;

import com.google.common.base.CharMatcher;
import dev.whydns.net.IpAddress;
import dev.whydns.parsers.nftables.Lexeme.Kind;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits nft's language into statements, and nests what stands between braces. */
final class NftLexer {
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final CharMatcher LETTER =
      CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('A', 'Z'));
  private static final CharMatcher IN_NAME =
      LETTER.or(DIGIT).or(CharMatcher.anyOf("_/.-*")).precomputed();
  private static final CharMatcher IN_NUMBER =
      LETTER.or(DIGIT).or(CharMatcher.anyOf("._")).precomputed();
  private static final CharMatcher IN_IPV6 =
      CharMatcher.anyOf("0123456789abcdefABCDEF:.").precomputed();
  private static final int LONGEST_IPV6 = 45;
  private static final Set<String> PAIRS = Set.of("!=", "==", "<=", ">=", "<<", ">>");
  private static final Pattern TEMPLATE =
      Pattern.compile(
          "\\{\\{-? *+[A-Za-z_][^{}\\n]{0,200}+}}|\\{[%#][^\\n]{0,500}?[%#]}|<%[^\\n]{0,500}?%>"
              + "|\\$\\{[^}\\n]{1,200}+}|<[A-Za-z][\\w -]{1,80}+>|\\[?(?:\\.{3,}+|…++)]?");

  /** Older releases of nft print an iptables extension as a comment, in the middle of its rule. */
  private static final Pattern EXTENSION =
      Pattern.compile("# ?(?:xt_|PHYSDEV|(?:! )?match-set|[^\\n]{0,300}? counter packets \\d)");

  private final Source source;
  private final String text;
  private final NftReading reading;
  private final Set<Character> refused = new HashSet<>();
  private int at;

  private NftLexer(Source source, NftReading reading) {
    this.source = source;
    this.reading = reading;
    text = source.text();
  }

  /**
   * Returns the statements of a text.
   *
   * @param depth how many braces and includes are open around it
   */
  static List<List<Lexeme>> read(Source source, int depth, NftReading reading) {
    NftLexer lexer = new NftLexer(source, reading);
    List<List<Lexeme>> lines = lexer.lines(depth);
    while (lexer.at < lexer.text.length()) {
      Lexeme stray = lexer.take(Kind.HOLE, lexer.at + 1);
      reading.refuse(stray.span(), "this '}' closes nothing");
      lines.add(List.of(stray));
      lines.addAll(lexer.lines(depth));
    }
    return lines;
  }

  /** Reads up to a closing brace. */
  private List<List<Lexeme>> lines(int depth) {
    List<List<Lexeme>> lines = new ArrayList<>();
    List<Lexeme> line = new ArrayList<>();
    while (at < text.length() && text.charAt(at) != '}') {
      char next = text.charAt(at);
      if (next == '\n' || next == ';') {
        at++;
        endLine(line, lines);
      } else if (!skipBlank(next)) {
        line.add(lexeme(next, depth));
      }
    }
    endLine(line, lines);
    return lines;
  }

  private static void endLine(List<Lexeme> line, List<List<Lexeme>> lines) {
    if (!line.isEmpty()) {
      lines.add(List.copyOf(line));
      line.clear();
    }
  }

  private boolean skipBlank(char next) {
    if (next == ' ' || next == '\t') {
      at++;
    } else if (next == '#' && !(reading.options().listing && looksAt(EXTENSION).isPresent())) {
      at = lineEnd();
    } else if (text.startsWith("\\\n", at) || text.startsWith("\\\r\n", at)) {
      at = lineEnd() + 1;
    } else if (next == '\r' || next == '\ufeff' || next == '\u00a0') {
      refuseFirst(next);
      at++;
    } else {
      return false;
    }
    return true;
  }

  private void refuseFirst(char stray) {
    if (refused.add(stray)) {
      reading.refuse(
          source.span(at, at + 1),
          switch (stray) {
            case '\r' ->
                "nft does not accept a carriage return; save the file with Unix line endings";
            case '\ufeff' -> "nft does not accept a byte order mark; save the file without one";
            default -> "nft does not accept a no-break space; type a plain one";
          });
    }
  }

  private Lexeme lexeme(char first, int depth) {
    reading.countWords(1, source.span(at, at + 1));
    if ("{<$[.…".indexOf(first) >= 0) {
      Optional<Integer> end = looksAt(TEMPLATE);
      if (end.isPresent()) {
        return take(Kind.HOLE, end.get());
      }
    }
    return switch (first) {
      case '{' -> braces(depth + 1);
      case '"' -> quoted();
      case '#' -> take(Kind.HOLE, lineEnd());
      case '$' -> take(Kind.VARIABLE, run(IN_NAME, at + 1));
      default -> take(Kind.BARE, bareEnd(first));
    };
  }

  private int bareEnd(char first) {
    int address = ipv6End();
    if (address > at) {
      return address;
    } else if (DIGIT.matches(first)) {
      return run(IN_NUMBER, at);
    } else if (LETTER.matches(first) || first == '_' || first == '@') {
      return run(IN_NAME, at + 1);
    }
    boolean pair = at + 2 <= text.length() && PAIRS.contains(text.substring(at, at + 2));
    return pair ? at + 2 : text.offsetByCodePoints(at, 1);
  }

  /** A colon also parts a key from its value, and an address from its port. */
  private int ipv6End() {
    int end = at;
    int colons = 0;
    while (end < text.length() && end - at < LONGEST_IPV6 && IN_IPV6.matches(text.charAt(end))) {
      colons += text.charAt(end++) == ':' ? 1 : 0;
    }
    if (colons < 2) {
      return at;
    }
    while (end > at && IpAddress.parse(text.substring(at, end)).filter(IpAddress::isV6).isEmpty()) {
      end = Math.max(at, text.lastIndexOf(':', end - 1));
    }
    return end;
  }

  private Lexeme braces(int depth) {
    int start = at++;
    reading.checkDepth(depth, source.span(start, at));
    List<List<Lexeme>> lines = lines(depth);
    boolean closed = at < text.length();
    if (closed) {
      at++;
    } else {
      reading.refuse(source.span(start, start + 1), "this '{' is never closed");
    }
    return new Lexeme(closed ? Kind.BRACES : Kind.OPEN_BRACES, "{", source.span(start, at), lines);
  }

  private Lexeme quoted() {
    int start = at;
    int close = text.indexOf('"', start + 1);
    // A file may break a line inside quotes. In a listing, the terminal has cut the line short.
    if (close < 0 || (reading.options().listing && text.lastIndexOf('\n', close) > start)) {
      Lexeme rest = take(Kind.HOLE, lineEnd());
      reading.refuse(rest.span(), "this quotation mark is never closed");
      return rest;
    }
    at = close + 1;
    return Lexeme.of(Kind.QUOTED, text.substring(start + 1, close), source.span(start, at));
  }

  private Lexeme take(Kind kind, int end) {
    Span span = source.span(at, end);
    at = end;
    return Lexeme.of(kind, span.text(), span);
  }

  private Optional<Integer> looksAt(Pattern pattern) {
    Matcher matcher = pattern.matcher(text).region(at, text.length());
    return matcher.lookingAt() ? Optional.of(matcher.end()) : Optional.empty();
  }

  private int run(CharMatcher allowed, int from) {
    int end = from;
    while (end < text.length() && allowed.matches(text.charAt(end))) {
      end++;
    }
    return end;
  }

  private int lineEnd() {
    int end = text.indexOf('\n', at);
    return end < 0 ? text.length() : end;
  }
}
