package dev.whydns.rules.edits;

import dev.whydns.machine.FileState;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.List;

/** Edits that are alike in every format. Each gives none where it could not be sure of the text. */
public final class Words {
  /** What a fix asks for when it needs a nameserver that the input does not show. */
  public static final String SERVER = "the address of a DNS server";

  private Words() {}

  /** Replaces a word, unless it was derived from the text at its span, and is not that text. */
  public static List<Edit> replace(Word word, Object text) {
    return word.text().equals(word.span().text())
        ? List.of(Edit.replace(word.span(), text.toString()))
        : List.of();
  }

  /** Replaces a span, and leaves alone the start and the end that stay as they are. */
  public static List<Edit> respell(Span span, String text) {
    String old = span.text();
    int most = Math.min(old.length(), text.length());
    int start = 0;
    while (start < most && old.charAt(start) == text.charAt(start)) {
      start++;
    }
    int end = 0;
    while (start + end < most
        && old.charAt(old.length() - 1 - end) == text.charAt(text.length() - 1 - end)) {
      end++;
    }
    return old.equals(text)
        ? List.of()
        : List.of(
            Edit.replace(
                span.part(start, old.length() - end), text.substring(start, text.length() - end)));
  }

  /** Moves the rest of a line, from a comment sign on, to a line of its own above. */
  public static List<Edit> liftComment(Span from) {
    Span line = from.wholeLine().trim();
    Span comment = from.part(0, 0).through(line);
    return List.of(Edit.addLinesBefore(line, comment.text()), Edit.deleteWords(comment));
  }

  /**
   * Deletes one item of a list that fills a line, or the line if nothing but its opening would be
   * left.
   */
  public static List<Edit> deleteItem(Span item, int itemsOnLine) {
    return List.of(itemsOnLine == 1 ? Edit.deleteLines(item) : Edit.deleteWords(item));
  }

  /** Joins edits that make sense only together: if one part has none, there are none. */
  public static List<Edit> together(List<List<Edit>> parts) {
    return parts.contains(List.of()) ? List.of() : parts.stream().flatMap(List::stream).toList();
  }

  /** Tells whether a span lies in a file of a place, and not in what a command printed. */
  public static boolean isInFile(Span span, Place place) {
    return place.all(FileState.Present.class).stream()
        .anyMatch(file -> file.source().whole().original().contains(span.original()));
  }
}
