package dev.whydns.loader;

import dev.whydns.parsers.assembly.FileTree;
import dev.whydns.source.FilePath;
import dev.whydns.source.Limits;
import dev.whydns.source.Source;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A folder on disk. */
final class Folder implements FileTree {
  private static final FilePath TOP = FilePath.of("/");
  private static final FilePath ETC = FilePath.of("/etc");

  private final Path given;
  private final Path real;
  private final FilePath mountPoint;

  /** The folder that {@code given} names. It is this one, or one within it. */
  private final Path named;

  private final Consumer<String> progress;
  private final BiConsumer<Source, Path> onRead;
  private final Map<Path, String> unsaved;
  private final Limits limits;
  private final Texts texts;
  private final Map<FilePath, Optional<Entry>> entries = new HashMap<>();

  /**
   * A locale may be unable to turn a name into a path again, so those that were listed are kept.
   */
  private final Map<FilePath, Path> listed = new HashMap<>();

  private Folder(
      Path given,
      Path named,
      Path real,
      Limits limits,
      Consumer<String> progress,
      Map<Path, String> unsaved,
      BiConsumer<Source, Path> onRead) {
    this.unsaved = unsaved;
    this.given = given;
    this.real = real;
    this.named = named;
    this.limits = limits;
    // A machine's /etc keeps its place, so that its files keep their meaning.
    this.mountPoint = real.endsWith("etc") ? ETC : TOP;
    this.progress = progress;
    this.onRead = onRead;
    this.texts = new Texts(given.toString(), limits);
  }

  /** Opens a folder, whose files are named as if it were at {@code shownAs}. */
  static Folder of(
      Path path,
      Path shownAs,
      Limits limits,
      Consumer<String> progress,
      Map<Path, String> unsaved,
      BiConsumer<Source, Path> onRead)
      throws IOException {
    if (!Files.isReadable(path)) {
      throw new AccessDeniedException(path.toString());
    }
    Path real = path.toRealPath();
    return new Folder(shownAs, real, real, limits, progress, unsaved, onRead);
  }

  /**
   * Returns the git checkout that this folder is in, or else the whole file system. A copy of a
   * folder has nothing around it.
   */
  Folder surroundings() throws IOException {
    Path top = real;
    while (place().equals(real) && top.getParent() != null && !Files.exists(top.resolve(".git"))) {
      top = top.getParent();
    }
    return new Folder(given, real, top, limits, progress, unsaved, onRead);
  }

  /** Returns the path here of a path of the folder whose surroundings these are. */
  FilePath pathOf(Folder inner, FilePath path) {
    return mountPoint.resolve(
        "./" + real.relativize(inner.real) + "/" + inner.below(path).orElse(""));
  }

  @Override
  public String nameOf(FilePath path) {
    String inside = below(path).orElse("");
    if (!named.equals(real)) {
      return given.resolve(named.relativize(real.resolve(inside))).normalize().toString();
    }
    String top = given.toString();
    return inside.isEmpty()
        ? top
        : top.equals(".") ? inside : top.endsWith("/") ? top + inside : top + "/" + inside;
  }

  @Override
  public Optional<Entry> entry(FilePath path) {
    return entries.computeIfAbsent(path, this::lookAt);
  }

  private Optional<Entry> lookAt(FilePath path) {
    if (path.equals(TOP)) {
      return Optional.of(Entry.of(Kind.FOLDER));
    }
    try {
      return below(path).isEmpty() ? Optional.empty() : Optional.of(describe(onDisk(path)));
    } catch (AccessDeniedException denied) {
      return Optional.of(Entry.of(Kind.FORBIDDEN));
    } catch (IOException | InvalidPathException missing) {
      return Optional.empty();
    }
  }

  @Override
  public List<String> list(FilePath folder) {
    if (below(folder).isEmpty()) {
      return List.of(mountPoint.fileName());
    }
    progress.accept(nameOf(folder));
    try (Stream<Path> children = Files.list(onDisk(folder))) {
      List<String> names = new ArrayList<>();
      for (Path child : children.toList()) {
        String name = nameOf(child);
        names.add(name);
        if (listed.put(folder.resolve(name), child) == null) {
          entries.remove(folder.resolve(name), Optional.empty());
        }
      }
      return names;
    } catch (IOException failure) {
      throw ReadFailures.of(nameOf(folder), failure);
    }
  }

  @Override
  public Map<FilePath, Source> read(Set<FilePath> files) {
    Map<FilePath, Source> read = new HashMap<>();
    for (FilePath path : files) {
      progress.accept(nameOf(path));
      try {
        Path file = onDisk(path);
        texts.reserve(Files.size(file));
        Source text =
            unsaved.containsKey(file)
                ? Source.of(nameOf(path), unsaved.get(file))
                : texts.read(nameOf(path), file, LinkOption.NOFOLLOW_LINKS);
        onRead.accept(text, file);
        read.put(path, text);
      } catch (ReadFailures.TooLarge tooLarge) {
        throw ReadFailures.of(nameOf(path), tooLarge);
      } catch (IOException unreadable) {
        // The builder reports each file that it asked for and did not get.
      }
    }
    return read;
  }

  @Override
  public Map<FilePath, Source> readOpenings(Set<FilePath> files, int bytes) {
    Map<FilePath, Source> read = new HashMap<>();
    for (FilePath path : files) {
      try (InputStream in = Files.newInputStream(onDisk(path), LinkOption.NOFOLLOW_LINKS)) {
        read.put(path, Texts.decode(nameOf(path), in.readNBytes(bytes)));
      } catch (IOException unreadable) {
        // As above.
      }
    }
    return read;
  }

  /** A URI has the name's own bytes, which are taken as UTF-8 whatever the locale. */
  private static String nameOf(Path child) {
    String name = child.getFileName().toString();
    return name.chars().allMatch(c -> c < 0x80 && c != '?')
        ? name
        : FilePath.of(child.toUri().getPath()).fileName();
  }

  private static Entry describe(Path path) throws IOException {
    BasicFileAttributes file =
        Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    if (file.isSymbolicLink()) {
      return Entry.link(Files.readSymbolicLink(path).toString());
    }
    if (file.isRegularFile()) {
      PosixFileAttributeView mode = Files.getFileAttributeView(path, PosixFileAttributeView.class);
      return Entry.file(
          file.size(),
          mode == null
              || mode.readAttributes().permissions().contains(PosixFilePermission.OTHERS_READ));
    }
    return Entry.of(
        !file.isDirectory() ? Kind.SPECIAL : Files.isReadable(path) ? Kind.FOLDER : Kind.FORBIDDEN);
  }

  /** The system would follow a link in the folders of a path, and might leave the tree by it. */
  Path onDisk(FilePath path) throws IOException {
    Path known = listed.get(path);
    if (known != null) {
      return known;
    }
    Path file = real.resolve(below(path).orElseThrow());
    Path folder = file.getParent();
    if (folder != null && !file.equals(real) && !folder.toRealPath().equals(folder)) {
      throw new NoSuchFileException(file.toString());
    }
    return file;
  }

  /** Returns where the folder is said to be, without links if it exists. */
  Path place() throws IOException {
    return Files.exists(given) ? given.toRealPath() : given.toAbsolutePath().normalize();
  }

  /** Returns a path as it is seen from the folder that was given. */
  Optional<String> below(FilePath path) {
    String prefix = mountPoint.equals(TOP) ? "/" : mountPoint + "/";
    return path.equals(mountPoint)
        ? Optional.of("")
        : Optional.of(path.toString())
            .filter(name -> name.startsWith(prefix))
            .map(name -> name.substring(prefix.length()));
  }
}
