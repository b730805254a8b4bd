package dev.whydns.parsers.session;

import com.google.common.collect.Iterables;
import dev.whydns.parsers.draft.InputFamily;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.lines.Excerpts;
import dev.whydns.parsers.symptom.SymptomInputs;
import dev.whydns.parsers.transcript.FirewallLines;
import dev.whydns.source.Limits;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.symptom.Symptom;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Looks for failed lookups, and nothing else, in a text that was read otherwise or not at all. */
public final class FailureSearch {
  private static final InputFamily SYMPTOMS = new SymptomInputs();

  /** In a manifest only a status tells of a failure. A script or an alert may well quote one. */
  private static final Pattern STATUS =
      Pattern.compile(
          "[\\s-]*+\"?(?i:message|reason|(?:last)?error)\"?: |[^\\s\"{-](?![\\w.]*+:)|\\w++: \\S++"
              + " \\S");

  private FailureSearch() {}

  /** Tells whether a text shows a failed lookup. */
  public static boolean findsAnyIn(Source text) {
    SnapshotDraft trial = new SnapshotDraft(List.of(), Limits.standard());
    PlaceDraft place = trial.node(SnapshotDraft.UNNAMED_NODE);
    return read(text, place, trial) && !place.all(Symptom.class).isEmpty();
  }

  static boolean isAmong(List<InputFamily> readers) {
    return Iterables.any(readers, reader -> reader instanceof SymptomInputs);
  }

  /** Records what the text shows outside its comments, and tells whether there was anything. */
  public static boolean read(Source text, PlaceDraft place, SnapshotDraft snapshot) {
    String ends = Excerpts.ends(text).text();
    boolean manifest = ends.contains("apiVersion") || ends.contains("kind: ");
    List<Span> lines =
        Excerpts.linesThatPass(
            text,
            manifest
                ? text.lineTable().linesOpening(FailureSearch::mayBeStatus)
                : text.lineTable().without(text.lineTable().linesOpening(FirewallLines::opensAt)),
            line ->
                (!manifest || STATUS.matcher(line.text()).lookingAt())
                    && !isComment(line.trim().text()));
    Source messages = Excerpts.of(text, lines);
    Set<String> fruitless = snapshot.withoutFailures();
    boolean brief = !Excerpts.isLong(messages);
    if (brief && fruitless.contains(messages.text())) {
      return false;
    }
    boolean found = SYMPTOMS.readText(messages, place, snapshot);
    if (brief && !found) {
      fruitless.add(messages.text());
    }
    return found;
  }

  /** A dump has a million indented lines, and the first letters rule nearly all of them out. */
  private static boolean mayBeStatus(String text, int start) {
    int last = text.length() - 1;
    boolean indented = text.charAt(start) <= ' ' || text.charAt(start) == '-';
    int key = start;
    // No key that counts is shorter than five letters, so a probe at every fifth finds it.
    while (indented && key + 4 < last && text.charAt(key + 4) == ' ') {
      key += 5;
    }
    char first = text.charAt(key);
    while (first <= '-' && first != '\n' && key < last) {
      first = text.charAt(++key);
    }
    return first > '-' && (!indented || isStatusKey(text, key));
  }

  private static boolean isStatusKey(String text, int at) {
    String key =
        switch (text.charAt(at)) {
          case 'm', 'M' -> "message";
          case 'r', 'R' -> "reason";
          case 'l', 'L' -> "lasterror";
          case 'e', 'E' -> "error";
          default -> "";
        };
    return !key.isEmpty()
        && at + 3 < text.length()
        && (text.charAt(at + 3) | ' ') == key.charAt(3)
        && text.regionMatches(true, at, key, 0, key.length());
  }

  /** BuildKit numbers its log as {@code #7}, and dig says much behind {@code ;;}. */
  private static boolean isComment(String line) {
    return (line.startsWith("#") && (line.length() == 1 || !Character.isDigit(line.charAt(1))))
        || (line.startsWith("; ") && !line.startsWith("; <<>>"));
  }
}
