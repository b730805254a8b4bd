package dev.whydns.conformance;

import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices. */
public final class Dice {
  private final SplittableRandom random;

  public Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  public boolean oneIn(int count) {
    return below(count) == 0;
  }

  public String oneOf(String... choices) {
    return oneOf(List.of(choices));
  }

  public <T> T oneOf(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /** Returns a text one time in some, and else nothing. */
  public String maybe(int count, String text) {
    return oneIn(count) ? text : "";
  }
}
