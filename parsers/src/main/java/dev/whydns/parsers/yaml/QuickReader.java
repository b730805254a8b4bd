package dev.whydns.parsers.yaml;

import dev.whydns.parsers.yaml.YamlNode.Shape;
import dev.whydns.source.Span;

/**
 * Reads JSON, and the block style of YAML that programs print, many times as fast as SnakeYAML. It
 * knows only scalars of plain ASCII on one line, and leaves any other entry to SnakeYAML. It finds
 * no faults: where the structure is not as it expects, it gives the whole document up.
 */
final class QuickReader {
  private static final class GivenUp extends RuntimeException {
    private static final long serialVersionUID = 1;

    GivenUp() {
      super(null, null, false, false);
    }
  }

  private static final String INDICATORS = "-?:,[]{}#&*!|>'\"%@`< ";
  private static final int LONGEST_KEY = 1000;
  private static final int NO_MORE_LINES = -1;

  private final Span document;
  private final String text;
  private final int end;
  private final Tree tree;
  private final Fallback fallback;
  private int levelsLeft;
  private int at;
  private int lineStart;
  private int column;

  /** Pushes the one value that a part of the document holds, if it can. */
  interface Fallback {
    boolean push(Span part, int column, int levelsLeft);
  }

  QuickReader(Span document, Tree tree, int nesting, Fallback fallback) {
    this.document = document;
    this.text = document.source().text();
    this.end = document.end();
    this.tree = tree;
    this.levelsLeft = nesting;
    this.fallback = fallback;
    this.at = document.start();
  }

  /** Pushes the document's root, or tells that it could not. */
  boolean read() {
    try {
      toContent();
      if (peek(at) == '{' || peek(at) == '[') {
        json();
        skipJsonSpace();
        return at == end;
      }
      require(column != NO_MORE_LINES);
      block();
      return column == NO_MORE_LINES;
    } catch (GivenUp unusual) {
      return false;
    }
  }

  private void json() {
    char first = peek(at);
    if (first == '{') {
      jsonCollection(Shape.MAPPING, '}');
    } else if (first == '[') {
      jsonCollection(Shape.SEQUENCE, ']');
    } else if (first == '"') {
      jsonString();
    } else {
      jsonLiteral();
    }
  }

  private void jsonCollection(Shape shape, char closer) {
    require(levelsLeft-- > 0);
    int height = tree.height();
    int start = at++;
    skipJsonSpace();
    while (peek(at) != closer) {
      if (tree.height() > height) {
        pass(',');
      }
      if (shape == Shape.MAPPING) {
        require(peek(at) == '"' && peek(at + 1) != '<');
        jsonString();
        pass(':');
      }
      json();
      skipJsonSpace();
    }
    tree.close(height, start, ++at, shape);
    levelsLeft++;
  }

  private void jsonString() {
    if (quoted()) {
      return;
    }
    int start = at++;
    for (char c = peek(at); c != '"'; c = peek(at)) {
      require(c >= ' ');
      at += c == '\\' ? 2 : 1;
    }
    require(fallback.push(document.source().span(start, ++at), 0, levelsLeft));
  }

  private void jsonLiteral() {
    int start = at;
    if (peek(at) == '-') {
      at++;
    }
    require(isLetterOrDigit(peek(at)));
    while (isLetterOrDigit(peek(at)) || ".+-".indexOf(peek(at)) >= 0) {
      at++;
    }
    tree.push(start, at, Shape.PLAIN);
  }

  private void pass(char separator) {
    require(peek(at++) == separator);
    skipJsonSpace();
  }

  private void skipJsonSpace() {
    int next = skipBlanks(at);
    while (peek(next) == '\n' || peek(next) == '\r' || peek(next) == '\t') {
      next = skipBlanks(next + 1);
    }
    at = next;
  }

  /** Reads the mapping or sequence that starts here, up to the first line that is not its own. */
  private void block() {
    require(levelsLeft-- > 0);
    int height = tree.height();
    int start = at;
    int indent = column;
    boolean sequence = isDash(at);
    while (column == indent && isDash(at) == sequence) {
      if (sequence) {
        item();
      } else {
        entry();
      }
    }
    require(column <= indent);
    tree.close(height, start, tree.endOfTop(), sequence ? Shape.SEQUENCE : Shape.MAPPING);
    levelsLeft++;
  }

  private void item() {
    int start = at;
    at = skipBlanks(at + 1);
    if (isDash(at) || endOfKey() >= 0) {
      column = at - lineStart;
      block();
    } else if (!restOfLine()) {
      leaveToFallback(start, column, 1);
    }
  }

  private void entry() {
    int start = at;
    int indent = column;
    int colon = endOfKey();
    require(colon >= 0);
    Shape shape = shapeOfScalar();
    tree.push(start, colon, shape);
    at = skipBlanks(colon + 1);
    if (isLineEnd(at)) {
      toContent();
      boolean nested = isDash(at) ? column >= indent : column > indent && endOfKey() >= 0;
      if (nested) {
        block();
        return;
      }
    } else if (restOfLine()) {
      return;
    }
    tree.pop();
    leaveToFallback(start, indent, 2);
  }

