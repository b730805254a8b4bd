package dev.whydns.parsers.assembly;

import dev.whydns.source.FilePath;
import dev.whydns.source.Limit;
import dev.whydns.source.Limits;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Gathers requests for the files of a tree into batches, and says why one cannot be met. */
final class Reads {
  private static final int OPENING_BYTES = 8 << 10;

  final Limits limits;
  private final FileTree tree;
  private final Map<FilePath, Source> texts = new HashMap<>();
  private final Map<String, Problem> problems = new TreeMap<>();
  private Map<FilePath, List<Consumer<Source>>> waiting = new TreeMap<>();
  private final Map<FilePath, Consumer<Source>> glances = new TreeMap<>();

  Reads(FileTree tree, Limits limits) {
    this.limits = limits;
    this.tree = tree;
  }

  /** Asks for the file that a path leads to. Nothing is said if there is none. */
  void request(Root root, FilePath path, Consumer<Source> reader) {
    if (tree.isExcluded(root.inTree(path))) {
      return;
    }
    Root.Destination found = root.follow(path.toString());
    found
        .entry()
        .ifPresent(
            entry -> {
              String name = root.nameOf(path);
              switch (entry.kind()) {
                case LINK -> skip(name, "is a link in a cycle");
                case SPECIAL -> skip(name, "is a device, a pipe or a socket");
                case FORBIDDEN -> skip(name, "may not be read by this user");
                case FOLDER -> skip(name, "is a folder");
                case FILE -> {
                  if (entry.size() > limits.get(Limit.SOURCE_SIZE)) {
                    skip(name, "is longer than " + limits.describe(Limit.SOURCE_SIZE) + " bytes");
                  } else {
                    waiting
                        .computeIfAbsent(root.inTree(found.path()), key -> new ArrayList<>())
                        .add(reader);
                  }
                }
              }
            });
  }

  /**
   * Asks for a file only if its opening passes a test. Nothing is said if it cannot be opened.
   *
   * @param file where the path leads in the tree
   */
  void requestIf(
      Root root, FilePath path, FilePath file, Predicate<Source> test, Consumer<Source> reader) {
    glances.put(
        file,
        opening -> {
          String text = opening.text();
          int end = text.lastIndexOf('\n') + 1;
          if (test.test(Source.of(opening.name(), end > 0 ? text.substring(0, end) : text))) {
            request(root, path, reader);
          }
        });
  }

  /**
   * Reads until no reader asks for more.
   *
   * @param isWanted whether a file is known to matter, so that being unable to read it is a fault
   */
  void finish(Predicate<FilePath> isWanted) {
    Map<FilePath, Source> openings = tree.readOpenings(glances.keySet(), OPENING_BYTES);
    glances.forEach((path, judge) -> Optional.ofNullable(openings.get(path)).ifPresent(judge));
    while (!waiting.isEmpty()) {
      Map<FilePath, List<Consumer<Source>>> batch = waiting;
      waiting = new TreeMap<>();
      Set<FilePath> unread = new TreeSet<>(batch.keySet());
      unread.removeAll(texts.keySet());
      if (!unread.isEmpty()) {
        texts.putAll(tree.read(unread));
      }
      batch.forEach(
          (path, readers) -> {
            Source text = texts.get(path);
            if (text == null) {
              note(
                  isWanted.test(path) ? Severity.WARNING : Severity.INFO,
                  tree.nameOf(path),
                  "cannot be read by this user, so it was not checked");
            } else {
              readers.forEach(reader -> reader.accept(text));
            }
          });
    }
  }

  void skip(String name, String reason) {
    note(Severity.WARNING, name, reason + ", so it was not checked");
  }

  void remark(String name, String remark) {
    note(Severity.INFO, name, remark);
  }

  private void note(Severity severity, String name, String predicate) {
    problems.putIfAbsent(
        name, new Problem(severity, Source.of(name, "").whole(), name + " " + predicate));
  }

  void add(Problem remark) {
    problems.putIfAbsent(remark.span().toString(), remark);
  }

  Collection<Problem> problems() {
    return problems.values();
  }
}
