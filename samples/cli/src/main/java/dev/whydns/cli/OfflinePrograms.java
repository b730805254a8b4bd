package dev.whydns.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.whydns.loader.ProgramRunner;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs helm and kustomize with no plugins, no settings of the user's and no way to fetch. */
record OfflinePrograms(String searchPath) implements ProgramRunner {
  private static final int MOST_SECONDS = 60;
  private static final int MOST_BYTES = 64 << 20;
  private static final int LONGEST_REASON = 300;

  /** No socket can be opened to a port of this number. */
  private static final String NO_WAY_OUT = "http://127.0.0.1:65536";

  @Override
  public String run(List<String> command, Path folder) throws IOException {
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    ProcessBuilder builder =
        new ProcessBuilder(located(command))
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    // Plugins are found through the home folder, and git through the search path.
    String nowhere = folder.resolve("home").toString();
    builder.environment().clear();
    builder
        .environment()
        .putAll(
            Map.of(
                "HOME",
                nowhere,
                "PATH",
                nowhere,
                "HTTP_PROXY",
                NO_WAY_OUT,
                "HTTPS_PROXY",
                NO_WAY_OUT));
    Process process = builder.start();
    try {
      process.getOutputStream().close();
      if (!process.waitFor(MOST_SECONDS, SECONDS)) {
        throw new IOException("it takes more than " + MOST_SECONDS + " seconds");
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new Refusal("interrupted while " + command.get(0) + " ran");
    } finally {
      process.destroyForcibly();
    }
    if (Files.size(out) + Files.size(err) > MOST_BYTES) {
      throw new IOException("it prints more than " + MOST_BYTES + " bytes");
    }
    if (process.exitValue() != 0) {
      throw new IOException(reason(new String(Files.readAllBytes(err), UTF_8), folder));
    }
    return new String(Files.readAllBytes(out), UTF_8);
  }

  private static String reason(String printed, Path folder) {
    String reason =
        printed
            .substring(Math.max(0, printed.indexOf("Error: ")))
            .replaceFirst("(?s)^Error: |Use --debug flag.*", "")
            .replace(folder + "/tree/", "")
            .replaceAll("\\s+", " ")
            .strip();
    return reason.length() > LONGEST_REASON
        ? "..." + reason.substring(reason.length() - LONGEST_REASON)
        : reason;
  }

  private List<String> located(List<String> command) {
    String program = command.get(0);
    List<String> located = new ArrayList<>(command);
    Optional<Path> found = find(program);
    if (found.isEmpty() && program.equals("kustomize")) {
      found = find("kubectl");
      located.set(1, "kustomize");
    }
    located.set(
        0,
        found
            .orElseThrow(
                () ->
                    new Refusal(
                        "--render needs "
                            + program
                            + ", which is not on the PATH; install it, or --exclude what it would"
                            + " render"))
            .toString());
    return located;
  }

  private Optional<Path> find(String program) {
    return Stream.of(searchPath.split(File.pathSeparator, -1))
        .map(Path::of)
        .filter(Path::isAbsolute)
        .flatMap(folder -> Stream.of(folder.resolve(program), folder.resolve(program + ".exe")))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }
}