  /** Reads a value that fills its line, unless the next line may continue it. */
  private boolean restOfLine() {
    int indent = column;
    int start = at;
    if (text.startsWith("{}", at) || text.startsWith("[]", at)) {
      json();
    } else if (shapeOfScalar() == Shape.PLAIN ? !plain() : !quoted()) {
      return false;
    }
    if (isLineEnd(at)) {
      toContent();
    }
    if (lineStart > start ? column <= indent : column == NO_MORE_LINES) {
      return true;
    }
    tree.pop();
    column = indent;
    return false;
  }

  /** Hands over an entry or an item, with the lines that are indented under it. */
  private void leaveToFallback(int start, int indent, int values) {
    int next = afterLine(start);
    while (next < end && (skipBlanks(next) - next > indent || isLineEnd(skipBlanks(next)))) {
      next = afterLine(next);
    }
    require(fallback.push(document.source().span(start, next), indent, levelsLeft + 1));
    YamlNode holder = tree.pop();
    require(holder.children().size() == values);
    holder.children().forEach(tree::push);
    at = next;
    toContent();
  }

  private boolean plain() {
    int stop = endOfPlain();
    if (stop < 0 || !isLineEnd(stop)) {
      return false;
    }
    tree.push(at, stop, Shape.PLAIN);
    at = stop;
    return true;
  }

  private boolean quoted() {
    int stop = endOfQuoted();
    if (stop < 0) {
      return false;
    }
    tree.push(at, stop, shapeOfScalar());
    at = stop;
    return true;
  }

  private Shape shapeOfScalar() {
    char first = peek(at);
    return first == '"' ? Shape.DOUBLE_QUOTED : first == '\'' ? Shape.SINGLE_QUOTED : Shape.PLAIN;
  }

  /** Returns where the colon stands, if a key starts here. */
  private int endOfKey() {
    int stop = shapeOfScalar() == Shape.PLAIN ? endOfPlain() : endOfQuoted();
    boolean key = stop >= 0 && peek(stop) == ':' && isSeparator(stop + 1);
    return key && stop - at < LONGEST_KEY && peek(at + 1) != '<' ? stop : -1;
  }

  /** Returns the end of a plain scalar that a colon or the line's end follows at once, or -1. */
  private int endOfPlain() {
    char first = peek(at);
    boolean flag = first == '-' && !isSeparator(at + 1);
    if (!isLetterOrDigit(first) && !flag && INDICATORS.indexOf(first) >= 0) {
      return -1;
    }
    int stop = at;
    for (char c = first; c >= ' ' && c <= '~'; c = peek(++stop)) {
      if ((c == ':' && isSeparator(stop + 1)) || (c == '#' && peek(stop - 1) == ' ')) {
        break;
      }
    }
    return stop > at && peek(stop - 1) != ' ' ? stop : -1;
  }

  /** Returns the end of a quoted scalar that has no escapes, or -1. */
  private int endOfQuoted() {
    char quote = peek(at);
    for (int stop = at + 1; stop < end; stop++) {
      char c = text.charAt(stop);
      if (c == quote) {
        return stop + 1;
      }
      if (c < ' ' || c > '~' || c == '\\') {
        break;
      }
    }
    return -1;
  }

  /** Goes from a line's start or end to the next line that is neither blank nor a comment. */
  private void toContent() {
    while (at < end) {
      lineStart = at;
      at = skipBlanks(at);
      if (peek(at) == '#') {
        while (peek(at) >= ' ' && peek(at) <= '~') {
          at++;
        }
        require(isLineEnd(at));
      } else if (!isLineEnd(at)) {
        column = at - lineStart;
        return;
      }
      at += peek(at) == '\r' ? 2 : 1;
    }
    at = end;
    column = NO_MORE_LINES;
  }

  private int afterLine(int from) {
    int feed = text.indexOf('\n', from);
    return feed < 0 || feed >= end ? end : feed + 1;
  }

  private int skipBlanks(int from) {
    int next = from;
    while (next < end && text.charAt(next) == ' ') {
      next++;
    }
    return next;
  }

  private boolean isDash(int offset) {
    return peek(offset) == '-' && isSeparator(offset + 1);
  }

  private boolean isSeparator(int offset) {
    return peek(offset) == ' ' || isLineEnd(offset);
  }

  private boolean isLineEnd(int offset) {
    char c = peek(offset);
    return c == '\n' || (c == '\r' && peek(offset + 1) == '\n') || offset >= end;
  }

  private static boolean isLetterOrDigit(char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z');
  }

  private char peek(int offset) {
    return offset < end ? text.charAt(offset) : '\0';
  }

  private static void require(boolean usual) {
    if (!usual) {
      throw new GivenUp();
    }
  }
}
