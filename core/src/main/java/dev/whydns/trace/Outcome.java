package dev.whydns.trace;

import java.util.Locale;

/** How a lookup ends. */
public enum Outcome {
  /** The client gets what it asked for. */
  ANSWERED,
  /** The client is told that there is no such name, or no such record. */
  DENIED,
  /** The client gets no usable reply. */
  FAILED,
  /** It is up to a server of which nothing is known. */
  ASKS_UPSTREAM,
  /** An input is missing, or the model cannot follow. */
  UNDECIDED;

  /** Tells whether the client is known to be left without an answer. */
  public boolean isFailure() {
    return this == DENIED || this == FAILED;
  }

  /** Tells whether the model can say how the lookup ends. */
  public boolean isKnown() {
    return this != ASKS_UPSTREAM && this != UNDECIDED;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
