package dev.whydns.loader;

import dev.whydns.parsers.assembly.FileTree;
import dev.whydns.source.FilePath;
import dev.whydns.source.Limit;
import dev.whydns.source.Limits;
import dev.whydns.source.Source;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.BoundedInputStream;

/** An archive as a tree. One pass lists it, and one more reads each batch of files. */
final class Archive implements FileTree {
  /** PATH_MAX. */
  static final int LONGEST_NAME = 4096;

  /** Each level costs as much as all those above it. */
  private static final int DEEPEST = 200;

  private static final FilePath TOP = FilePath.of("/");

  /**
   * A member.
   *
   * @param position which member has the content. A later member replaces an earlier of its name.
   */
  private record Indexed(Entry entry, int position) {}

  private static final Indexed FOLDER = new Indexed(Entry.of(Kind.FOLDER), -1);

  private final String name;
  private final Members members;
  private final Consumer<String> progress;
  private final Limits limits;
  private final Texts texts;
  private final Map<FilePath, Indexed> index = new HashMap<>(Map.of(TOP, FOLDER));
  private final Map<FilePath, List<String>> children = new HashMap<>();
  private int position;

  private Archive(String name, Members members, Limits limits, Consumer<String> progress) {
    this.limits = limits;
    this.name = name;
    this.members = members;
    this.progress = progress;
    this.texts = new Texts(name, limits);
  }

  /** Lists an archive, if that is what the bytes are. */
  static Optional<FileTree> open(
      String name, IOSupplier<SeekableByteChannel> bytes, Limits limits, Consumer<String> progress)
      throws IOException {
    byte[] start;
    try (InputStream in = Channels.newInputStream(bytes.get())) {
      start = in.readNBytes(TarMembers.HEADER);
    }
    // No archive starts in plain ASCII, and to ask the library loads much of it.
    if (isAscii(start)) {
      return Optional.empty();
    }
    boolean zip = ZipMembers.matches(start);
    if (!zip && !TarMembers.matches(start)) {
      return Optional.empty();
    }
    Archive archive =
        new Archive(
            name, zip ? new ZipMembers(bytes) : new TarMembers(name, bytes), limits, progress);
    archive.members.forEach(
        (member, entry, sameAs, content) -> archive.note(member, entry, sameAs));
    return Optional.of(archive);
  }

  private static boolean isAscii(byte[] bytes) {
    for (byte each : bytes) {
      if (each <= 0) {
        return false;
      }
    }
    return true;
  }

  private boolean note(String member, Entry entry, Optional<String> sameAs) throws IOException {
    if (Math.max(position, index.size() - 1) >= limits.get(Limit.ARCHIVE_ENTRIES)) {
      throw new ReadFailures.TooLarge(
          name + " has more than " + limits.describe(Limit.ARCHIVE_ENTRIES) + " members");
    }
    if (Math.max(member.length(), entry.target().length()) > LONGEST_NAME) {
      throw new ReadFailures.TooLarge(
          name + " has a name that is longer than the limit of " + LONGEST_NAME + " characters");
    }
    if (member.chars().filter(c -> c == '/').count() > DEEPEST) {
      throw new ReadFailures.TooLarge(
          name + " has folders that are nested more than " + DEEPEST + " deep");
    }
    FilePath path = FilePath.of(member);
    progress.accept(nameOf(path));
    Indexed own = new Indexed(entry, position++);
    Indexed content = sameAs.map(FilePath::of).map(index::get).orElse(own);
    boolean isNew = !path.equals(TOP) && index.put(path, content) == null;
    // An archive need not list the folders of its files.
    while (isNew) {
      children.computeIfAbsent(path.folder(), folder -> new ArrayList<>()).add(path.fileName());
      path = path.folder();
      isNew = index.putIfAbsent(path, FOLDER) == null;
    }
    return true;
  }

  @Override
  public String nameOf(FilePath path) {
    return path.equals(TOP) ? name : name + "!" + path;
  }

  @Override
  public Optional<Entry> entry(FilePath path) {
    return Optional.ofNullable(index.get(path)).map(Indexed::entry);
  }

  @Override
  public List<String> list(FilePath folder) {
    return List.copyOf(children.getOrDefault(folder, List.of()));
  }

  @Override
  public Map<FilePath, Source> read(Set<FilePath> files) {
    return readOpenings(files, Integer.MAX_VALUE);
  }

  @Override
  public Map<FilePath, Source> readOpenings(Set<FilePath> files, int bytes) {
    Map<Integer, List<FilePath>> wanted = new HashMap<>();
    Map<FilePath, Source> read = new HashMap<>();
    try {
      for (FilePath file : files) {
        Indexed found = index.getOrDefault(file, FOLDER);
        texts.reserve(Math.min(found.entry().size(), bytes));
        wanted.computeIfAbsent(found.position(), key -> new ArrayList<>()).add(file);
      }
      position = 0;
      if (wanted.isEmpty()) {
        return read;
      }
      members.forEach(
          (member, entry, sameAs, content) -> {
            progress.accept(nameOf(FilePath.of(member)));
            List<FilePath> names = wanted.remove(position++);
            if (names != null) {
              InputStream opening =
                  BoundedInputStream.builder()
                      .setInputStream(content.get())
                      .setMaxCount(bytes)
                      .get();
              Source first = texts.read(nameOf(names.get(0)), opening);
              names.forEach(
                  file -> read.put(file, Source.of(nameOf(file), first.text(), first.charset())));
            }
            return !wanted.isEmpty();
          });
    } catch (IOException failure) {
      throw ReadFailures.of(name, failure);
    }
    return read;
  }
}
