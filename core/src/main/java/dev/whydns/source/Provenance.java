package dev.whydns.source;

import java.util.Optional;

/** Where the text of a source came from. */
interface Provenance {
  Source parent();

  /** Returns the text behind a stretch, which need not be in {@link #parent}. */
  Span inParent(int start, int end);

  /** Writes an edit as one of the text behind it, if that can be done. */
  Optional<Edit> inParent(Edit edit);
}
