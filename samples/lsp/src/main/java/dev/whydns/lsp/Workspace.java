package dev.whydns.lsp;

import dev.whydns.loader.Project;
import dev.whydns.source.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Decides which files are checked together: those of a folder, with unsaved text in place of the
 * disk's. Between two checks of a whole folder, an open file gets a quick one of its own. One
 * thread uses this.
 */
final class Workspace {
  /** The checks of whole folders, as things stood after so many changes. */
  record Survey(
      int changes,
      int diskChanges,
      List<Path> folders,
      Map<Path, Check> checks,
      Set<Path> projects,
      List<String> complaints) {}

  private final Set<Path> folders = new LinkedHashSet<>();
  private final Map<String, OpenFile> open = new TreeMap<>();
  private final Map<String, Optional<Document>> current = new HashMap<>();
  private final Set<String> complained = new HashSet<>();
  private final List<String> complaints = new ArrayList<>();
  private Survey last = new Survey(0, 0, List.of(), Map.of(), Set.of(), List.of());
  private int changes;
  private int diskChanges;

  void addFolder(String uri) {
    pathOf(uri).ifPresent(folders::add);
  }

  void edit(String uri, String text) {
    OpenFile file = new OpenFile(uri, pathOf(uri), text);
    boolean opening = open.put(uri, file) == null;
    if (!opening || last.checks().values().stream().noneMatch(check -> check.shows(file))) {
      noteChange();
    }
  }

  void close(String uri) {
    open.remove(uri);
    noteChangeOnDisk();
  }

  void noteChangeOnDisk() {
    diskChanges++;
    noteChange();
  }

  private void noteChange() {
    changes++;
    current.clear();
  }

  Set<String> openUris() {
    return Set.copyOf(open.keySet());
  }

  boolean isSurveyed() {
    return last.changes() == changes;
  }

  /** Tells whether a file lies in a folder of which no check has begun. */
  boolean isUnseen(String uri) {
    OpenFile file = open.get(uri);
    return file != null
        && folders.stream().anyMatch(it -> file.isIn(it) && !last.folders().contains(it));
  }

  /** Returns the work of checking each folder that has an open file. Any thread may do it. */
  Supplier<Survey> survey() {
    int seen = changes;
    int seenOnDisk = diskChanges;
    Map<Path, Check> kept = last.diskChanges() == diskChanges ? last.checks() : Map.of();
    List<OpenFile> files = List.copyOf(open.values());
    List<Path> wanted =
        folders.stream().filter(it -> files.stream().anyMatch(file -> file.isIn(it))).toList();
    return () -> {
      Survey survey =
          new Survey(
              seen, seenOnDisk, wanted, new LinkedHashMap<>(), new HashSet<>(), new ArrayList<>());
      for (Path folder : wanted) {
        Project project = projectAround(folder, survey.complaints());
        project.file().ifPresent(file -> survey.projects().add(folder));
        List<OpenFile> own = files.stream().filter(file -> file.isIn(folder)).toList();
        Supplier<Check> work =
            () ->
                Optional.ofNullable(kept.get(folder))
                    .flatMap(earlier -> earlier.retyped(own))
                    .orElseGet(() -> Check.of(folder, project, own));
        attempt(work, survey.complaints()).ifPresent(check -> survey.checks().put(folder, check));
      }
      return survey;
    };
  }

  void adopt(Survey survey) {
    if (survey.changes() >= last.changes()) {
      last = survey;
      current.clear();
      complaints.addAll(survey.complaints());
      survey.checks().values().forEach(this::noteCrashes);
    }
  }

  /** Returns the files that are not open, and that the last survey has something to say of. */
  List<Document> closedDocuments() {
    List<Document> documents = new ArrayList<>();
    for (Check check : last.checks().values()) {
      Set<Source> held = new HashSet<>();
      open.values().forEach(file -> check.sourceOf(file).ifPresent(held::add));
      check.faulty().stream().filter(it -> !held.contains(it.source())).forEach(documents::add);
    }
    return documents;
  }

  /** Returns an open file as it stands, unless it is none of ours. */
  Optional<Document> document(String uri) {
    OpenFile file = open.get(uri);
    if (file == null) {
      return Optional.empty();
    }
    return current.computeIfAbsent(
        uri, same -> attempt(() -> check(file), complaints).flatMap(found -> found));
  }

  /** Returns what has gone wrong since the last call. Each thing is said once. */
  List<String> takeComplaints() {
    List<String> taken = complaints.stream().filter(complained::add).toList();
    complaints.clear();
    return taken;
  }

  private Optional<Document> check(OpenFile file) {
    Optional<Document> surveyed = surveyed(file);
    if (surveyed.isPresent() && isSurveyed()) {
      return surveyed;
    }
    // What a project's own check leaves out is left alone here too.
    if (surveyed.isEmpty()
        && last.projects().stream().anyMatch(file::isIn)
        && file.path().filter(Files::exists).isPresent()) {
      return Optional.empty();
    }
    Optional<Document> now =
        surveyed
            .flatMap(old -> old.check().quick(file, List.copyOf(open.values())))
            .or(() -> Check.alone(file).document(file));
    now.map(Document::check).ifPresent(this::noteCrashes);
    return now;
  }

  private Optional<Document> surveyed(OpenFile file) {
    return last.checks().values().stream().flatMap(it -> it.document(file).stream()).findFirst();
  }

  private void noteCrashes(Check check) {
    check
        .report()
        .crashes()
        .forEach(crash -> complaints.add("the rule " + crash.id() + " crashed: " + crash.cause()));
  }

  private static Project projectAround(Path folder, List<String> complaints) {
    try {
      return Project.around(folder);
    } catch (IllegalArgumentException wrong) {
      complaints.add(wrong.getMessage() + "; checking without the project file");
      return Project.standard();
    }
  }

  private static <T> Optional<T> attempt(Supplier<T> work, List<String> complaints) {
    try {
      return Optional.of(work.get());
    } catch (UncheckedIOException refused) {
      complaints.add(String.valueOf(refused.getMessage()));
    } catch (RuntimeException | StackOverflowError crash) {
      complaints.add("crashed, which is a fault in whydns: " + crash);
    }
    return Optional.empty();
  }

  private static Optional<Path> pathOf(String uri) {
    try {
      Path path = uri.startsWith("file:") ? Path.of(new URI(uri)) : null;
      return path == null || !Files.exists(path)
          ? Optional.ofNullable(path)
          : Optional.of(path.toRealPath());
    } catch (URISyntaxException | IllegalArgumentException | IOException unusable) {
      return Optional.empty();
    }
  }
}
