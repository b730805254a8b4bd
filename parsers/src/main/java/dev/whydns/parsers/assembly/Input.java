package dev.whydns.parsers.assembly;

import dev.whydns.parsers.lines.Excerpts;
import dev.whydns.source.FilePath;
import dev.whydns.source.Limit;
import dev.whydns.source.Limits;
import dev.whydns.source.Source;
import java.util.Comparator;
import java.util.Optional;

/**
 * A source, and its kind if that is settled.
 *
 * @param named whether the caller gave this very source, and not a folder that holds it
 */
record Input(Source source, Optional<String> kind, boolean named) {
  static final String TRANSCRIPT = "transcript";

  static final Comparator<Source> ORDER =
      Comparator.comparing(Source::name).thenComparing(Source::text);

  Input(Source source, Optional<String> kind) {
    this(source, kind, true);
  }

  /** The path that the source is installed at, whichever way its name's slashes lean. */
  FilePath path() {
    return Candidates.withoutTemplateEnding(FilePath.of(source.name().replace('\\', '/')));
  }

  /** Says why a source is past a limit or cannot be any kind of text, if so. */
  static Optional<String> faultOf(Source source, Limits limits) {
    String text = source.text();
    if (text.length() > limits.get(Limit.SOURCE_SIZE)) {
      return Optional.of("is longer than " + limits.describe(Limit.SOURCE_SIZE) + " characters");
    }
    int longest = limits.get(Limit.LINE_LENGTH);
    // Each step goes to the last line that starts within the limit, so little of the text is read.
    for (int start = 0; text.length() - start > longest; ) {
      int next = text.lastIndexOf('\n', start + longest) + 1;
      if (next <= start) {
        long line = text.chars().limit(start).filter(c -> c == '\n').count() + 1;
        return Optional.of(
            "is, in line "
                + line
                + ", longer than "
                + limits.describe(Limit.LINE_LENGTH)
                + " characters");
      }
      start = next;
    }
    return whyNoText(source);
  }

  static Optional<String> whyNoText(Source source) {
    String text = source.text();
    // A long text's lines are needed anyway.
    int nul =
        Excerpts.isLong(source) && source.lineTable().linesWith("\0").isEmpty()
            ? -1
            : text.indexOf('\0');
    if (nul < 0) {
      return Optional.empty();
    }
    boolean wide =
        nul < 5
            && nul + 4 < text.length()
            && text.charAt(nul + 1) != 0
            && text.charAt(nul + 2) == 0
            && text.charAt(nul + 4) == 0;
    return Optional.of(wide ? "looks like UTF-16; save it as UTF-8" : "is binary, not text");
  }

  /**
   * Tells whether this is what kustomize built of an overlay, and not of some part of a cluster.
   */
  boolean isOverlay() {
    return source.parent().isPresent()
        && path().toString().matches("(?i).*/overlays/.*/kustomization[^/]*");
  }

  boolean isBlank() {
    return source.text().chars().allMatch(c -> Character.isWhitespace(c) || c == '\ufeff');
  }
}
