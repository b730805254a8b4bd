package dev.whydns.parsers.yaml;

import dev.whydns.parsers.yaml.YamlNode.Shape;
import dev.whydns.source.Span;

/**
 * Reads JSON, and the block style of YAML that programs print, many times as fast as SnakeYAML. It
 * knows only scalars of plain ASCII, on one line or in a literal block, and leaves any other entry
 * to SnakeYAML. It finds no faults: where the structure is not as it expects, it gives the whole
 * document up.
 */
final class QuickReader {
  private static final class GivenUp extends RuntimeException {
    private static final long serialVersionUID = 1;

    GivenUp() {
      super(null, null, false, false);
    }
  }

  private static final String INDICATORS = "-?:,[]{}#&*!|>'\"%@`< ";
  private static final String ESCAPES = "\"\\nrt";
  private static final String ESCAPED = "\"\\\n\r\t";
  private static final int LONGEST_KEY = 1000;
  private static final int NO_MORE_LINES = -1;

  private final Span document;
  private final String text;
  private final Window window;
  private final int end;
  private final Tree tree;
  private final Fallback fallback;
  private int levelsLeft;
  private int at;
  private int lineStart;
  private int column;
  private int lastKey = -1;
  private int endOfLastKey;

  /** Pushes the one value that a part of the document holds, if it can. */
  interface Fallback {
    boolean push(Span part, int column, int levelsLeft);
  }

