package dev.whydns.parsers.yaml;

import dev.whydns.parsers.yaml.YamlNode.Shape;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of a document as rows of numbers. Most of a cluster's dump is never asked for, so a
 * value becomes an object or a string only when it is.
 *
 * <p>A reader pushes values on a stack. Closing a collection gives those on top their rows, side by
 * side, and pushes the collection in their place. A mapping holds keys and values in turn.
 *
 * <p>A row is two numbers. A scalar that means what is written has its start and its length there.
 * Any other value names a further row, which holds its start and end, and which its children
 * follow.
 */
@SuppressWarnings("EnumOrdinal") // The numbers never leave this class.
final class Tree {
  private static final Shape[] SHAPES = Shape.values();
  private static final int WIDTH = 2;

  // The second number is a shape, this flag, and a count: a length, how many children there are, or
  // a place among the decoded values.
  private static final int AS_WRITTEN = 1 << 3;
  private static final int COUNT = 4;
  private static final int MOST = -1 >>> COUNT;

  private final Source source;
  private final Span document;
  private final List<String> decoded = new ArrayList<>();
  // Replicas repeat their values, and can share them. Threads may overwrite each other's at no
  // harm.
  private final @Nullable String[] recent;
  private int[] rows = new int[32];
  private int rowsEnd;
  private int[] stack = new int[32];
  private int stackEnd;

  Tree(Span document) {
    this.source = document.source();
    this.document = document;
    this.recent = new String[document.length() > 1 << 16 ? 1 << 12 : 1];
  }

  /** Returns how many values are on the stack. */
  int height() {
    return stackEnd / WIDTH;
  }

  /** Pushes a scalar on one line, whose value is its text inside any quotes. */
  void push(int start, int end, Shape shape) {
    if (end - start <= MOST) {
      push(start, (end - start) << COUNT | AS_WRITTEN | shape.ordinal());
    } else {
      Span span = source.span(start, end);
      push(span, shape, ScalarText.content(span, shape).text());
    }
  }

  void push(Span span, Shape shape, String value) {
    push(settle(height(), span.start(), span.end()), decoded.size() << COUNT | shape.ordinal());
    decoded.add(value);
  }

  /** Pushes a value that has a row already. */
  void push(YamlNode node) {
    push(rows[node.row() * WIDTH], rows[node.row() * WIDTH + 1]);
  }

  private void push(int first, int second) {
    if (stackEnd == stack.length) {
      stack = Arrays.copyOf(stack, 2 * stackEnd);
    }
    stack[stackEnd] = first;
    stack[stackEnd + 1] = second;
    stackEnd += WIDTH;
  }

  /** Replaces the values above a height with a collection of them. */
  void close(int height, int start, int end, Shape shape) {
    int size = height() - height;
    push(settle(height, start, end), size << COUNT | shape.ordinal());
  }

  /** Takes the top value off the stack. */
  YamlNode pop() {
    int end = endOfTop();
    return new YamlNode(this, settle(height() - 1, end, end) + 1);
  }

  /** Returns where the top value ends. */
  int endOfTop() {
    return end(stack[stackEnd - WIDTH], stack[stackEnd - 1]);
  }

  private int end(int first, int second) {
    return (second & AS_WRITTEN) == 0 ? rows[first * WIDTH + 1] : first + (second >>> COUNT);
  }

  /** Gives a start and an end the row that it returns, and the values above a height the next. */
  private int settle(int height, int start, int end) {
    int length = stackEnd - height * WIDTH;
    int at = rowsEnd;
    rowsEnd += WIDTH + length;
    if (rowsEnd > rows.length) {
      rows = Arrays.copyOf(rows, expectedRowsEnd(end));
    }
    rows[at] = start;
    rows[at + 1] = end;
    stackEnd -= length;
    System.arraycopy(stack, stackEnd, rows, at + WIDTH, length);
    return at / WIDTH;
  }

  /** Once a fair part is read, it tells how much the rest needs. */
  private int expectedRowsEnd(int readUpTo) {
    long read = Math.max(1, readUpTo - document.start());
    long expected = rowsEnd * (document.length() * 9L / 8) / read;
    return (int) Math.max(rowsEnd * 3L / 2, Math.min(expected, 100L * rowsEnd));
  }

  Span span(int row) {
    int first = rows[row * WIDTH];
    int second = rows[row * WIDTH + 1];
    return source.span(
        (second & AS_WRITTEN) == 0 ? rows[first * WIDTH] : first, end(first, second));
  }

  Shape shape(int row) {
    return SHAPES[rows[row * WIDTH + 1] & (AS_WRITTEN - 1)];
  }

  /** Returns how many children a collection has. */
  int size(int row) {
    return rows[row * WIDTH + 1] >>> COUNT;
  }

  int child(int row, int index) {
    return rows[row * WIDTH] + 1 + index;
  }

  /** Returns a scalar's value. */
  String value(int row) {
    int second = rows[row * WIDTH + 1];
    if ((second & AS_WRITTEN) == 0) {
      return decoded.get(second >>> COUNT);
    }
    String text = source.text();
    int quote = shape(row) == Shape.PLAIN ? 0 : 1;
    int start = rows[row * WIDTH] + quote;
    int length = (second >>> COUNT) - 2 * quote;
    if (length == 0) {
      return "";
    }
    int hash = (31 * length + text.charAt(start)) * 31 + text.charAt(start + length - 1);
    int slot = (31 * hash + text.charAt(start + length / 2)) & (recent.length - 1);
    String value = recent[slot];
    if (value == null || value.length() != length || !text.startsWith(value, start)) {
      value = text.substring(start, start + length);
      recent[slot] = value;
    }
    return value;
  }

  /** Returns the row of the last such key in a mapping, or -1. Its value has the next row. */
  int find(int mapping, String key) {
    int[] all = rows;
    int length = key.length();
    int plain = Shape.PLAIN.ordinal();
    int first = child(mapping, 0);
    for (int row = first + size(mapping) - 2; row >= first; row -= 2) {
      int second = all[row * WIDTH + 1];
      int quote = (second & (AS_WRITTEN - 1)) == plain ? 0 : 1;
      if ((second & AS_WRITTEN) == 0
          ? value(row).equals(key)
          : second >>> COUNT == length + 2 * quote
              && source.text().startsWith(key, all[row * WIDTH] + quote)) {
        return row;
      }
    }
    return -1;
  }
}
