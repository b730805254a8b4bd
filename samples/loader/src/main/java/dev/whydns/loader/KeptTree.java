package dev.whydns.loader;

import dev.whydns.parsers.assembly.FileTree;
import dev.whydns.source.FilePath;
import dev.whydns.source.Limits;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A tree as it is checked: without what is excluded, and with its templates rendered. */
final class KeptTree implements FileTree {
  private static final Pattern JINJA = Pattern.compile(".*\\.(?:j2|jinja2?)");
  private static final Pattern YAML = Pattern.compile(".*\\.(?:ya?ml|json)(?:\\.j2|\\.jinja2?)?");

  private final FileTree tree;
  private final Predicate<FilePath> excluded;
  private final YamlFiles files;
  private final Renderings renderings = new Renderings();

  KeptTree(FileTree tree, Predicate<FilePath> excluded, Limits limits) {
    this.tree = tree;
    this.excluded = excluded;
    this.files = new YamlFiles(tree, excluded, limits);
  }

  /** Renders the charts and kustomizations, whose output then stands for their files. */
  void render(Folder folder, ProgramRunner runner, Optional<String> namespace) throws IOException {
    try (Scratch scratch = new Scratch(runner)) {
      new Charts(folder, files, scratch, renderings, namespace).renderAll();
    }
    try (Scratch scratch = new Scratch(runner)) {
      new Overlays(folder, files, scratch, renderings).buildAll();
    }
  }

  @Override
  public boolean isExcluded(FilePath path) {
    return excluded.test(path) || renderings.isConsumed(path);
  }

  @Override
  public Source rendered(FilePath path, Source text) {
    if (!isJinja(path)) {
      return renderings.outputFor(path).orElse(text);
    }
    try {
      boolean yaml = YAML.matcher(path.fileName()).matches() || text.text().contains("apiVersion:");
      return JinjaTemplate.render(text, yaml, new AnsibleVariables(files, path)::valuesOf);
    } catch (JinjaTemplate.Unrenderable refused) {
      renderings.remark(
          text.span(0, 0), text.name() + " was not rendered: it " + refused.getMessage());
      return text;
    }
  }

  /** Everything in the templates of an Ansible role is Jinja, whatever it is called. */
  private boolean isJinja(FilePath path) {
    int templates = path.toString().lastIndexOf("/templates/");
    return JINJA.matcher(path.fileName()).matches()
        || (templates >= 0
            && files.is(
                FilePath.of(path.toString().substring(0, templates) + "/tasks"), Kind.FOLDER));
  }

  @Override
  public List<Problem> remarks() {
    return renderings.remarks();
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
  public Map<FilePath, Source> read(Set<FilePath> wanted) {
    Map<FilePath, Source> read = new HashMap<>();
    wanted.forEach(path -> files.known(path).ifPresent(text -> read.put(path, text)));
    Set<FilePath> unread = new HashSet<>(wanted);
    unread.removeAll(read.keySet());
    read.putAll(tree.read(unread));
    read.forEach(files::remember);
    return read;
  }

  @Override
  public Map<FilePath, Source> readOpenings(Set<FilePath> wanted, int bytes) {
    return tree.readOpenings(wanted, bytes);
  }
}
