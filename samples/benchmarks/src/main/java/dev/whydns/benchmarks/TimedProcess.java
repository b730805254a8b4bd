package dev.whydns.benchmarks;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A whole process, which counts only if it ends well and prints what it should. */
final class TimedProcess implements Timed {
  private static final Path OUTPUT = Benchmarks.WORK.resolve("output.txt");

  private final ProcessBuilder process;
  private int highestStatus;
  private String wanted = "";

  TimedProcess(List<String> words) {
    process =
        new ProcessBuilder(words)
            .redirectErrorStream(true)
            .redirectOutput(Redirect.to(OUTPUT.toFile()));
  }

  static TimedProcess of(String... words) {
    return new TimedProcess(List.of(words));
  }

  /** A check exits with 1 when it finds something. */
  TimedProcess finding(String text) {
    highestStatus = 1;
    wanted = text;
    return this;
  }

  TimedProcess withHeap(String size) {
    process.environment().put("JDK_JAVA_OPTIONS", "-Xmx" + size);
    return this;
  }

  @Override
  public double millis() throws IOException, InterruptedException {
    long start = System.nanoTime();
    int status = process.start().waitFor();
    double millis = (System.nanoTime() - start) / 1e6;
    if (status > highestStatus || !Files.readString(OUTPUT).contains(wanted)) {
      throw new IOException(
          process.command().get(0)
              + " ended with status "
              + status
              + "; its output is in "
              + OUTPUT);
    }
    return millis;
  }
}
