package dev.whydns.parsers.lines;

import dev.whydns.source.NestedSourceBuilder;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** Tells a part of a file from the whole. */
public final class Excerpts {
  private static final int END_LENGTH = 16_000;

  private Excerpts() {}

  /** Whether a text is so long that to scan it for each thing that it might hold would be felt. */
  public static boolean isLong(Source text) {
    return text.text().length() > 16 * END_LENGTH;
  }

  /** Returns the first and last lines of a long text, and all of any other. */
  public static Source ends(Source text) {
    return ends(text, List.of());
  }

  /** Returns the lines of a text that pass a test. */
  public static List<Span> linesThatPass(Source text, Predicate<Span> wanted) {
    return linesThatPass(text, text.lineTable().without(new BitSet()), wanted);
  }

  /** Returns those of some lines that pass a test. A dump's million others cost nothing. */
  public static List<Span> linesThatPass(Source text, BitSet among, Predicate<Span> wanted) {
    List<Span> lines = text.lines();
    List<Span> passed = new ArrayList<>();
    for (int at = among.nextSetBit(0); at >= 0; at = among.nextSetBit(at + 1)) {
      Span line = lines.get(at);
      if (wanted.test(line)) {
        passed.add(line);
      }
    }
    return passed;
  }

  /** Returns a long text's ends with some of the lines between them. */
  public static Source ends(Source text, List<Span> lines) {
    if (!isLong(text)) {
      return text;
    }
    int length = text.text().length();
    int headEnd = nearbyLineStart(text, END_LENGTH);
    int tailStart = nearbyLineStart(text, length - END_LENGTH);
    NestedSourceBuilder ends = text.nested(text.name()).copy(0, headEnd);
    for (Span line : lines) {
      if (line.start() >= headEnd && line.end() < tailStart) {
        ends.copy(line.start(), line.end() + 1);
      }
    }
    return ends.copy(tailStart, length).build();
  }

  private static int nearbyLineStart(Source text, int from) {
    return from + text.text().substring(from, from + END_LENGTH / 2).indexOf('\n') + 1;
  }

  /** Returns a text of those lines that pass a test. */
  public static Source lines(Source text, Predicate<Span> wanted) {
    return of(text, linesThatPass(text, wanted));
  }

  /** Returns a text of some of another's lines. */
  public static Source of(Source text, List<Span> lines) {
    NestedSourceBuilder kept = text.nested(text.name());
    for (Span line : lines) {
      kept.copy(line.start(), Math.min(line.end() + 1, text.text().length()));
    }
    return kept.build();
  }

  /** Whether lines other than blank ones and comments may be missing, here or in an outer text. */
  public static boolean isAbridged(Source text) {
    return !text.wouldShow("}") || text.parent().filter(Excerpts::isAbridged).isPresent();
  }
}
