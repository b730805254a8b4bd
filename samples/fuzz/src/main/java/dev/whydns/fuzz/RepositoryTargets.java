package dev.whydns.fuzz;

import dev.whydns.loader.Loader;
import dev.whydns.loader.Project;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The loader's readers, which take files. Each input is written to the working folder first. */
final class RepositoryTargets {
  /**
   * The fuzzer is not to read the machine's own files, by a path or by an escape that spells one.
   */
  private static final Pattern MAY_NAME_A_PATH =
      Pattern.compile("(?s)\".*\\\\|(?:baseline|zone).*/|/.*(?:baseline|zone)");

  private RepositoryTargets() {}

  /** Reads an Ansible role. The input is its template, a line of three signs, and its defaults. */
  static Snapshot role(Source source) {
    String[] parts = source.text().split("\n===\n", 2);
    write("role/templates/Corefile.j2", parts[0]);
    write("role/templates/pod.yaml.j2", parts[0]);
    write("role/defaults/main.yml", parts.length > 1 ? parts[1] : "");
    return new Loader().add(Path.of("role")).builder().build();
  }

  /**
   * Prepares a chart and a kustomization for their programs, which are not run. The input is the
   * file that describes them, a line of three signs, and what stands for their values and output.
   */
  static Snapshot rendered(Source source) {
    String[] parts = source.text().split("\n===\n", 2);
    String rest = parts[parts.length - 1];
    for (String name : List.of("chart/Chart.yaml", "overlay/kustomization.yaml")) {
      write("rendered/" + name, parts[0]);
    }
    for (String name : List.of("chart/values.yaml", "chart/templates/a.yaml", "overlay/a.yaml")) {
      write("rendered/" + name, rest);
    }
    Loader loader = new Loader().renderWith((command, folder) -> rest);
    return loader.add(Path.of("rendered")).builder().build();
  }

  static void project(Source source) {
    if (MAY_NAME_A_PATH.matcher(source.text()).find()) {
      return;
    }
    Path file = write("project/" + Project.FILE_NAME, source.text());
    write("project/etc/resolv.conf", "nameserver 192.0.2.1\n");
    Project project;
    try {
      project = Project.read(file);
    } catch (IllegalArgumentException refusal) {
      if (!String.valueOf(refusal.getMessage()).contains(Project.FILE_NAME)) {
        throw new AssertionError("a refusal does not name the file", refusal);
      }
      return;
    }
    project.checker().check(project.loader().add(Path.of("project")).builder().build());
  }

  private static Path write(String name, String text) {
    try {
      Files.createDirectories(Path.of(name).resolveSibling(""));
      return Files.writeString(Path.of(name), text);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