  QuickReader(Span document, Window window, Tree tree, int nesting, Fallback fallback) {
    this.window = window;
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
    while (at < end) {
      int next = window.over(at);
      byte[] bytes = window.bytes;
      for (int stop = endInWindow(); next < stop; next++) {
        byte c = bytes[next];
        if (c != ' ' && c != '\n' && c != '\r' && c != '\t') {
          at = window.start + next;
          return;
        }
      }
      at = window.start + next;
    }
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
      } else if (!entryOfTwoWords()) {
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

  /** Reads a line such as {@code key: value}, as most are, in one go with the next one's indent. */
  private boolean entryOfTwoWords() {
    int key = window.over(at);
    byte[] bytes = window.bytes;
    int last = endInWindow() - 1;
    int colon = endOfWord(bytes, key, last) - 1;
    if (colon <= key || colon - key >= LONGEST_KEY || bytes[colon] != ':') {
      return false;
    }
    int feed = bytes[colon + 1] == ' ' ? endOfWord(bytes, colon + 2, last) : -1;
    if (feed < 0 || bytes[feed] != '\n' || bytes[feed - 1] == ':') {
      return false;
    }
    int next = feed + 1;
    while (next < last && bytes[next] == ' ') {
      next++;
    }
    if (next >= last || bytes[next] <= '#' || next - feed - 1 > column) {
      return false;
    }
    int base = window.start;
    tree.push(at, base + colon, Shape.PLAIN);
    tree.push(base + colon + 2, base + feed, Shape.PLAIN);
    lineStart = base + feed + 1;
    at = base + next;
    column = at - lineStart;
    return true;
  }

  /** Returns the end of what opens with a letter, a digit or a slash and has no blank, or -1. */
  private static int endOfWord(byte[] bytes, int start, int last) {
    if (start > last || !(isLetterOrDigit((char) bytes[start]) || bytes[start] == '/')) {
      return -1;
    }
    int stop = start;
    // DEL wraps around, and so ends the word as a blank does.
    while (stop < last && (byte) (bytes[stop] + 1) > '!') {
      stop++;
    }
    return stop;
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
    char first = peek(at);
    if (first == '|') {
      return literalBlock();
    }
    if ((first == '{' && peek(at + 1) == '}') || (first == '[' && peek(at + 1) == ']')) {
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

  /** Reads a block behind {@code |} or {@code |-}, if nothing but the next value ends it. */
  private boolean literalBlock() {
    boolean stripped = peek(at + 1) == '-';
    int next = at + (stripped ? 3 : 2);
    int indent = skipBlanks(next) - next;
    if (peek(next - 1) != '\n' || indent <= column || peek(next + indent) <= ' ') {
      return false;
    }
    StringBuilder value = new StringBuilder();
    int lastContentEnd = 0;
    for (int content = skipBlanks(next);
        content - next >= indent || peek(content) == '\n';
        content = skipBlanks(next)) {
      int feed = content;
      while ((peek(feed) >= ' ' && peek(feed) <= '~') || peek(feed) == '\t') {
        feed++;
      }
      if (peek(feed) != '\n') {
        return false;
      }
      value.append(text.substring(Math.min(next + indent, feed), feed + 1));
      lastContentEnd = feed > next + indent ? value.length() : lastContentEnd;
      next = feed + 1;
    }
    if (next < end && (skipBlanks(next) - next > column || peek(skipBlanks(next)) <= '#')) {
      return false;
    }
    value.setLength(lastContentEnd - (stripped ? 1 : 0));
    tree.push(document.source().span(at, next), Shape.BLOCK, value.toString());
    at = next;
    toContent();
    return true;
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
      return peek(at) == '"' && escaped();
    }
    tree.push(at, stop, shapeOfScalar());
    at = stop;
    return true;
  }

  /** Reads a string whose escapes are the usual ones of JSON. */
  private boolean escaped() {
    StringBuilder value = new StringBuilder();
    int next = at + 1;
    for (char c = peek(next); c != '"'; c = peek(++next)) {
      int escape = c == '\\' ? ESCAPES.indexOf(peek(++next)) : 0;
      if (c < ' ' || c > '~' || escape < 0) {
        return false;
      }
      value.append(c == '\\' ? ESCAPED.charAt(escape) : c);
    }
    tree.push(document.source().span(at, next + 1), Shape.DOUBLE_QUOTED, value.toString());
    at = next + 1;
    return true;
  }

  private Shape shapeOfScalar() {
    char first = peek(at);
    return first == '"' ? Shape.DOUBLE_QUOTED : first == '\'' ? Shape.SINGLE_QUOTED : Shape.PLAIN;
  }

  /** Returns where the colon stands, if a key starts here. */
  private int endOfKey() {
    if (at != lastKey) {
      int stop = shapeOfScalar() == Shape.PLAIN ? endOfPlain() : endOfQuoted();
      boolean key = stop >= 0 && peek(stop) == ':' && isSeparator(stop + 1);
      lastKey = at;
      endOfLastKey = key && stop - at < LONGEST_KEY && peek(at + 1) != '<' ? stop : -1;
    }
    return endOfLastKey;
  }

  /** Returns the end of a plain scalar that a colon or the line's end follows at once, or -1. */
  private int endOfPlain() {
    char first = peek(at);
    boolean flag = first == '-' && !isSeparator(at + 1);
    if (!isLetterOrDigit(first) && !flag && INDICATORS.indexOf(first) >= 0) {
      return -1;
    }
    int stop = window.over(at);
    byte[] bytes = window.bytes;
    for (int last = endInWindow(); stop < last; stop++) {
      byte c = bytes[stop];
      if (c > ':'
          ? c > '~'
          : c < ' '
              || (c == ':' && isSeparator(window.start + stop + 1))
              || (c == '#' && bytes[stop - 1] == ' ')) {
        break;
      }
    }
    stop += window.start;
    return stop > at && peek(stop - 1) != ' ' ? stop : -1;
  }

  /** Returns the end of a quoted scalar that has no escapes, or -1. */
  private int endOfQuoted() {
    char quote = peek(at);
    int first = window.over(at);
    byte[] bytes = window.bytes;
    for (int stop = first + 1, last = endInWindow(); stop < last; stop++) {
      byte c = bytes[stop];
      if (c == quote) {
        return window.start + stop + 1;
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
    int next = window.over(from);
    byte[] bytes = window.bytes;
    for (int last = endInWindow(); next < last && bytes[next] == ' '; ) {
      next++;
    }
    return window.start + next;
  }

  private int endInWindow() {
    return Math.min(end, window.end) - window.start;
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
    return offset < end ? window.charAt(offset) : '\0';
  }

  private static void require(boolean usual) {
    if (!usual) {
      throw new GivenUp();
    }
  }
}
