package dev.whydns.loader;

import dev.whydns.parsers.assembly.FileTree;
import dev.whydns.parsers.assembly.SnapshotBuilder;
import dev.whydns.source.Limits;
import dev.whydns.source.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.apache.commons.io.function.IOSupplier;

/**
 * Reads files, folders and archives into a {@link SnapshotBuilder}, and remembers where on disk
 * each source came from. A failure is an {@link UncheckedIOException} whose message is one
 * sentence.
 *
 * <pre>{@code
 * Snapshot snapshot = new Loader().add(Path.of("/")).builder().build();
 * }</pre>
 */
public final class Loader {
  private final SnapshotBuilder builder;
  private final Limits limits;
  private final Texts texts;
  private final Map<Source, Path> files = new HashMap<>();
  private final Map<Path, String> unsaved = new HashMap<>();
  private final Consumer<String> progress;
  private final List<Exclusion> inEveryTree = new ArrayList<>();
  private final Map<Exclusion, Path> inOneFolder = new HashMap<>();

  private Optional<ProgramRunner> runner = Optional.empty();
  private Optional<String> namespace = Optional.empty();

  public Loader() {
    this(name -> {});
  }

  /** Starts a loader that reports the name of each file and folder as it gets to it. */
  public Loader(Consumer<String> progress) {
    this(progress, Limits.standard());
  }

  /** Starts a loader that reports its progress, and has limits of the caller's. */
  public Loader(Consumer<String> progress, Limits limits) {
    this.progress = progress;
    this.limits = limits;
    this.builder = new SnapshotBuilder(limits);
    this.texts = new Texts("the input", limits);
  }

  /** Returns the builder that is being filled. It holds texts, and needs the disk no more. */
  public SnapshotBuilder builder() {
    return builder;
  }

  /**
   * Takes this text for a file of a folder that is added later, as an editor holds it. The path has
   * no links.
   */
  public Loader unsaved(Path file, String text) {
    unsaved.put(file, text);
    return this;
  }

  /**
   * Leaves out what a pattern matches in each folder or archive that is added later. It is written
   * as in a .gitignore at their top, or from the working folder. A file that is added by its own
   * name is always read.
   *
   * @throws IllegalArgumentException if the pattern is malformed
   */
  public Loader exclude(String pattern) {
    inEveryTree.add(new Exclusion(pattern));
    return exclude(Path.of(""), pattern);
  }

  /** Leaves out what a pattern would match in a .gitignore in this folder. */
  Loader exclude(Path folder, String pattern) {
    inOneFolder.put(new Exclusion(pattern), attempt(folder.toString(), folder::toRealPath));
    return this;
  }

  /**
   * Has helm and kustomize render the charts and kustomizations of each folder that is added later.
   * What they print is checked in place of the files that it was made of.
   */
  public Loader renderWith(ProgramRunner programs) {
    runner = Optional.of(programs);
    return this;
  }

  /** Does what {@link SnapshotBuilder#namespace} does, and renders charts for that namespace. */
  public Loader namespace(String name) {
    builder.namespace(name);
    namespace = Optional.of(name);
    return this;
  }

  /** Adds a file, a folder or an archive. */
  public Loader add(Path path) {
    String name = path.toString();
    if (Files.isDirectory(path)) {
      attempt(name, () -> addFolder(Folder.of(path, path, limits, progress, unsaved, files::put)));
    } else if (Files.isRegularFile(path)) {
      attempt(name, () -> addFile(path));
    } else {
      // A pipe, as from <(command), can be read only once.
      attempt(name, () -> addBytes(name, texts.bytesOf(name, Files.newInputStream(path))));
    }
    return this;
  }

  /**
   * Adds a copy of a file or folder, such as an earlier revision, as if it were at its own place.
   * That place gives its files their names, and decides what is excluded.
   */
  public Loader addCopy(Path copy, Path place) {
    String name = place.toString();
    attempt(
        name,
        () ->
            Files.isDirectory(copy)
                ? addFolder(Folder.of(copy, place, limits, progress, Map.of(), (text, file) -> {}))
                : addBytes(name, texts.bytesOf(name, Files.newInputStream(copy))));
    return this;
  }

  /** Adds a file or an archive that a stream holds, and closes the stream. */
  public Loader add(String name, InputStream in) {
    attempt(name, () -> addBytes(name, texts.bytesOf(name, in)));
    return this;
  }

  /** Reads a file without adding it, for a caller that states what it is. */
  public Source read(Path file) {
    String name = file.toString();
    progress.accept(name);
    Source text = attempt(name, () -> texts.read(name, file));
    if (Files.isRegularFile(file)) {
      files.put(text, file);
    }
    return text;
  }

  /** Reads a stream without adding it, and closes it. */
  public Source read(String name, InputStream in) {
    return attempt(name, () -> texts.read(name, in));
  }

  /**
   * Returns the file whose whole text a source is. There is none for a stream, a member of an
   * archive or a nested source. Within a folder, links have been followed already.
   */
  public Optional<Path> fileOf(Source source) {
    return Optional.ofNullable(files.get(source));
  }

  private SnapshotBuilder addFolder(Folder folder) throws IOException {
    Path top = folder.place();
    List<Predicate<String>> tests = new ArrayList<>();
    inEveryTree.forEach(exclusion -> tests.add(exclusion::covers));
    inOneFolder.forEach(
        (exclusion, base) -> {
          // A pattern does not undo the naming of a folder that it covers.
          String way = base.relativize(top) + "/";
          if (top.startsWith(base) && (top.equals(base) || !exclusion.covers(way))) {
            tests.add(inside -> exclusion.covers(way + inside));
          } else if (base.startsWith(top)) {
            String lead = top.relativize(base) + "/";
            tests.add(
                inside ->
                    inside.startsWith(lead) && exclusion.covers(inside.substring(lead.length())));
          }
        });
    KeptTree kept =
        new KeptTree(
            folder,
            path ->
                folder
                    .below(path)
                    .filter(inside -> tests.stream().anyMatch(test -> test.test(inside)))
                    .isPresent(),
            limits);
    if (runner.isPresent()) {
      kept.render(folder, runner.get(), namespace);
    }
    return builder.add(kept);
  }

  private SnapshotBuilder addArchive(FileTree archive) {
    return builder.add(
        new KeptTree(
            archive,
            path -> inEveryTree.stream().anyMatch(exclusion -> exclusion.covers(path.toString())),
            limits));
  }

  private SnapshotBuilder addFile(Path file) throws IOException {
    Optional<FileTree> archive =
        Archive.open(file.toString(), () -> Files.newByteChannel(file), limits, progress);
    return archive.isPresent() ? addArchive(archive.get()) : builder.add(read(file));
  }

  private SnapshotBuilder addBytes(String name, byte[] bytes) throws IOException {
    Optional<FileTree> archive =
        Archive.open(name, () -> new SeekableInMemoryByteChannel(bytes), limits, progress);
    return archive.isPresent() ? addArchive(archive.get()) : builder.add(Texts.decode(name, bytes));
  }

  private static <T> T attempt(String name, IOSupplier<T> work) {
    try {
      return work.get();
    } catch (IOException failure) {
      throw ReadFailures.of(name, failure);
    }
  }

  @Override
  public String toString() {
    return "Loader of " + builder;
  }
}
