package dev.whydns.benchmarks;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Arrays;

/** Times whole processes. */
final class ChildProcesses {
  private static final int RUNS = 9;

  private ChildProcesses() {}

  /** Returns the median wall time in milliseconds, after one run that fills the caches. */
  static double millis(int expectedStatus, ProcessBuilder command)
      throws IOException, InterruptedException {
    command.redirectOutput(Redirect.DISCARD).redirectError(Redirect.DISCARD);
    double[] times = new double[RUNS + 1];
    for (int run = 0; run <= RUNS; run++) {
      long start = System.nanoTime();
      int status = command.start().waitFor();
      times[run] = (System.nanoTime() - start) / 1e6;
      if (status != expectedStatus) {
        throw new IOException(command.command() + " ended with status " + status);
      }
    }
    return Arrays.stream(times).skip(1).sorted().toArray()[RUNS / 2];
  }
}
