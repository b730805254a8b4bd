package dev.whydns.cli;

import dev.whydns.loader.Loader;
import dev.whydns.loader.Project;
import dev.whydns.parsers.assembly.SnapshotBuilder;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Limit;
import dev.whydns.source.Limits;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.text.Prose;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to read the input, and what else is known. */
final class InputOptions {
  private static final String STANDARD_INPUT = "standard input";

  @Option(
      names = "--as",
      paramLabel = "KIND",
      completionCandidates = Kinds.class,
      description = "Read every PATH as this kind: ${COMPLETION-CANDIDATES}.")
  private @Nullable String kind;

  @Option(
      names = "--zone",
      paramLabel = "ADDRESS=FILE",
      description = "The server at ADDRESS holds the records of this zone file.")
  private List<String> zones = new ArrayList<>();

  @Option(
      names = "--down",
      paramLabel = "ADDRESS",
      description = "The server at ADDRESS does not answer.")
  private List<String> down = new ArrayList<>();

  @Option(
      names = "--coredns-version",
      paramLabel = "VERSION",
      description = "Take CoreDNS to be this release, whatever the input shows.")
  private @Nullable String coreDnsVersion;

  @Option(
      names = "--namespace",
      paramLabel = "NAME",
      description = "The namespace of manifests that name none.")
  private @Nullable String namespace;

  @Option(
      names = "--complete",
      description = "The given manifests are all that there is, policies included.")
  private boolean complete;

  @Option(
      names = "--limit",
      paramLabel = "NAME=N",
      description =
          "Change a limit: source-size, line-length, nesting, imports, yaml-aliases,"
              + " archive-entries or trace-branches.")
  private Map<Limit, Integer> changedLimits = new EnumMap<>(Limit.class);

  @Option(
      names = "--exclude",
      paramLabel = "PATTERN",
      description = "Leave out the files and folders that match, as in a .gitignore.")
  private List<String> excluded = new ArrayList<>();

  @Option(
      names = "--fail-on-unread",
      description = "Make it an error when DNS configuration is found and not understood.")
  private boolean failOnUnread;

  @Option(
      names = "--render",
      description =
          "Check what helm and kustomize make of the charts and kustomizations in folders.")
  private boolean render;

  @Option(
      names = "--project",
      paramLabel = "FILE",
      description =
          "Take options from this file, and not from the nearest " + Project.FILE_NAME + ".")
  private @Nullable Path projectFile;

  private @Nullable Project project;

  static final class Kinds implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return SnapshotBuilder.kinds().iterator();
    }
  }

  /** The input of one run, and the loader that knows which file each source came from. */
  record Loaded(Loader loader, Snapshot snapshot) {}

  /** Returns the options that a project keeps. The first path that is ever given finds them. */
  Project project(List<String> paths) {
    if (project == null) {
      Path stated = projectFile;
      project =
          Refusal.unlessRejected(
              () -> stated != null ? Project.read(stated) : Project.around(pathOf(paths.get(0))));
    }
    return project;
  }

  /** Reads the paths into a snapshot, and refuses if nothing in them can be read. */
  Snapshot read(List<String> paths, Terminal terminal) {
    return load(paths, terminal).snapshot();
  }

  Loaded load(List<String> paths, Terminal terminal) {
    return load(paths, terminal, false);
  }

  /** Reads the paths. Folders that hold nothing to check are refused, unless that is allowed. */
  Loaded load(List<String> paths, Terminal terminal, boolean mayBeEmpty) {
    return load(paths, terminal, mayBeEmpty, loader -> {});
  }

  /** Reads a revision beside the paths. It may be from before there was anything to check. */
  Snapshot read(GitRevision revision, List<String> paths, Terminal terminal) {
    Consumer<Loader> copy =
        loader -> {
          if (kind == null) {
            loader.addCopy(revision.copy(), revision.place());
          } else {
            Source old = loader.read(revision.copy());
            loader
                .builder()
                .add(Source.of(revision.place().toString(), old.text(), old.charset()), kind);
          }
        };
    return load(paths, terminal, true, copy).snapshot();
  }

  private Loaded load(
      List<String> paths, Terminal terminal, boolean mayBeEmpty, Consumer<Loader> more) {
    Project kept = project(paths);
    try (ProgressLine progress = ProgressLine.on(terminal)) {
      Loader loader =
          Refusal.unlessRejected(
              () -> gather(paths, kept.loader(progress, limits(kept)), terminal));
      more.accept(loader);
      if (mayBeEmpty) {
        loader.builder().allowEmpty();
      }
      progress.stage("parsing");
      Snapshot snapshot = loader.builder().build();
      if (snapshot.sourcesRead().isEmpty() && !mayBeEmpty) {
        throw snapshot.problems().isEmpty()
            ? new Refusal("nothing that whydns knows is in " + Prose.list(paths))
            : new Refusal(snapshot.problems().stream().map(Problem::message).toList());
      }
      return new Loaded(loader, snapshot);
    } catch (UncheckedIOException unreadable) {
      throw new Refusal(String.valueOf(unreadable.getMessage()));
    }
  }

  private Limits limits(Project kept) {
    Limits limits = kept.limits();
    for (Map.Entry<Limit, Integer> change : changedLimits.entrySet()) {
      limits = limits.with(change.getKey(), change.getValue());
    }
    return limits;
  }

  private Loader gather(List<String> paths, Loader loader, Terminal terminal) {
    SnapshotBuilder builder = loader.builder();
    excluded.forEach(loader::exclude);
    if (render || project(paths).renders()) {
      loader.renderWith(new OfflinePrograms(terminal.searchPath()));
    }
    if (namespace != null) {
      loader.namespace(namespace);
    }
    for (String path : new LinkedHashSet<>(paths)) {
      try {
        add(path, loader, terminal);
      } catch (UncheckedIOException unreadable) {
        if (unreadable.getCause() instanceof NoSuchFileException) {
          throw unreadable;
        }
        builder.unreadable(
            path.equals("-") ? STANDARD_INPUT : path, String.valueOf(unreadable.getMessage()));
      }
    }
    for (String zone : zones) {
      String[] parts = zone.split("=", 2);
      if (parts.length < 2) {
        throw new Refusal("--zone takes ADDRESS=FILE, not " + Prose.quote(zone));
      }
      builder.zone(parts[0], source(parts[1], loader, terminal));
    }
    down.forEach(builder::down);

    if (complete) {
      builder.complete();
    }
    if (failOnUnread) {
      builder.failOnUnread();
    }
    if (coreDnsVersion != null) {
      builder.version("coredns", coreDnsVersion);
    }
    return loader;
  }

  private void add(String path, Loader loader, Terminal terminal) {
    if (kind != null) {
      loader.builder().add(source(path, loader, terminal), kind);
    } else if (path.equals("-")) {
      loader.add(STANDARD_INPUT, terminal.in());
    } else {
      loader.add(pathOf(path));
    }
  }

  private static Source source(String path, Loader loader, Terminal terminal) {
    return path.equals("-")
        ? loader.read(STANDARD_INPUT, terminal.in())
        : loader.read(pathOf(path));
  }

  /** An unset shell variable gives an empty path, which Java takes for the working folder. */
  private static Path pathOf(String path) {
    if (path.isEmpty()) {
      throw new Refusal("a PATH is empty");
    }
    return Path.of(path);
  }
}
