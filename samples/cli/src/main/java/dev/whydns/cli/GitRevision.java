package dev.whydns.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;

/**
 * A file or folder as git has it at a revision, copied out for as long as it is read. The objects
 * are read directly, since a checkout would run filters and an archive would leave files out.
 */
final class GitRevision implements Closeable {
  private static final Pattern ENTRY = Pattern.compile("(\\d+) blob (\\w+)\t([^\0]+)\0");
  private static final Pattern WITH_PATH = Pattern.compile("((?:[^:{]|\\{[^}]*+})++):(.*)");
  private static final String LINK = "120000";

  private record Blob(String id, String path, boolean isLink) {}

  private final Path checkout;
  private final Path scratch;
  private final Path inCheckout;
  private final Path copy;

  private GitRevision(Path checkout, Path inCheckout) throws IOException {
    this.checkout = checkout;
    this.inCheckout = inCheckout;
    this.scratch = Files.createTempDirectory("whydns-revision");
    // The name can tell what a file is, and that a folder is a machine's /etc.
    Path name = checkout.resolve(inCheckout).toAbsolutePath().normalize().getFileName();
    this.copy = scratch.resolve("files").resolve(name == null ? "top" : name.toString());
  }

  /**
   * Copies out {@code REVISION:PATH}, or the folder {@code checkout} at {@code REVISION}.
   *
   * @return empty if git is missing, or knows no such thing
   */
  static Optional<GitRevision> of(String spec, Path checkout) throws IOException {
    Matcher parts = WITH_PATH.matcher(spec);
    String object = parts.matches() ? spec : spec + ":./";
    String path = parts.matches() ? parts.group(2) : "./";
    Optional<String> type =
        spec.startsWith("-") ? Optional.empty() : ask(checkout, "cat-file", "-t", object);
    if (type.isEmpty()) {
      return Optional.empty();
    }
    String toTop =
        path.matches("\\.\\.?(?:/.*)?") ? "" : ask(checkout, "rev-parse", "--show-cdup").orElse("");
    GitRevision revision = new GitRevision(checkout, Path.of("./" + toTop.strip() + path));
    try {
      revision.copyOut(object, type.get().strip().equals("tree"));
      return Optional.of(revision);
    } catch (IOException | RuntimeException failure) {
      revision.close();
      throw failure;
    }
  }

  Path copy() {
    return copy;
  }

  /** Returns where the same file or folder is in the checkout. */
  Path place() {
    Path place = checkout.resolve(inCheckout).normalize();
    return place.toString().isEmpty() ? Path.of(".") : place;
  }

  private void copyOut(String object, boolean isFolder) throws IOException {
    List<Blob> blobs = new ArrayList<>();
    if (isFolder) {
      Files.createDirectories(copy);
      String listing =
          ask(checkout, "ls-tree", "-r", "-z", "--full-tree", object)
              .orElseThrow(() -> new IOException("git cannot list it"));
      ENTRY
          .matcher(listing)
          .results()
          .forEach(
              entry ->
                  blobs.add(new Blob(entry.group(2), entry.group(3), entry.group(1).equals(LINK))));
    } else {
      blobs.add(new Blob(object, "", false));
    }
    Path wanted =
        Files.writeString(
            scratch.resolve("wanted"),
            blobs.stream().map(blob -> blob.id() + "\n").collect(joining()));
    Process git = git(checkout, "cat-file", "--batch").redirectInput(wanted.toFile()).start();
    Map<Path, String> links = new LinkedHashMap<>();
    try (InputStream in = new BufferedInputStream(git.getInputStream())) {
      for (Blob blob : blobs) {
        Path file = copy.resolve(blob.path()).normalize();
        byte[] content = nextObject(in);
        if (file.startsWith(copy)) {
          Files.createDirectories(file.getParent());
          if (blob.isLink()) {
            links.put(file, new String(content, UTF_8));
          } else {
            Files.write(file, content);
          }
        }
      }
    } finally {
      git.destroy();
    }
    // Last, so that nothing is written through one.
    for (Map.Entry<Path, String> link : links.entrySet()) {
      Files.createSymbolicLink(link.getKey(), Path.of(link.getValue()));
    }
  }

  /** Reads "ID blob SIZE", the content, and a line feed. */
  private static byte[] nextObject(InputStream in) throws IOException {
    StringBuilder header = new StringBuilder();
    for (int c = in.read(); c != '\n' && c >= 0; c = in.read()) {
      header.append((char) c);
    }
    String size = header.substring(header.lastIndexOf(" ") + 1);
    if (!size.matches("\\d{1,9}")) {
      throw new EOFException("git lacks one of its files, or it is too large");
    }
    byte[] content = in.readNBytes(Integer.parseInt(size));
    in.skipNBytes(1);
    return content;
  }

  private static Optional<String> ask(Path checkout, String... arguments) {
    try {
      Process git = git(checkout, arguments).start();
      String printed = new String(git.getInputStream().readAllBytes(), UTF_8);
      return git.onExit().join().exitValue() == 0 ? Optional.of(printed) : Optional.empty();
    } catch (IOException missing) {
      return Optional.empty();
    }
  }

  private static ProcessBuilder git(Path checkout, String... arguments) {
    List<String> command = new ArrayList<>(List.of("git", "-C", checkout.toString()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
  }

  @Override
  public void close() throws IOException {
    PathUtils.deleteDirectory(scratch);
  }
}
