package dev.whydns.loader;

import static java.util.stream.Collectors.joining;

import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.source.FilePath;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/**
 * Copies of the files that a program renders. It sees no link and no other file, and its settings
 * can be changed without touching the repository.
 */
final class Scratch implements Closeable {

  private final ProgramRunner runner;
  private final Path top;

  Scratch(ProgramRunner runner) throws IOException {
    this.runner = runner;
    this.top = Files.createTempDirectory("whydns-render");
  }

  /** Returns what a command calls the copy of a path. */
  static String argument(FilePath path) {
    return "./tree" + path;
  }

  void copy(Folder folder, FilePath file) throws IOException {
    Files.copy(
        folder.onDisk(file),
        prepared(file),
        StandardCopyOption.REPLACE_EXISTING,
        LinkOption.NOFOLLOW_LINKS);
  }

  /** Writes a mapping whose values are JSON. */
  void write(FilePath file, Map<String, String> settings) throws IOException {
    Files.writeString(
        prepared(file),
        settings.entrySet().stream()
            .map(setting -> quote(setting.getKey()) + ": " + setting.getValue() + "\n")
            .collect(joining()));
  }

  String run(List<String> command) throws IOException {
    return runner.run(command, top);
  }

  private Path prepared(FilePath file) throws IOException {
    try {
      Path copy = top.resolve(argument(file));
      Files.createDirectories(copy.getParent());
      return copy;
    } catch (InvalidPathException unspeakable) {
      throw new IOException("this locale cannot spell " + file.fileName(), unspeakable);
    }
  }

  static String json(YamlNode node) {
    if (node.isSequence()) {
      return json(node.items());
    }
    if (node.isMapping()) {
      return node.entries().stream()
          .map(entry -> quote(entry.key().text()) + ": " + json(entry.value()))
          .collect(joining(", ", "{", "}"));
    }
    boolean literal = node.span().text().matches("true|false|0|[1-9]\\d*");
    return !node.isPresent() ? "null" : literal ? node.text() : quote(node.text());
  }

  static String json(List<YamlNode> items) {
    return items.stream().map(Scratch::json).collect(joining(", ", "[", "]"));
  }

  static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      quoted.append(
          c < ' ' || c == '"' || c == '\\' ? "\\u%04x".formatted((int) c) : String.valueOf(c));
    }
    return quoted.append('"').toString();
  }

  @Override
  public void close() throws IOException {
    PathUtils.deleteDirectory(top);
  }
}
