package dev.whydns.lsp;

import com.google.common.base.Suppliers;
import dev.whydns.Checker;
import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.Report;
import dev.whydns.loader.Loader;
import dev.whydns.loader.Project;
import dev.whydns.machine.Rereading;
import dev.whydns.simulation.simulator.Simulator;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import dev.whydns.view.View;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One check of files that belong together. */
final class Check {
  /** Stands in for each manifest that is left out. */
  private static final Source NOTHING = Source.of("left-out.yaml", "---\n");

  private final Checker checker;
  private final Report report;
  private final Map<Source, String> uris;
  private final Map<String, Source> sources = new HashMap<>();
  private final Supplier<List<View>> views;
  private final Supplier<Neighbours> neighbours;
  private final List<OpenFile> given;

  /** The check that read the disk, from which later ones take the files that are not edited. */
  private final Check read;

  private Check(
      Checker checker,
      Snapshot snapshot,
      Map<Source, String> known,
      List<OpenFile> given,
      @Nullable Check read) {
    this.given = given;
    this.read = read == null ? this : read;
    this.checker = checker;
    this.report = checker.check(snapshot);
    this.uris = known;
    // An editor offers every YAML file, and one that is none of ours is no fault.
    for (Source source : snapshot.sourcesRead()) {
      Optional.ofNullable(known.get(source)).ifPresent(uri -> sources.put(uri, source));
    }
    this.views =
        Suppliers.memoize(
            () -> snapshot.parts().stream().map(part -> new View(new Simulator(part))).toList());
    this.neighbours = Suppliers.memoize(() -> new Neighbours(report, views.get()));
  }

  static Check alone(OpenFile file) {
    Source source = Source.of(file.path().map(Path::toString).orElse(file.uri()), file.text());
    return new Check(
        WhyDns.checker(), WhyDns.read(source), Map.of(source, file.uri()), List.of(file), null);
  }

  /** Reads a folder from the disk, with the editor's texts in place of its files. */
  static Check of(Path folder, Project project, List<OpenFile> open) {
    Loader loader = project.loader();
    Map<Path, String> spelt = new HashMap<>();
    for (OpenFile file : open) {
      file.path()
          .ifPresent(
              path -> {
                loader.unsaved(path, file.text());
                spelt.put(path, file.uri());
              });
    }
    Snapshot snapshot = loader.add(folder).builder().build();
    Map<Source, String> uris = new HashMap<>();
    for (Source source : snapshot.sourcesRead()) {
      loader
          .fileOf(source)
          .ifPresent(path -> uris.put(source, spelt.getOrDefault(path, path.toUri().toString())));
    }
    Check check = new Check(project.checker(), snapshot, uris, open, null);
    // The first key that is typed is not to wait for the index.
    Neighbours unused = check.neighbours.get();
    return check;
  }

  /** Checks one file again with its neighbours, as the editor has them. */
  Optional<Document> quick(OpenFile edited, List<OpenFile> open) {
    return read.sourceOf(edited)
        .flatMap(old -> read.with(open, read.neighbours.get().farFrom(old, edited.text())))
        .filter(check -> check.shows(edited))
        .flatMap(check -> check.document(edited));
  }

  /**
   * Checks all files again without the disk, unless an edit may change what is read: one of a
   * template, or of a file that was not ours.
   */
  Optional<Check> retyped(List<OpenFile> open) {
    List<OpenFile> edited = open.stream().filter(file -> !read.given.contains(file)).toList();
    return edited.stream().allMatch(file -> read.sourceOf(file).isPresent())
        ? read.with(open, Set.of()).filter(check -> edited.stream().allMatch(check::shows))
        : Optional.empty();
  }

  private Optional<Check> with(List<OpenFile> open, Set<Source> without) {
    Map<Source, Source> typed = new HashMap<>();
    Map<Source, String> known = new HashMap<>(uris);
    for (OpenFile file : open) {
      Source old = sourceOf(file).orElse(null);
      if (old != null && !shows(file)) {
        Source now = Source.of(old.name(), file.text());
        typed.put(old, now);
        known.put(now, file.uri());
      }
    }
    UnaryOperator<Source> swap =
        old -> typed.getOrDefault(old, without.contains(old) ? NOTHING : old);
    return report.snapshot().shared(Rereading.class).stream()
        .findFirst()
        .map(inputs -> new Check(checker, inputs.with(swap), known, open, this));
  }

  /** Tells whether this check was of the text that a file has now. */
  boolean shows(OpenFile file) {
    return sourceOf(file).filter(source -> source.text().equals(file.text())).isPresent();
  }

  Optional<Document> document(OpenFile file) {
    return sourceOf(file).map(source -> new Document(file.uri(), source, this));
  }

  /** Returns the documents that a finding or a problem is about. */
  List<Document> faulty() {
    Set<Source> cited = new LinkedHashSet<>();
    report.problems().forEach(problem -> cited.add(problem.span().original().source()));
    for (Finding finding : report.findings()) {
      finding.diagnosis().evidence().forEach(line -> cited.add(line.span().original().source()));
    }
    return cited.stream()
        .flatMap(source -> uriOf(source).map(uri -> new Document(uri, source, this)).stream())
        .toList();
  }

  /** An editor may spell a file's address otherwise than Java does. */
  Optional<Source> sourceOf(OpenFile file) {
    return Optional.ofNullable(sources.get(file.uri()))
        .or(() -> file.path().map(path -> sources.get(path.toUri().toString())));
  }

  Optional<String> uriOf(Source source) {
    return Optional.ofNullable(uris.get(source));
  }

  Report report() {
    return report;
  }

  /** Returns what is in effect in each role and environment. */
  List<View> views() {
    return views.get();
  }
}
