package dev.whydns.parsers.session;

import dev.whydns.parsers.draft.InputFamily;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.symptom.SymptomInputs;
import dev.whydns.parsers.transcript.FirewallLines;
import dev.whydns.source.Limits;
import dev.whydns.source.NestedSourceBuilder;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.symptom.Symptom;
import java.util.List;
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
    return readers.stream().anyMatch(SymptomInputs.class::isInstance);
  }

  /** Records what the text shows outside its comments, and tells whether there was anything. */
  public static boolean read(Source text, PlaceDraft place, SnapshotDraft snapshot) {
    boolean manifest = text.text().contains("apiVersion") || text.text().contains("kind: ");
    NestedSourceBuilder messages = text.nested(text.name());
    for (Span line : text.lines()) {
      if (!FirewallLines.opensAt(text.text(), line.start())
          && !isComment(line.trim().text())
          && (!manifest || STATUS.matcher(line.text()).lookingAt())) {
        messages.copy(line.start(), Math.min(line.end() + 1, text.text().length()));
      }
    }
    return SYMPTOMS.readText(messages.build(), place, snapshot);
  }

  /** BuildKit numbers its log as {@code #7}, and dig says much behind {@code ;;}. */
  private static boolean isComment(String line) {
    return (line.startsWith("#") && (line.length() == 1 || !Character.isDigit(line.charAt(1))))
        || (line.startsWith("; ") && !line.startsWith("; <<>>"));
  }
}
