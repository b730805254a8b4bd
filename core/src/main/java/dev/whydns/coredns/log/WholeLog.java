package dev.whydns.coredns.log;

import dev.whydns.snapshot.Observation;

/** A place's log is shown to its end, as a dump shows it, so what it lacks did not happen. */
public final class WholeLog implements Observation {
  public WholeLog() {}

  @Override
  public String toString() {
    return "the whole log";
  }
}
