package dev.whydns.parsers.assembly;

import dev.whydns.source.FilePath;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A folder or an archive, from which {@link SnapshotBuilder#add(FileTree)} picks what matters.
 * Paths start at its top. An implementation follows no link: the builder does, and stays inside the
 * tree.
 */
public interface FileTree {
  /** What can be at a path. */
  enum Kind {
    FILE,
    FOLDER,
    LINK,
    /** A device, a pipe or a socket. */
    SPECIAL,
    /** Something that may not be looked into, so that nothing below it is known to be absent. */
    FORBIDDEN
  }

  /**
   * What is at a path.
   *
   * @param target a link's target as it is written, and otherwise empty
   */
  record Entry(Kind kind, long size, boolean worldReadable, String target) {
    public static Entry of(Kind kind) {
      return new Entry(kind, 0, true, "");
    }

    public static Entry file(long size, boolean worldReadable) {
      return new Entry(Kind.FILE, size, worldReadable, "");
    }

    public static Entry link(String target) {
      return new Entry(Kind.LINK, 0, true, target);
    }
  }

  /** Returns what a report calls a path. */
  String nameOf(FilePath path);

  Optional<Entry> entry(FilePath path);

  /** Tells whether a file or folder is to be left out. That does not make it absent. */
  default boolean isExcluded(FilePath path) {
    return false;
  }

  /** Returns the names in a folder, in any order. */
  List<String> list(FilePath folder);

  /**
   * Returns the texts of files, less those that cannot be read. Files are asked for in few batches,
   * because each may cost a pass over an archive.
   */
  Map<FilePath, Source> read(Set<FilePath> files);

  /**
   * Returns at least the first bytes of files, by which large ones that nobody named are judged.
   */
  default Map<FilePath, Source> readOpenings(Set<FilePath> files, int bytes) {
    return read(files);
  }

  /**
   * Returns what a template, a chart or a kustomization gives, made with {@link
   * Source#rendering()}, or else the text itself.
   */
  default Source rendered(FilePath path, Source text) {
    return text;
  }

  /** Returns what could not be rendered, once everything has been read. */
  default List<Problem> remarks() {
    return List.of();
  }
}
