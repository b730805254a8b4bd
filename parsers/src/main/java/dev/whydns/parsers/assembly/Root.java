package dev.whydns.parsers.assembly;

import dev.whydns.parsers.shell.Glob;
import dev.whydns.source.FilePath;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** A folder of a tree, seen as a process that is confined to it would see it. */
record Root(FileTree tree, FilePath base) {
  static final FilePath TOP = FilePath.of("/");

  /** As in the kernel. */
  private static final int MOST_LINKS = 40;

  /** Where a path leads. After too many links the entry is still a link. */
  record Destination(FilePath path, Optional<FileTree.Entry> entry) {
    boolean is(FileTree.Kind kind) {
      return entry.filter(found -> found.kind() == kind).isPresent();
    }
  }

  FilePath inTree(FilePath path) {
    return base.resolve("." + path);
  }

  String nameOf(FilePath path) {
    return tree.nameOf(inTree(path));
  }

  Destination follow(String path) {
    Deque<String> ahead = new ArrayDeque<>(List.of(path.split("/", -1)));
    FilePath reached = TOP;
    Optional<FileTree.Entry> entry = tree.entry(base);
    int links = 0;
    while (!ahead.isEmpty()) {
      FilePath next = reached.resolve(ahead.removeFirst());
      entry = tree.entry(inTree(next));
      FileTree.Kind kind = entry.map(FileTree.Entry::kind).orElse(null);
      if (kind == FileTree.Kind.FOLDER) {
        reached = next;
      } else if (kind == FileTree.Kind.LINK && ++links <= MOST_LINKS) {
        String target = entry.orElseThrow().target();
        List<String> parts = List.of(target.split("/", -1));
        for (int i = parts.size() - 1; i >= 0; i--) {
          ahead.addFirst(parts.get(i));
        }
        reached = target.startsWith("/") ? TOP : reached;
      } else {
        boolean belowFile = kind == FileTree.Kind.FILE && !ahead.isEmpty();
        return new Destination(
            next.resolve("./" + String.join("/", ahead)), belowFile ? Optional.empty() : entry);
      }
    }
    return new Destination(reached, entry);
  }

  boolean has(String path) {
    return follow(path).entry().isPresent();
  }

  /** Returns the sorted names in a folder, or none if it is not one. */
  List<String> list(FilePath folder) {
    Destination found = follow(folder.toString());
    return found.is(FileTree.Kind.FOLDER)
        ? tree.list(inTree(found.path())).stream()
            .filter(name -> !tree.isExcluded(inTree(folder.resolve(name))))
            .sorted()
            .toList()
        : List.of();
  }

  /** Expands a pattern as a shell would. A path with no wildcard stands for itself. */
  List<FilePath> expand(FilePath pattern) {
    if (!new Glob(pattern.toString()).hasWildcard()) {
      return List.of(pattern);
    }
    Glob last = new Glob(pattern.fileName());
    return expand(pattern.folder()).stream()
        .flatMap(
            folder ->
                list(folder).stream()
                    .filter(name -> !name.startsWith(".") && last.matches(name))
                    .map(folder::resolve))
        .toList();
  }
}
