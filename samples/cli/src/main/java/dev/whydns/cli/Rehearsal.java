package dev.whydns.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs the usual commands on the scenarios in the jar. The start script has the JVM record the
 * classes and lambdas that this needs, so that later runs find them ready.
 */
final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createTempDirectory("whydns");
    Path file = folder.resolve("session.txt");
    try (FileSystem jar =
            FileSystems.newFileSystem(Path.of(System.getProperty("java.class.path")));
        Stream<Path> scenarios = Files.list(jar.getPath("scenarios"))) {
      for (Path scenario : scenarios.toList()) {
        Files.write(file, Files.readAllBytes(scenario.resolve("broken.txt")));
        run("check", file.toString());
      }
      for (String format : List.of("json", "sarif")) {
        run("check", "--format", format, folder.toString());
      }
      run("explain", "example.com", file.toString());
    } finally {
      Files.deleteIfExists(file);
      Files.delete(folder);
    }
  }

  private static void run(String... arguments) {
    PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
    Main.run(arguments, InputStream.nullInputStream(), nowhere, nowhere, Map.of());
  }
}
