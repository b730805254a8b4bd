package dev.whydns.parsers.transcript;

import dev.whydns.parsers.lines.Excerpts;
import dev.whydns.source.NestedSourceBuilder;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.text.LineTable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes out of a text what a terminal would not show, or would show as a blank. */
final class TerminalText {
  static final Pattern ESCAPE =
      Pattern.compile(
          "(?:\\x1b|\\u241b|\\^\\[)(?:\\[[0-?]{0,40}+[ -/]?[@-~]|\\][^\\x07\\x1b\\n"
              + "]{0,400}+(?:\\x07|\\x1b\\\\)?|[()][0-9A-Z])|\\x1b[=>78]?");

  /** GitHub Actions and Azure Pipelines start each line of a job's log with this clock. */
  private static final Pattern CI_STAMP =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}\\.\\d{7}Z ");

  /** The lines that script(1) puts around a recording. */
  private static final Pattern RECORDING =
      Pattern.compile(
          "Script (?:started|done)(?: on .*\\d\\d:\\d\\d|[,.] ?(?:[\\w ]*file is|\\s*$))");

  static final String INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060\u0007";
  static final String BLANKS = "\u00a0\u2007\u202f";

  /** All but the tab and the line feed, and DEL for whatever lies beyond ASCII. */
  private static final String CONTROLS =
      "\0\1\2\3\4\5\6\7\b\13\f\r\16\17\20\21\22\23\24\25\26\27\30\31\32\33\34\35\36\37\177";

  private TerminalText() {}

  /** A carriage return before a line feed stays: it may belong to the file that was shown. */
  static Source clean(Source source) {
    return isPlain(source) ? source : withoutCodes(replayed(source));
  }

  /** Spares most texts the search. A recording and a job's log show at their ends. */
  private static boolean isPlain(Source source) {
    LineTable lines = source.lineTable();
    return lines.linesWith(CONTROLS).isEmpty()
        && Excerpts.linesThatPass(source, lines.linesWith("^"), line -> line.text().contains("^["))
            .isEmpty()
        && Excerpts.linesThatPass(Excerpts.ends(source), TerminalText::isStamped).isEmpty();
  }

  private static boolean isStamped(Span line) {
    String text = line.source().text();
    return text.startsWith("Script ", line.start())
        ? RECORDING.matcher(line.text()).lookingAt()
        : text.startsWith("2", line.start()) && CI_STAMP.matcher(line.text()).lookingAt();
  }

  /** Applies the corrections in a recording, and drops its header and footer. */
  private static Source replayed(Source source) {
    String text = source.text();
    boolean recorded =
        text.contains("Script ")
            && (text.contains("Script started") || text.contains("Script done"));
    // Without that sign, a lone return is the shown file's own, or the text's line end.
    if (!recorded && text.indexOf('\b') < 0 && text.indexOf('\u001b') < 0) {
      return source;
    }
    NestedSourceBuilder shown = source.nested(source.name());
    for (Span line : source.lines()) {
      String typed = line.text();
      int end = line.end() - (typed.endsWith("\r") ? 1 : 0);
      int next = Math.min(line.end() + 1, text.length());
      if (source.lines().size() > 1 && EditedLine.isEdited(typed)) {
        shown.replace(line.start(), end, EditedLine.shown(typed)).copy(end, next);
      } else if (!RECORDING.matcher(typed).lookingAt()) {
        shown.copy(line.start(), next);
      }
    }
    return shown.build();
  }

  private static Source withoutCodes(Source source) {
    String text = source.text();
    boolean returnEndsLines = text.indexOf('\n') < 0;
    NestedSourceBuilder clean = source.nested(source.name());
    Matcher escape = ESCAPE.matcher(text);
    Matcher stamp = CI_STAMP.matcher(text);
    int copied = 0;
    for (int at = 0; at < text.length(); at = Math.max(at + 1, copied)) {
      char c = text.charAt(at);
      if (c >= ' ' && c <= '~' && c != '^' && c != '2') {
        continue;
      }
      if ((at == 0 || text.charAt(at - 1) == '\n' || text.charAt(at - 1) == '\ufeff')
          && stamp.region(at, text.length()).lookingAt()) {
        clean.copy(copied, at);
        copied = stamp.end();
        continue;
      }
      if (c == '2' || c == '\n') {
        continue;
      }
      boolean strayReturn = c == '\r' && !text.startsWith("\n", at + 1);
      if (BLANKS.indexOf(c) >= 0 || (strayReturn && returnEndsLines)) {
        clean.copy(copied, at).replace(at, at + 1, strayReturn ? "\n" : " ");
        copied = at + 1;
      } else if (strayReturn || INVISIBLE.indexOf(c) >= 0) {
        clean.copy(copied, at);
        copied = at + 1;
      } else if (escape.region(at, text.length()).lookingAt()) {
        clean.copy(copied, at);
        copied = escape.end();
      }
    }
    return copied == 0 ? source : clean.copy(copied, text.length()).build();
  }
}
