package dev.whydns.parsers.session;

import com.google.common.base.CharMatcher;
import dev.whydns.parsers.draft.Arguments;
import dev.whydns.parsers.lines.Excerpts;
import dev.whydns.source.NestedSourceBuilder;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.BitSet;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes off what a viewer, or the author of a paste, adds to the lines of a file. */
final class FileScreen {
  private static final Pattern BAT_FRAME = Pattern.compile("[─┬┼┴]{8,}+| *+│ (?:File|Size): .*+");
  private static final Pattern BAT_GUTTER = Pattern.compile(" *+\\d*+ *+[+~_]? *+│ ?");
  private static final Pattern EDITOR_FURNITURE =
      Pattern.compile("~ *+|\"/[^\"]++\" .*+|-- INSERT --.*+| *+GNU nano .*+|\\^[GX] .*+");
  private static final Pattern POINTER =
      Pattern.compile("(?<=\\S)[ \t]++(?:<[-=]++|<{2,}+[-=]*+|←|⬅)(?: [^\"]*+)?$");
  private static final Pattern SPELT_OUT = Pattern.compile("\\^[IM]|M-BM- |M-oM-;M-\\?|\\$$");
  private static final Map<String, String> SPELLINGS =
      Map.of("^I", "\t", "^M", "\r", "M-BM- ", "\u00a0", "M-oM-;M-?", "\ufeff", "$", "");

  /** Each frame, pointer and editor's line but three has one of these. */
  private static final CharMatcher MAY_DECORATE =
      CharMatcher.forPredicate(c -> c >= '~' || c == '^' || c == '<');

  private FileScreen() {}

  static Source undecorate(PlayedCommand step, Source screen) {
    boolean spelt =
        step.program().equals("cat")
            && Arguments.parse(step.command().args()).has("-A", "-e", "-E", "-v", "-t", "-T");
    if (!spelt
        && !Excerpts.isLong(screen)
        && !MAY_DECORATE.matchesAnyOf(screen.text())
        && !screen.text().contains("\"/")
        && !screen.text().contains("-- INSERT --")
        && !screen.text().contains("GNU nano ")) {
      return screen
          .nested(screen.name())
          .filteredBy(screen::wouldShow)
          .copy(0, screen.text().length())
          .build();
    }
    boolean framed =
        screen.lines().stream().limit(1).anyMatch(line -> BAT_FRAME.matcher(line.text()).matches());
    NestedSourceBuilder file = screen.nested(screen.name()).filteredBy(screen::wouldShow);
    // No editor's screen holds so much, so only a pointer can have been added.
    boolean onlyPointers = Excerpts.isLong(screen) && !spelt && !framed;
    BitSet mayPoint = screen.lineTable().linesWith("<\177");
    int index = 0;
    for (Span line : screen.lines()) {
      if (!mayPoint.get(index++) && onlyPointers) {
        file.copy(line.start(), Math.min(line.end() + 1, screen.text().length()));
        continue;
      }
      String text = line.text();
      if (EDITOR_FURNITURE.matcher(text).matches()
          || (framed && BAT_FRAME.matcher(text).matches())) {
        continue;
      }
      Matcher gutter = BAT_GUTTER.matcher(text);
      Matcher pointer = POINTER.matcher(text);
      int at = framed && gutter.lookingAt() ? gutter.end() : 0;
      int end = pointer.find(at) ? pointer.start() : text.length();
      Matcher spelling = SPELT_OUT.matcher(text).region(at, end);
      while (spelt && spelling.find()) {
        file.copy(line.start() + at, line.start() + spelling.start())
            .replace(
                line.start() + spelling.start(),
                line.start() + spelling.end(),
                SPELLINGS.getOrDefault(spelling.group(), ""));
        at = spelling.end();
      }
      file.copy(line.start() + at, line.start() + end)
          .copy(line.end(), Math.min(line.end() + 1, screen.text().length()));
    }
    return file.build();
  }
}
