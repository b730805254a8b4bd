package dev.whydns.simulation.coredns.release;

import dev.whydns.source.Version;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The CoreDNS releases whose source the tables were read from. */
public final class KnownReleases {
  /** The last patch release of 1.1, 1.2 and so on. */
  private static final int[] LAST_PATCH = {4, 6, 1, 0, 2, 9, 1, 7, 4, 1, 4, 4, 2, 7, 0};

  private static final Version NEVER_TAGGED = new Version(1, 11, 2);

  /** Every known release, oldest first. */
  public static final List<Version> ALL =
      IntStream.range(0, LAST_PATCH.length)
          .boxed()
          .flatMap(
              at ->
                  IntStream.rangeClosed(0, LAST_PATCH[at]).mapToObj(n -> new Version(1, at + 1, n)))
          .filter(version -> !version.equals(NEVER_TAGGED))
          .toList();

  public static final Version OLDEST = ALL.get(0);
  public static final Version CURRENT = ALL.get(ALL.size() - 1);

  private KnownReleases() {}

  /** Returns the first known release after this one. */
  public static Optional<Version> after(Version version) {
    return ALL.stream().filter(other -> !version.isAtLeast(other)).findFirst();
  }
}
