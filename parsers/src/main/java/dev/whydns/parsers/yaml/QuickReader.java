package dev.whydns.parsers.yaml;

import dev.whydns.parsers.yaml.YamlNode.Shape;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.text.Latin1;
import java.util.BitSet;
import java.util.List;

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
  private final byte[] ascii;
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

  QuickReader(Span document, byte[] ascii, Tree tree, int nesting, Fallback fallback) {
    this.ascii = ascii;
    this.document = document;
    this.text = document.source().text();
    this.end = document.end();
    this.tree = tree;
    this.levelsLeft = nesting;
    this.fallback = fallback;
    this.at = document.start();
  }

  /** Returns the text as this reader needs it: in bytes, with DEL for all beyond ASCII. */
  static byte[] narrowed(Source source) {
    String text = source.text();
    byte[] ascii = Latin1.bytesOf(text);
    List<Span> lines = source.lines();
    BitSet wide = source.lineTable().linesWith("\177");
    for (int index = wide.nextSetBit(0); index >= 0; index = wide.nextSetBit(index + 1)) {
      Span line = lines.get(index);
      for (int at = line.start(); at < line.end(); at++) {
        ascii[at] = (byte) Math.min(text.charAt(at), 0x7f);
      }
    }
    return ascii;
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
    byte[] bytes = ascii;
    int stop = end;
    int next = at;
    for (; next < stop; next++) {
      byte c = bytes[next];
      if (c != ' ' && c != '\n' && c != '\r' && c != '\t') {
        break;
      }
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
    int stop = at;
    byte[] bytes = ascii;
    for (int last = end; stop < last; stop++) {
      byte c = bytes[stop];
      if (c > ':'
          ? c > '~'
          : c < ' '
              || (c == ':' && isSeparator(stop + 1))
              || (c == '#' && bytes[stop - 1] == ' ')) {
        break;
      }
    }
    return stop > at && peek(stop - 1) != ' ' ? stop : -1;
  }

  /** Returns the end of a quoted scalar that has no escapes, or -1. */
  private int endOfQuoted() {
    char quote = peek(at);
    byte[] bytes = ascii;
    for (int stop = at + 1, last = end; stop < last; stop++) {
      byte c = bytes[stop];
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
    byte[] bytes = ascii;
    int stop = end;
    int next = from;
    while (next < stop && bytes[next] == ' ') {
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
    return offset < end ? (char) ascii[offset] : '\0';
  }

  private static void require(boolean usual) {
    if (!usual) {
      throw new GivenUp();
    }
  }
}
