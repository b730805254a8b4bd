package dev.whydns.parsers.session;

import static java.util.stream.Collectors.toSet;

import dev.whydns.machine.FileState;
import dev.whydns.machine.Inode;
import dev.whydns.parsers.draft.Absence;
import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.text.Prose;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Records what a step showed of a file, and notices when that differs from what was shown before.
 */
final class ShownFiles {
  /** Logs are searched, and the simulation reads the other two as they are. */
  private static final Pattern NEEDS_NO_PARSER =
      Pattern.compile("/log/|\\.(?:log|out|err)\\b|^/etc/(?:host\\.conf|mdns\\.allow)$");

  private final Shell shell;
  private final boolean root;
  private final SnapshotDraft snapshot;

  ShownFiles(PlayedCommand step, SnapshotDraft snapshot) {
    this(step.shell(), step.root(), snapshot);
  }

  ShownFiles(Shell shell, boolean root, SnapshotDraft snapshot) {
    this.shell = shell;
    this.root = root;
    this.snapshot = snapshot;
  }

  /**
   * A well-known name in an unknown folder stands for the usual file, unless that one was shown
   * too.
   */
  FilePath pathOf(String name) {
    return shell
        .resolve(name)
        .orElseGet(
            () -> {
              FilePath given = FilePath.of(name);
              return snapshot
                  .formatAt(given)
                  .flatMap(format -> format.usualPath().apply(given.fileName()))
                  .filter(usual -> shell.place().file(usual).isEmpty())
                  .orElse(given);
            });
  }

  void complaint(String name, Span line) {
    Optional<FilePath> path = shell.resolve(name);
    PlaceDraft place = shell.place();
    if (path.isEmpty()) {
      return;
    }
    if (Absence.isToldBy(line.text())) {
      if (place.file(path.get()).orElse(null) instanceof FileState.Present) {
        place.changed();
      }
      snapshot.forgetFile(path.get(), place);
      place.observe(new FileState.Missing(path.get(), line));
    } else if (line.text().contains("Permission denied")
        && !root
        && Inode.at(place.view(), path.get()).isEmpty()) {
      place.observe(new Inode(path.get(), Optional.empty(), false, line));
    }
  }

  void content(String name, Source text) {
    FilePath path = pathOf(name);
    PlaceDraft place = shell.place();
    FileState earlier = place.file(path).orElse(null);
    if (earlier instanceof FileState.Present present) {
      if (isExcerptOf(present.source(), text)) {
        return;
      }
      if (differ(present.source(), text)
          && present.parsed().isPresent()
          && !path.toString().contains("conntrack")) {
        place.changed();
      }
    } else if (earlier != null) {
      place.changed();
    }
    boolean read = snapshot.readFile(text, path, place);
    if (!read && !settings(text).isEmpty() && !NEEDS_NO_PARSER.matcher(path.toString()).find()) {
      snapshot.passOver(text.span(0, 0), "whydns does not read " + Prose.quote(name));
    }
  }

  /**
   * Records a listing in a post. A post is not told in order, so the failures above it still stand.
   */
  void quoted(FilePath path, Source text, FileFormat format) {
    boolean known =
        shell.place().file(path).orElse(null) instanceof FileState.Present present
            && isExcerptOf(present.source(), text);
    if (!known) {
      snapshot.readFile(text, path, shell.place(), format);
    }
  }

  private static boolean isExcerptOf(Source whole, Source text) {
    Set<String> before = settings(whole);
    Set<String> now = settings(text);
    return before.size() > now.size() && before.containsAll(now) && !differ(whole, text);
  }

  private static boolean differ(Source earlier, Source later) {
    Set<String> before = settings(earlier);
    Set<String> now = settings(later);
    return now.stream().anyMatch(line -> !before.contains(line) && earlier.wouldShow(line))
        || before.stream().anyMatch(line -> !now.contains(line) && later.wouldShow(line));
  }

  private static Set<String> settings(Source text) {
    return text.text()
        .lines()
        .map(String::strip)
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .collect(toSet());
  }
}
