package dev.whydns.loader;

import dev.whydns.parsers.assembly.FileTree;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.parsers.yaml.YamlParser;
import dev.whydns.source.FilePath;
import dev.whydns.source.Limits;
import dev.whydns.source.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The files of a tree that templates are rendered with. Each is read and parsed once at most. */
final class YamlFiles {
  private static final Set<String> NOT_OURS = Set.of("node_modules", "vendor");
  private static final int LARGEST = 8 << 20;

  private final FileTree tree;
  private final Predicate<FilePath> excluded;
  private final Limits limits;
  private final Map<FilePath, Optional<Source>> texts = new HashMap<>();
  private final Map<Source, List<YamlNode>> documents = new HashMap<>();
  private @Nullable List<FilePath> all;

  YamlFiles(FileTree tree, Predicate<FilePath> excluded, Limits limits) {
    this.tree = tree;
    this.excluded = excluded;
    this.limits = limits;
  }

  /** Returns the files, in order, whose paths pass a test. Links are not followed. */
  List<FilePath> matching(Predicate<String> test) {
    if (all == null) {
      all = walk();
    }
    return all.stream().filter(path -> test.test(path.toString())).toList();
  }

  /** Returns the files of a larger tree, which is never walked. */
  YamlFiles within(FileTree larger) {
    return new YamlFiles(larger, path -> false, limits);
  }

  boolean isFile(FilePath path) {
    return is(path, FileTree.Kind.FILE) && !excluded.test(path);
  }

  boolean is(FilePath path, FileTree.Kind kind) {
    return tree.entry(path).filter(entry -> entry.kind() == kind).isPresent();
  }

  /** Returns the texts of those files that can be read. */
  List<Source> read(Collection<FilePath> paths) {
    Set<FilePath> unread = new HashSet<>();
    for (FilePath path : paths) {
      if (texts.putIfAbsent(path, Optional.empty()) == null
          && tree.entry(path)
              .filter(entry -> entry.kind() == FileTree.Kind.FILE && entry.size() <= LARGEST)
              .isPresent()) {
        unread.add(path);
      }
    }
    if (!unread.isEmpty()) {
      tree.read(unread).forEach((path, text) -> texts.put(path, Optional.of(text)));
    }
    return paths.stream().flatMap(path -> known(path).stream()).toList();
  }

  /** Returns the text of a file if it was read here, so that one file is one source. */
  Optional<Source> known(FilePath path) {
    return texts.getOrDefault(path, Optional.empty());
  }

  void remember(FilePath path, Source text) {
    texts.putIfAbsent(path, Optional.of(text));
  }

  List<YamlNode> parse(Source text) {
    return documents.computeIfAbsent(text, key -> YamlParser.parse(text, limits).value());
  }

  /** Returns the first document of a file. */
  Optional<YamlNode> document(FilePath path) {
    return read(List.of(path)).stream().flatMap(text -> parse(text).stream()).findFirst();
  }

  private List<FilePath> walk() {
    List<FilePath> found = new ArrayList<>();
    Deque<FilePath> folders = new ArrayDeque<>(List.of(FilePath.of("/")));
    while (!folders.isEmpty()) {
      FilePath folder = folders.removeFirst();
      for (String name : tree.list(folder)) {
        FilePath path = folder.resolve(name);
        if (!name.startsWith(".") && !NOT_OURS.contains(name) && !excluded.test(path)) {
          FileTree.Kind kind =
              tree.entry(path).map(FileTree.Entry::kind).orElse(FileTree.Kind.SPECIAL);
          if (kind == FileTree.Kind.FOLDER) {
            folders.add(path);
          } else if (kind == FileTree.Kind.FILE) {
            found.add(path);
          }
        }
      }
    }
    found.sort(null);
    return found;
  }
}
