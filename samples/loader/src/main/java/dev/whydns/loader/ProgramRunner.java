package dev.whydns.loader;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Runs helm and kustomize for a {@link Loader}, which starts no process itself. */
@FunctionalInterface
public interface ProgramRunner {
  /**
   * Runs a command in a folder of scratch files, and returns its standard output.
   *
   * @throws IOException with the program's reason, if it fails
   */
  String run(List<String> command, Path folder) throws IOException;
}
