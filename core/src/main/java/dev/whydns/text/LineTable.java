package dev.whydns.text;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Where a text's lines start, and which of them hold the characters that readers look out for:
 * controls, the signs of prompts, comments and markup, and all beyond ASCII. One pass finds both,
 * eight characters at a time. A short text is searched on demand instead.
 */
public final class LineTable {
  /** A test of the line that starts at an offset. */
  public interface Opening {
    boolean isAt(String text, int start);
  }

  private record Opened(Opening test, BitSet lines) {}

  private static final char BEYOND_ASCII = 0x7f;
  private static final int SHORT = 1 << 10;
  private static final int CHUNK = 1 << 14;
  private static final BitSet[] NOT_NOTED = {};
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long TOP_BITS = EACH_BYTE << 7;

  private final String text;
  private final @Nullable BitSet[] linesByCharacter;
  private final BitSet unindented;
  private volatile @Nullable Opened opened;
  private int[] starts;
  private int count = 1;
  private final int size;

  public LineTable(String text) {
    this.text = text;
    this.starts = new int[text.length() / 32 + 2];
    this.linesByCharacter = text.length() > SHORT ? new BitSet[BEYOND_ASCII + 1] : NOT_NOTED;
    this.unindented = new BitSet();
    noteOpening(0);
    if (text.length() > SHORT) {
      scan();
    } else {
      byte[] bytes = Latin1.bytesOf(text);
      for (int at = 0; at < bytes.length; at++) {
        if (bytes[at] == '\n') {
          note(at, '\n');
        }
      }
    }
    size = countLines();
  }

  /** The table of a part of another text, which is made of whole lines. */
  private LineTable(String part, LineTable outer, int offset) {
    int first = outer.indexOf(offset);
    int last = outer.indexOf(offset + part.length());
    this.text = part;
    this.linesByCharacter = new BitSet[BEYOND_ASCII + 1];
    this.starts = Arrays.copyOfRange(outer.starts, first, last + 1);
    this.count = starts.length;
    Arrays.setAll(starts, line -> starts[line] - offset);
    size = countLines();
    this.unindented = outer.unindented.get(first, first + size);
    Opened known = outer.opened;
    opened = known == null ? null : new Opened(known.test, known.lines.get(first, first + size));
    for (int c = 0; c <= BEYOND_ASCII; c++) {
      BitSet lines = outer.linesByCharacter[c];
      linesByCharacter[c] = lines == null ? null : lines.get(first, first + size());
    }
  }

  /** Returns the table of the part that starts at an offset, if that spares a pass over it. */
  public @Nullable LineTable of(String part, int offset) {
    if (part.length() == text.length()) {
      return this;
    }
    boolean wholeLines =
        part.length() > SHORT
            && start(indexOf(offset)) == offset
            && (part.endsWith("\n") || offset + part.length() == text.length());
    return wholeLines ? new LineTable(part, this, offset) : null;
  }

  private void scan() {
    long[] words = new long[Math.min(CHUNK, text.length()) / Long.BYTES];
    for (int from = 0; from < text.length(); from += CHUNK) {
      byte[] bytes = Latin1.bytesOf(text.substring(from, Math.min(from + CHUNK, text.length())));
      int whole = bytes.length / Long.BYTES;
      ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(words, 0, whole);
      scan(words, whole, from);
      for (int at = whole * Long.BYTES; at < bytes.length; at++) {
        note(from + at, bytes[at]);
      }
    }
  }

  private void scan(long[] words, int length, int offset) {
    for (int at = 0; at < length; at++) {
      for (long found = noted(words[at]); found != 0; found &= found - 1) {
        int index = Long.numberOfTrailingZeros(found) >> 3;
        note(offset + Long.BYTES * at + index, (byte) (words[at] >> (Byte.SIZE * index)));
      }
    }
  }

