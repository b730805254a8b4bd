package dev.whydns.view.step;

import dev.whydns.trace.Decision;
import dev.whydns.trace.Outcome;

/** What a modelled server replies. */
public interface ServerReply extends Decision {
  /** Returns what this reply makes of a lookup that ends with it. */
  Outcome outcome();

  /** Tells whether it denies the whole name, and not just one type of record. */
  boolean isNxdomain();
}
