package dev.whydns.lsp;

import dev.whydns.diagnosis.Report;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.Position;

/** One text, with the check of all that it belongs with. */
record Document(String uri, Source source, Check check) {
  Report report() {
    return check.report();
  }

  boolean holds(Span span) {
    return span.original().source().equals(source);
  }

  /** Tells whether a span starts on a line of this text, counted from 0 as the protocol does. */
  boolean holdsAt(Span span, int line) {
    return holds(span) && span.original().line() == line + 1;
  }

  /** Tells whether the cursor is in a span, or at one of its ends. */
  boolean holdsAt(Span span, Position cursor) {
    int at = offsetOf(cursor);
    return holds(span) && span.original().start() <= at && at <= span.original().end();
  }

  /** A position past the end of its line or of the text stands for that end. */
  int offsetOf(Position cursor) {
    List<Span> lines = source.lines();
    if (cursor.getLine() >= lines.size() || cursor.getLine() < 0) {
      return cursor.getLine() < 0 ? 0 : source.text().length();
    }
    Span line = lines.get(cursor.getLine());
    return line.start() + Math.max(0, Math.min(cursor.getCharacter(), line.length()));
  }

  Optional<String> uriOf(Span span) {
    return holds(span) ? Optional.of(uri) : check.uriOf(span.original().source());
  }

  Optional<Location> locationOf(Span span) {
    return uriOf(span).map(file -> new Location(file, Ranges.of(span)));
  }
}
