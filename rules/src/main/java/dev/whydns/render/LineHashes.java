package dev.whydns.render;

import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.HashMap;
import java.util.Map;

/**
 * The fingerprints by which GitHub follows a line from commit to commit. Its upload action computes
 * them again, and warns of any that differs.
 */
final class LineHashes {
  private static final int WINDOW = 100;
  private static final int BASE = 37;
  private static final char END_OF_FILE = 0xFFFF;

  private final Map<Source, long[]> bySource = new HashMap<>();

  /** Returns the hash of the span's first line, and which of the lines with that hash it is. */
  String of(Span span) {
    long[] hashes = bySource.computeIfAbsent(span.source(), LineHashes::ofEachLine);
    int line = span.line();
    long hash = hashes[line - 1];
    int occurrence = 0;
    for (int at = 0; at < line; at++) {
      occurrence += hashes[at] == hash ? 1 : 0;
    }
    return Long.toHexString(hash) + ":" + occurrence;
  }

  /** A line's hash covers the next hundred characters that are not blanks, padded with zeros. */
  private static long[] ofEachLine(Source source) {
    String text =
        source.text().replace("\r\n", "\n").replace('\r', '\n').replace(" ", "").replace("\t", "")
            + END_OF_FILE;
    long[] hashes = new long[(int) text.chars().filter(c -> c == '\n').count() + 1];
    int start = 0;
    for (int line = 0; line < hashes.length; line++) {
      for (int at = start; at < start + WINDOW; at++) {
        hashes[line] = hashes[line] * BASE + (at < text.length() ? text.charAt(at) : 0);
      }
      start = text.indexOf('\n', start) + 1;
    }
    return hashes;
  }
}
