package dev.whydns.loader;

import dev.whydns.parsers.assembly.FileTree;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** A tree as it is checked: without what is excluded. */
final class KeptTree implements FileTree {
  private final FileTree tree;
  private final Predicate<FilePath> excluded;

  KeptTree(FileTree tree, Predicate<FilePath> excluded) {
    this.tree = tree;
    this.excluded = excluded;
  }

  @Override
  public boolean isExcluded(FilePath path) {
    return excluded.test(path);
  }

  @Override
  public String nameOf(FilePath path) {
    return tree.nameOf(path);
  }

  @Override
  public Optional<Entry> entry(FilePath path) {
    return tree.entry(path);
  }

  @Override
  public List<String> list(FilePath folder) {
    return tree.list(folder);
  }

  @Override
  public Map<FilePath, Source> read(Set<FilePath> files) {
    return tree.read(files);
  }
}
