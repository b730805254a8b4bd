package dev.whydns.kubernetes;

import dev.whydns.clue.Platform;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Span;
import java.util.Optional;

/** The kind of cluster that the input gives away, and the line that does. */
public record ShownPlatform(Platform platform, Span span) {
  public static Optional<ShownPlatform> in(Snapshot snapshot) {
    return snapshot.shared(ShownPlatform.class).stream().findFirst();
  }

  /** Returns the platform that is shown, or else a plain cluster. */
  public static Platform orPlain(Snapshot snapshot) {
    return in(snapshot).map(ShownPlatform::platform).orElse(Platform.KUBERNETES);
  }
}
