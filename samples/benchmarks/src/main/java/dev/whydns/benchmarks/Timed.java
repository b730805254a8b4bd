package dev.whydns.benchmarks;

import java.io.IOException;

/** Work that can be done again and again. */
interface Timed {
  /** Does it once, and returns the wall time. */
  double millis() throws IOException, InterruptedException;
}
