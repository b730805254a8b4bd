package dev.whydns.simulation.suspects;

import dev.whydns.symptom.SeenLookup.Result;

/** What became of a query. A program's message often fits several of these. */
enum FailureKind {
  /** NXDOMAIN, or an empty answer. */
  DENIAL,
  SERVFAIL,
  REFUSAL,
  CLOSED_PORT,
  SILENCE,
  /** The kernel would not send it. */
  UNSENT;

  /** Some C libraries, and any nsswitch source after dns, report "not found" for a dead server. */
  private static final double MISREPORTED = 0.15;

  /** Returns how well this fits what a program reported, from 0 to 1. */
  double fit(Result reported, boolean replied) {
    if (replied && this != DENIAL && this != SERVFAIL && this != REFUSAL) {
      return 0;
    }
    return switch (reported) {
      case ANSWERED -> 0;
      case NXDOMAIN, NO_DATA -> only(DENIAL);
      case NOT_FOUND -> this == DENIAL || replied ? only(DENIAL) : MISREPORTED;
      case SERVFAIL -> only(SERVFAIL);
      case REFUSED -> only(REFUSAL);
      case TIMED_OUT -> only(SILENCE);
      case PORT_CLOSED -> only(CLOSED_PORT);
      case UNSENT -> only(UNSENT);
      case TRY_AGAIN -> 1 - only(DENIAL);
      case FAILED -> 1;
    };
  }

  private double only(FailureKind ending) {
    return this == ending ? 1 : 0;
  }
}
