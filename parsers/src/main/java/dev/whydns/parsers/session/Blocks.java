package dev.whydns.parsers.session;

import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.transcript.Transcript;
import dev.whydns.source.FilePath;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a block with no command as a file, if its caption or its content says which. */
final class Blocks {
  private static final int LONGEST_CAPTION = 500;
  private static final Pattern FILE_NAME =
      Pattern.compile("/[\\w./-]*\\w|[\\w-]++\\.\\w++|Corefile|^hosts(?=:$)");

  /** A caption that introduces a later state of the same file. */
  private static final Pattern LATER =
      Pattern.compile(
          "(?i)\\b(?:after(?:wards)?|now|again|once|while|when|then|later|current(?:ly)?|becomes?"
              + "|became|(?:re|dis)?connect(?:ed|ing)|changed?s?|overwritten|rewritten)\\b");

  /** A caption that introduces what the file no longer is, or should be. */
  private static final Pattern BYGONE =
      Pattern.compile(
          "(?i)\\b(?:before|original(?:ly)?|previous(?:ly)?|used to|expect(?:ed)?|should)\\b");

  private static final Pattern ANOTHER_PLACE =
      Pattern.compile("(?i)\\b(?:pod|container|other|another|second|node|host|guest|vm)\\b");

  private Blocks() {}

  /** Tells whether the block is a file. */
  static boolean readAsFile(Transcript.Entry block, Shell shell, SnapshotDraft snapshot) {
    String caption = block.caption().map(Word::text).orElse("");
    caption = caption.substring(0, Math.min(caption.length(), LONGEST_CAPTION));
    List<FileFormat> formats = snapshot.formatsOf(block.text());
    Optional<FilePath> named = pathIn(caption, block, formats, snapshot);
    Optional<FileFormat> format =
        named
            .flatMap(snapshot::formatAt)
            .or(() -> formats.stream().findFirst().filter(only -> formats.size() == 1));
    if (format.isEmpty()) {
      return false;
    }
    Span start = block.text().span(0, 0).original();
    Optional<FilePath> absolute = named.filter(path -> !path.folder().equals(FilePath.of("/")));
    if (format.get().kind().equals("iptables") && isCutOff(block)) {
      snapshot.passOver(start, "these rules look cut off, so they are taken for part of a listing");
      return false;
    }
    String fileName = named.map(FilePath::fileName).orElse(format.get().kind());
    FilePath path =
        absolute
            .or(() -> format.get().usualPath().apply(fileName))
            .orElse(FilePath.of(start.source().name() + ":" + start.line()));
    if (shell.place().file(path).isPresent()) {
      boolean bygone = BYGONE.matcher(caption).find();
      boolean later = LATER.matcher(caption).find();
      if (bygone && !later) {
        return true;
      }
      if (absolute.isEmpty() && (!later || ANOTHER_PLACE.matcher(caption).find())) {
        snapshot.report(
            Problem.info(
                start,
                "this looks like another "
                    + path
                    + ", but nothing says whose, so it was skipped;"
                    + " put the command that printed it on the line above"));
        return true;
      }
    }
    new ShownFiles(shell, false, snapshot).quoted(path, block.text(), format.get());
    return true;
  }

  /** A missing COMMIT is a fault in a rules file, but says nothing in an excerpt. */
  private static boolean isCutOff(Transcript.Entry block) {
    Source rules = block.text();
    boolean open = rules.text().lastIndexOf("COMMIT") < ("\n" + rules.text()).lastIndexOf("\n*");
    return open
        && (block.isAbridged() || FailureSearch.findsAnyIn(rules.whole().original().source()));
  }

  private static Optional<FilePath> pathIn(
      String caption, Transcript.Entry block, List<FileFormat> formats, SnapshotDraft snapshot) {
    boolean onlyComments =
        !block.isAbridged()
            && block
                .text()
                .text()
                .lines()
                .allMatch(line -> line.isBlank() || line.startsWith("# "));
    return FILE_NAME
        .matcher(caption)
        .results()
        .map(name -> FilePath.of(name.group()))
        .filter(
            path ->
                snapshot
                    .formatAt(path)
                    .filter(
                        format ->
                            formats.contains(format)
                                || onlyComments
                                || (formats.isEmpty() && format.fitsOpeningOf(block.text())))
                    .isPresent())
        .reduce((first, second) -> second);
  }
}
