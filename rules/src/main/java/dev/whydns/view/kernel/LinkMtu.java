package dev.whydns.view.kernel;

import dev.whydns.source.Span;
import java.util.Optional;

/** The largest packet that an interface carries. */
public interface LinkMtu {
  String link();

  int bytes();

  /** Returns the line that shows it. */
  Span span();

  /** Returns the counter of packets that the interface dropped on receipt, if it is above zero. */
  Optional<Span> drops();
}
