package dev.whydns.machine;

import java.util.List;
import java.util.stream.Stream;

/** Spreads the work on a fleet over the cores. A few machines stay on the caller's thread. */
public final class Cores {
  private static final int FLEET = 200;

  private Cores() {}

  public static <T> Stream<T> share(List<T> work, int places) {
    return areShared(places) ? work.parallelStream() : work.stream();
  }

  public static boolean areShared(int places) {
    return places >= FLEET;
  }
}
