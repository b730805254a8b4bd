package dev.whydns.parsers.netfilter;

import dev.whydns.source.Problem;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;

/** Ends the reading of a line that iptables would refuse. It never leaves this package. */
final class RejectedLine extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Problem problem;

  RejectedLine(Span span, String message) {
    super(message, null, false, false);
    problem = Problem.error(span, message);
  }

  static RejectedLine of(Word word, String expected) {
    return new RejectedLine(word.span(), Prose.quote(word) + " is not " + expected);
  }

  Problem problem() {
    return problem;
  }
}
