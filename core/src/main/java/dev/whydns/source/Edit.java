package dev.whydns.source;

import com.google.common.collect.Multimaps;
import dev.whydns.text.Printable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A change of text: a span, and what takes its place.
 *
 * <p>Write an edit against the source that was parsed, with {@code \n} between lines. {@link
 * #original} then carries it out to the text that the user gave, with the indentation, the escapes
 * and the line ends that are in use there.
 */
public final class Edit {
  private final Span span;
  private final String replacement;

  private Edit(Span span, String replacement) {
    this.span = span;
    this.replacement = replacement;
  }

  public static Edit replace(Span span, String replacement) {
    return new Edit(span, replacement);
  }

  public static Edit insertBefore(Span span, String text) {
    return new Edit(span.part(0, 0), text);
  }

  public static Edit insertAfter(Span span, String text) {
    return new Edit(span.part(span.length(), span.length()), text);
  }

  /** Deletes words with the blanks before them, or after them if they open their line. */
  public static Edit deleteWords(Span words) {
    String text = words.source().text();
    int start = words.start();
    int end = words.end();
    if (words.wholeLine().trim().start() < start) {
      while (isBlank(text, start - 1)) {
        start--;
      }
    } else {
      while (isBlank(text, end)) {
        end++;
      }
    }
    return new Edit(words.source().span(start, end), "");
  }

  /** Deletes every line that a span touches. */
  public static Edit deleteLines(Span span) {
    int end = Math.min(lastLineOf(span).end() + 1, span.source().text().length());
    return new Edit(span.source().span(span.wholeLine().start(), end), "");
  }

  /** Adds lines below the one on which a span ends, indented like the one on which it starts. */
  public static Edit addLinesAfter(Span span, String lines) {
    String added = ("\n" + lines).replace("\n", "\n" + span.indentation());
    Span last = lastLineOf(span);
    if (last.end() == span.source().text().length()) {
      return insertAfter(last, added + "\n");
    }
    return insertAfter(last.text().endsWith("\r") ? last.part(0, last.length() - 1) : last, added);
  }

  /** Adds lines above the one on which a span starts, indented like it. */
  public static Edit addLinesBefore(Span span, String lines) {
    return insertBefore(
        span.wholeLine().trim(), (lines + "\n").replace("\n", "\n" + span.indentation()));
  }

  /** Adds lines below the last one that holds anything. */
  public static Edit append(Source source, String lines) {
    Span content = source.whole().trim();
    return content.length() == 0
        ? insertBefore(source.whole(), lines + "\n")
        : addLinesAfter(lastLineOf(content), lines);
  }

  /**
   * Returns the new text of each source that the edits touch, in reading order.
   *
   * @throws IllegalArgumentException if two edits overlap, unless both only delete
   */
  public static Map<Source, String> apply(Collection<Edit> edits) {

    Map<Source, String> texts = new LinkedHashMap<>();
    Multimaps.asMap(Multimaps.index(merged(edits), edit -> edit.span.source()))
        .forEach(
            (source, own) -> {
              StringBuilder text = new StringBuilder();
              int at = 0;
              for (Edit edit : own) {
                if (edit.span.start() < at) {
                  throw new IllegalArgumentException("edits overlap at " + edit.span);
                }
                text.append(source.text(), at, edit.span.start()).append(edit.replacement);
                at = edit.span.end();
              }
              texts.put(source, text.append(source.text(), at, source.text().length()).toString());
            });
    return Collections.unmodifiableMap(texts);
  }

  /** Puts edits in reading order, drops repeats, and joins deletions that meet. */
  public static List<Edit> merged(Collection<Edit> edits) {
    List<Edit> merged = new ArrayList<>();
    for (Edit edit :
        edits.stream()
            .distinct()
            .sorted(Comparator.comparing(Edit::span, Span.READING_ORDER))
            .toList()) {
      int last = merged.size() - 1;
      if (last >= 0 && merged.get(last).deletesUpTo(edit)) {
        merged.set(last, new Edit(merged.get(last).span.through(edit.span), ""));
      } else {
        merged.add(edit);
      }
    }
    return List.copyOf(merged);
  }

  /** Returns the text that goes. It is empty for an insertion. */
  public Span span() {
    return span;
  }

  public String replacement() {
    return replacement;
  }

  /**
   * Returns the same change in the text that the user gave. There is none for text that stands
   * nowhere, such as the hosts file that the kubelet would write.
   */
  public Optional<Edit> original() {
    Optional<Provenance> origin = span.source().origin();
    if (origin.isPresent()) {
      return origin.get().inParent(this).flatMap(Edit::original);
    }
    String text = span.source().text();
    int feed = text.indexOf('\n', span.start());
    boolean returns = text.startsWith("\r", (feed < 0 ? text.lastIndexOf('\n') : feed) - 1);
    return Optional.of(returns ? new Edit(span, replacement.replaceAll("\r?\n", "\r\n")) : this);
  }

  private boolean deletesUpTo(Edit next) {
    return replacement.isEmpty()
        && next.replacement.isEmpty()
        && span.source().equals(next.span.source())
        && span.end() >= next.span.start();
  }

  private static Span lastLineOf(Span span) {
    return span.part(Math.max(0, span.length() - 1), span.length()).wholeLine();
  }

  private static boolean isBlank(String text, int at) {
    return text.startsWith(" ", at) || text.startsWith("\t", at);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Edit that
        && span.equals(that.span)
        && replacement.equals(that.replacement);
  }

  @Override
  public int hashCode() {
    return Objects.hash(span, replacement);
  }

  @Override
  public String toString() {
    return Printable.of(span + ": '" + span.text() + "' -> '" + replacement + "'");
  }
}
