package dev.whydns.parsers.assembly;

import dev.whydns.kubernetes.Pod;
import dev.whydns.parsers.kubectl.ClusterDumpInputs;
import dev.whydns.source.FilePath;
import dev.whydns.source.Limits;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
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
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Walks a tree, and picks out its machines, its cluster dumps and its loose files. */
final class Survey {
  private static final Set<String> NOT_OURS = Set.of("node_modules", "vendor", "__pycache__");
  private static final Set<String> DUMPED =
      Set.of("nodes", "services", "daemonsets", "deployments", "pods");
  private static final Pattern ARCHIVE = Pattern.compile("\\.(?:tar|tar\\.[gx]z|t[gx]z)$");

  private final Root top;
  private final Reads reads;
  private final Candidates candidates = new Candidates();
  private final Grouping grouping = new Grouping();
  private final Set<FilePath> onTrial = new HashSet<>();
  private final List<Span> unread = new ArrayList<>();
  private final Deque<FilePath> folders = new ArrayDeque<>();
  private final Map<FilePath, RootReader> excerpts = new HashMap<>();

  /**
   * @param parts by their names in the tree; what belongs to no role or environment has none
   */
  record Result(Map<String, Part> parts, Collection<Problem> problems) {}

  private Survey(FileTree tree, Limits limits) {
    this.top = new Root(tree, unwrapped(tree));
    this.reads = new Reads(tree, limits);
  }

  static Result of(FileTree tree, Limits limits) {
    Survey survey = new Survey(tree, limits);
    survey.folders.add(Root.TOP);
    while (!survey.folders.isEmpty()) {
      survey.visit(survey.folders.removeFirst());
    }
    survey.reads.finish(path -> !survey.onTrial.contains(path));
    Map<String, Part> parts = survey.grouping.parts();
    survey.listUnread(parts.values());
    if (parts.isEmpty() && survey.reads.problems().isEmpty()) {
      String name = tree.nameOf(Root.TOP);
      return new Result(
          parts,
          List.of(
              Problem.error(
                  Source.of(name, "").whole(), name + " holds no file that whydns knows")));
    }
    return new Result(parts, survey.reads.problems());
  }

  /** An archive usually holds one folder, whose name says nothing. */
  private static FilePath unwrapped(FileTree tree) {
    List<String> names = tree.list(Root.TOP);
    FilePath only = names.size() == 1 ? Root.TOP.resolve(names.get(0)) : Root.TOP;
    boolean wraps =
        tree.entry(only).filter(entry -> entry.kind() == FileTree.Kind.FOLDER).isPresent()
            && !Grouping.hasMeaning(only.fileName());
    return wraps ? only : Root.TOP;
  }

  private void visit(FilePath folder) {
    Root root = new Root(top.tree(), top.inTree(folder));
    Optional<RootKind> kind = RootKind.of(root);
    if (kind.isPresent()) {
      RootReader machine = new RootReader(root, kind.get(), reads);
      grouping.add(folder, machine);
      // Beside a few chosen files there may be manifests; a whole /etc is not searched for them.
      if (kind.get() != RootKind.EXCERPT || root.has("/etc/passwd")) {
        return;
      }
      excerpts.put(folder, machine);
    }
    if (isClusterDump(root)) {
      readClusterDump(root, folder);
      return;
    }
    for (String name : root.list(Root.TOP)) {
      boolean ofCompose =
          name.equals(".env") && !root.expand(FilePath.of("/*compose*.y*ml")).isEmpty();
      if (ofCompose || (!name.startsWith(".") && !NOT_OURS.contains(name))) {
        FilePath path = folder.resolve(name);
        top.tree().entry(top.inTree(path)).ifPresent(entry -> consider(path, entry.kind()));
      }
    }
  }

