package dev.whydns.resolved;

import dev.whydns.source.FilePath;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What /etc/resolv.conf is to systemd-resolved. */
public enum ResolvConfMode {
  STUB,
  STATIC,
  UPLINK,
  FOREIGN,
  MISSING;

  public static final FilePath STUB_FILE = FilePath.of("/run/systemd/resolve/stub-resolv.conf");
  public static final FilePath UPLINK_FILE = FilePath.of("/run/systemd/resolve/resolv.conf");
  private static final Map<FilePath, ResolvConfMode> OWN_FILES =
      Map.of(
          STUB_FILE,
          STUB,
          UPLINK_FILE,
          UPLINK,
          FilePath.of("/usr/lib/systemd/resolv.conf"),
          STATIC,
          FilePath.of("/lib/systemd/resolv.conf"),
          STATIC);

  /** Returns the mode that a link to this path gives, if the path is one of resolved's own. */
  public static Optional<ResolvConfMode> ofOwnFile(FilePath path) {
    return Optional.ofNullable(OWN_FILES.get(path));
  }

  /** Finds a mode by the word that resolvectl prints. */
  public static Optional<ResolvConfMode> named(String word) {
    return Stream.of(values()).filter(mode -> mode.name().equalsIgnoreCase(word)).findFirst();
  }
}
