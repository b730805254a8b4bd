package dev.whydns.source;

import java.util.List;
import java.util.Optional;

/** Maps the offsets of a nested source to its parent, as a sorted list of pieces. */
final class OffsetMap implements Provenance {
  /**
   * Piece of the nested text from {@code start} to {@code end}, and the parent's text behind it.
   */
  record Piece(int start, int end, int parentStart, int parentEnd) {
    boolean isCopy() {
      return end - start == parentEnd - parentStart;
    }
  }

  private final Source parent;
  private final List<Piece> pieces;

  private final Spelling spelling;

  OffsetMap(Source parent, List<Piece> pieces, Spelling spelling) {
    this.spelling = spelling;
    this.parent = parent;
    this.pieces = pieces.isEmpty() ? List.of(new Piece(0, 0, 0, 0)) : List.copyOf(pieces);
  }

  @Override
  public Source parent() {
    return parent;
  }

  @Override
  public Span inParent(int start, int end) {
    Piece first = pieceAt(start);
    int from = first.parentStart() + (first.isCopy() ? start - first.start() : 0);
    if (end == start) {
      return parent.span(from, from);
    }
    Piece last = pieceAt(end - 1);
    return parent.span(from, last.parentEnd() - (last.isCopy() ? last.end() - end : 0));
  }

  @Override
  public Optional<Edit> inParent(Edit edit) {
    Span span = edit.span();
    String text = span.source().text();
    if (text.isEmpty()) {
      return Optional.empty();
    }
    boolean opensLine = span.start() == span.wholeLine().start();
    Span there = inParent(span.start(), span.end());
    if (span.length() == 0 && !opensLine) {
      // Text that is added belongs with what precedes it, whatever the parent has in between.
      int end = inParent(span.start() - 1, span.start()).end();
      there = parent.span(end, end);
    }
    if (spelling.equals(Spelling.LINES)
        && opensLine
        && edit.replacement().isEmpty()
        && span.text().endsWith("\n")) {
      return Optional.of(Edit.deleteLines(there));
    }
    Span lineStart = inParent(span.wholeLine().start(), span.wholeLine().start());
    String margin = parent.text().substring(lineStart.wholeLine().start(), lineStart.start());
    Span replaced = there;
    return spelling.spell(edit.replacement(), margin).map(spelt -> Edit.replace(replaced, spelt));
  }

  private Piece pieceAt(int offset) {
    int low = 0;
    int high = pieces.size() - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (pieces.get(middle).start() <= offset) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return pieces.get(low);
  }
}