  private void consider(FilePath path, FileTree.Kind kind) {
    if (kind == FileTree.Kind.FOLDER) {
      folders.add(path);
    } else if (kind == FileTree.Kind.FORBIDDEN) {
      reads.skip(top.nameOf(path), "may not be read by this user");
    } else if (path.fileName().startsWith("sosreport") && ARCHIVE.matcher(path.fileName()).find()) {
      reads.skip(top.nameOf(path), "is an archive that was not named as an input");
    } else if (candidates.mayMatter(path)) {
      Optional<RootReader> owner = excerptAround(path);
      if (owner.filter(machine -> machine.asksFor(top.inTree(path))).isPresent()) {
        return;
      }
      Root.Destination found = top.follow(path.toString());
      if (!found.is(FileTree.Kind.FILE) && !candidates.hasFormatsName(path)) {
        return;
      }
      if (!candidates.hasFormatsName(path)) {
        onTrial.add(top.inTree(found.path()));
      }
      Consumer<Source> reader = text -> take(path, text, owner);
      if (found.entry().isEmpty()) {
        reads.skip(top.nameOf(path), "is a link that leads to no file in " + top.nameOf(Root.TOP));
      } else if (candidates.isJudgedByOpening(path, found.entry().get().size())) {
        reads.requestIf(
            top, path, top.inTree(found.path()), opening -> matters(path, opening), reader);
      } else if (!found.is(FileTree.Kind.FOLDER)) {
        reads.request(top, path, reader);
      }
    }
  }

  private boolean matters(FilePath path, Source opening) {
    return candidates.kindOf(path, opening).isPresent()
        || candidates.settingIn(path, opening).isPresent();
  }

  private void take(FilePath path, Source written, Optional<RootReader> owner) {
    // By now the machine may have found this file named in another.
    if (owner.filter(machine -> machine.asksFor(top.inTree(path))).isPresent()) {
      return;
    }
    Source text =
        candidates.isWorthRendering(path, written)
            ? top.tree().rendered(top.inTree(path), written)
            : written;
    Optional<String> kind = candidates.kindOf(path, text);
    if (kind.isEmpty()) {
      candidates.settingIn(path, written).ifPresent(unread::add);
    } else if (owner.isEmpty()
        || candidates.hasUsualName(path)
        || kind.get().equals(Grouping.MANIFEST)) {
      // What else lies in a machine's folders is the target of one of its links, or is not in use.
      grouping.add(path, text, kind.get());
    }
  }

  /** A file of variables is understood once a template has been rendered with it. */
  private void listUnread(Collection<Part> parts) {
    Set<Source> used = new HashSet<>();
    parts.forEach(part -> part.inputs().forEach(input -> used.addAll(input.source().madeOf())));
    for (Span setting : unread) {
      if (!used.contains(setting.source())) {
        reads.add(
            Problem.info(
                setting,
                "this looks like a DNS setting, in a file that whydns does not understand"));
      }
    }
    top.tree().remarks().forEach(reads::add);
  }

  private Optional<RootReader> excerptAround(FilePath path) {
    FilePath folder = path;
    while (!folder.equals(Root.TOP) && !excerpts.containsKey(folder)) {
      folder = folder.folder();
    }
    return Optional.ofNullable(excerpts.get(folder));
  }

  private static boolean isClusterDump(Root root) {
    return Stream.of(".json", ".yaml")
        .anyMatch(
            ending ->
                root.has("/nodes" + ending)
                    && !root.expand(FilePath.of("/*/replication-controllers" + ending)).isEmpty());
  }

  private void readClusterDump(Root root, FilePath folder) {
    Stream<FilePath> lists =
        Stream.of("/*.json", "/*.yaml", "/*/*.json", "/*/*.yaml")
            .flatMap(pattern -> root.expand(FilePath.of(pattern)).stream())
            .filter(path -> DUMPED.contains(path.fileName().split("\\.", 2)[0]));
    Stream<FilePath> logs =
        root.expand(FilePath.of("/*/*/logs.txt")).stream()
            .filter(path -> Pod.hasDnsServerName(path.folder().fileName()));
    Stream.concat(lists, logs)
        .forEach(
            path ->
                reads.request(
                    root,
                    path,
                    text -> grouping.add(folder.resolve("nodes"), text, ClusterDumpInputs.KIND)));
  }
}
