package dev.whydns.conformance.drills;

import static java.util.stream.Collectors.toCollection;

import dev.whydns.conformance.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A script that builds a machine, and for a broken one states the cause and mends it. */
record Drill(Path script) {
  static final Path FOLDER = Path.of("drills");

  /** Returns the drills of a folder that {@code whydns.drills} matches, or else a sample. */
  static List<Drill> in(String folder, int usualSample) throws IOException {
    List<Drill> drills;
    try (Stream<Path> scripts = Files.list(FOLDER.resolve(folder))) {
      drills = scripts.sorted().map(Drill::new).collect(toCollection(ArrayList::new));
    }
    String wanted = System.getProperty("whydns.drills");
    if (wanted != null) {
      Pattern pattern = Pattern.compile(wanted);
      return drills.stream().filter(drill -> pattern.matcher(drill.toString()).find()).toList();
    }
    Collections.shuffle(drills, new Random(Sample.seed()));
    return drills.stream().limit(Sample.size("drills", usualSample)).toList();
  }

  /** Saves a transcript, so that a drill that failed can be checked again without its machine. */
  Path keep(String stage, String transcript) throws IOException {
    return Files.writeString(transcript(stage), transcript);
  }

  Path transcript(String stage) throws IOException {
    return Files.createDirectories(Path.of("target", "drills", toString())).resolve(stage + ".txt");
  }

  @Override
  public String toString() {
    return FOLDER.relativize(script).toString().replaceFirst("\\.sh$", "");
  }
}