  /** Leaves the top bit of each byte that is looked out for. */
  private static long noted(long word) {
    // Adding 0x80 - c sets the top bit of each byte that is c or more.
    long ascii = word & ~TOP_BITS;
    return TOP_BITS
        & (word
            | (ascii + (0x80 - BEYOND_ASCII) * EACH_BYTE)
            | ~(ascii + (0x80 - ' ') * EACH_BYTE)
            | ((ascii + (0x80 - '#') * EACH_BYTE) ^ (ascii + (0x7f - '%') * EACH_BYTE))
            | ((ascii + (0x80 - ';') * EACH_BYTE) ^ (ascii + (0x7f - '?') * EACH_BYTE))
            | ((ascii + (0x80 - '^') * EACH_BYTE) ^ (ascii + (0x7f - '^') * EACH_BYTE))
            | ((ascii + (0x80 - '`') * EACH_BYTE) ^ (ascii + (0x7f - '`') * EACH_BYTE)));
  }

  private void note(int offset, int narrowed) {
    if (narrowed != '\n') {
      int c = Math.min(text.charAt(offset), BEYOND_ASCII);
      BitSet lines = linesByCharacter[c];
      if (lines == null) {
        lines = new BitSet();
        linesByCharacter[c] = lines;
      }
      lines.set(count - 1);
      return;
    }
    if (count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
    }
    starts[count++] = offset + 1;
    noteOpening(offset + 1);
  }

  private void noteOpening(int start) {
    if (start < text.length() && text.charAt(start) > ' ') {
      unindented.set(count - 1);
    }
  }

  /** Returns all lines but some. */
  public BitSet without(BitSet lines) {
    BitSet others = new BitSet(size);
    others.set(0, size);
    others.andNot(lines);
    return others;
  }

  /** Returns the lines that open with neither a blank nor a control character. */
  public BitSet unindented() {
    return (BitSet) unindented.clone();
  }

  /**
   * Returns the lines that pass a test of their first characters. A long text keeps the latest
   * answer, since several readers pass over the same lines of a dump.
   */
  public BitSet linesOpening(Opening test) {
    Opened known = opened;
    if (known == null || !known.test.equals(test)) {
      known = new Opened(test, new BitSet(size));
      for (int line = 0; line < size; line++) {
        if (test.isAt(text, starts[line])) {
          known.lines.set(line);
        }
      }
      if (text.length() <= CHUNK) {
        return known.lines;
      }
      opened = known;
    }
    return (BitSet) known.lines.clone();
  }

  /** No line follows a final line feed. */
  private int countLines() {
    return starts[count - 1] == text.length() ? count - 1 : count;
  }

  public int size() {
    return size;
  }

  public int start(int line) {
    return starts[line];
  }

  public int end(int line) {
    return line + 1 < count ? starts[line + 1] - 1 : text.length();
  }

  public int indexOf(int offset) {
    int found = Arrays.binarySearch(starts, 0, count, offset);
    return found >= 0 ? found : -found - 2;
  }

  /** Returns the lines with any of these characters. DEL also stands for all beyond ASCII. */
  public BitSet linesWith(String characters) {
    BitSet found = new BitSet();
    for (int each = 0; each < characters.length(); each++) {
      if (linesByCharacter.length == 0 || !isNoted(characters.charAt(each))) {
        return search(characters);
      }
      BitSet lines = linesByCharacter[characters.charAt(each)];
      if (lines != null) {
        found.or(lines);
      }
    }
    return found;
  }

  private static boolean isNoted(int c) {
    return c != '\n' && c <= BEYOND_ASCII && noted(c * EACH_BYTE) != 0;
  }

  /** Finds all the characters in one pass over the text. */
  private BitSet search(String characters) {
    boolean[] suspects = new boolean[1 << Byte.SIZE];
    for (byte each : Latin1.bytesOf(characters)) {
      suspects[each & 0xff] = true;
    }
    boolean wide = suspects[BEYOND_ASCII];
    if (wide) {
      Arrays.fill(suspects, BEYOND_ASCII, suspects.length, true);
      // It stands for whatever Latin-1 lacks.
      suspects['?'] = true;
    }
    BitSet found = new BitSet();
    byte[] bytes = Latin1.bytesOf(text);
    for (int at = 0; at < bytes.length; at++) {
      if (suspects[bytes[at] & 0xff]) {
        char c = text.charAt(at);
        if ((wide && c >= BEYOND_ASCII) || characters.indexOf(c) >= 0) {
          found.set(indexOf(at));
        }
      }
    }
    return found;
  }
}
