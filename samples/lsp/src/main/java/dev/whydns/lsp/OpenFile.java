package dev.whydns.lsp;

import java.nio.file.Path;
import java.util.Optional;

/**
 * A text that the editor holds.
 *
 * @param path the file without links, as the loader names it; an untitled or remote text has none
 */
record OpenFile(String uri, Optional<Path> path, String text) {
  boolean isIn(Path folder) {
    return path.filter(file -> file.startsWith(folder)).isPresent();
  }
}
