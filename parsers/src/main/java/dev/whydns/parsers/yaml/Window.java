package dev.whydns.parsers.yaml;

import dev.whydns.source.Source;
import dev.whydns.text.LineTable;
import java.util.BitSet;

/**
 * Some lines of a text as bytes, with DEL for all beyond ASCII. A loop over an array is twice as
 * fast as one over a string, and a copy of a whole dump would cost more than that saves.
 */
final class Window {
  private static final int SIZE = 1 << 14;
  private static final char DEL = 0x7f;

  private final String text;
  private final LineTable lines;
  private final BitSet beyondAscii;

  byte[] bytes = {};

  /** The offset of the first byte in the text. */
  int start;

  /** The offset behind the last byte, which is the end of a line. */
  int end;

  Window(Source source) {
    text = source.text();
    lines = source.lineTable();
    beyondAscii = lines.linesWith(String.valueOf(DEL));
  }

  char charAt(int offset) {
    return offset >= start && offset < end ? (char) bytes[offset - start] : text.charAt(offset);
  }

  /** Holds the line of an offset, from there on, and returns the offset's index in the bytes. */
  int over(int offset) {
    if (offset < start || offset >= end) {
      moveTo(offset);
    }
    return offset - start;
  }

  @SuppressWarnings("deprecation") // The lines with a high byte to lose are mended.
  private void moveTo(int offset) {
    int last = lines.indexOf(offset + SIZE);
    start = Math.min(offset, text.length());
    end = Math.min(lines.end(last) + 1, text.length());
    if (bytes.length < end - start) {
      bytes = new byte[end - start];
    }
    text.getBytes(start, end, bytes, 0);
    for (int line = beyondAscii.nextSetBit(lines.indexOf(start));
        line >= 0 && line <= last;
        line = beyondAscii.nextSetBit(line + 1)) {
      for (int at = Math.max(start, lines.start(line)); at < lines.end(line); at++) {
        bytes[at - start] = (byte) Math.min(text.charAt(at), DEL);
      }
    }
  }
}
