package dev.whydns.parsers.transcript;

import dev.whydns.parsers.lines.Excerpts;
import dev.whydns.source.NestedSourceBuilder;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rejoins the lines that a terminal broke at its right edge. Their sign is that no line is longer
 * than they are, and that what follows them does not start as lines do.
 */
final class WrappedLines {
  private static final int NARROWEST = 60;
  private static final int WIDEST = 300;
  private static final Set<Integer> USUAL_WIDTHS = Set.of(80, 100, 120, 132);
  private static final Pattern FIRST_WORD = Pattern.compile("\\s*+\\S{0,12}+");
  private static final Pattern LABEL = Pattern.compile(" *+[A-Z][a-z]++(?: [A-Z]\\w++){0,2}: ");
  private static final Pattern SECTION = Pattern.compile("\\[[\\w-]++\\]\\s*+");
  private static final Pattern SETTING =
      Pattern.compile("[\\s-]*+[A-Za-z][\\w.]*+(?: \\w++){0,2}: ");

  private final List<Span> lines;
  private final int width;

  private WrappedLines(List<Span> lines) {
    this.lines = lines;
    int longest = 0;
    for (Span line : lines) {
      if (widthOf(line) > longest && !Sentences.isPersonal(line.text())) {
        longest = widthOf(line);
      }
    }
    this.width = longest;
  }

  /** Each fenced block, and each stretch between two, may come from another terminal. */
  static Parsed<Source> rejoin(Source source) {
    // A terminal wraps all of a long output, so its ends show whether it did.
    if (Excerpts.isLong(source) && rejoinAll(Excerpts.ends(source)).problems().isEmpty()) {
      return new Parsed<>(source, List.of());
    }
    return rejoinAll(source);
  }

  private static Parsed<Source> rejoinAll(Source source) {
    List<Span> lines = source.lines();
    List<Problem> problems = new ArrayList<>();
    NestedSourceBuilder joined = source.nested(source.name());
    int copied = 0;
    int start = 0;
    for (int end = 0; end <= lines.size(); end++) {
      if (end < lines.size() && !source.text().startsWith("```", lines.get(end).start())) {
        continue;
      }
      WrappedLines stretch = new WrappedLines(lines.subList(start, end));
      List<Span> broken = stretch.broken();
      for (Span line : broken) {
        joined.copy(copied, line.start() + stretch.width);
        copied = line.end() + 1;
      }
      if (!broken.isEmpty()) {
        problems.add(
            Problem.info(
                broken.get(0),
                "the lines look wrapped at " + stretch.width + " columns, and were joined again"));
      }
      start = end + 1;
    }
    return new Parsed<>(
        copied == 0 ? source : joined.copy(copied, source.text().length()).build(), problems);
  }

  private List<Span> broken() {
    if (width < NARROWEST || width > WIDEST) {
      return List.of();
    }
    List<Integer> full = new ArrayList<>();
    for (int i = 0; i + 1 < lines.size(); i++) {
      if (widthOf(lines.get(i)) == width && mayContinue(lines.get(i + 1))) {
        full.add(i);
      }
    }
    List<Integer> breaks = new ArrayList<>(full);
    breaks.removeIf(i -> opening(lines.get(i)).equals(opening(lines.get(i + 1))));
    if (breaks.isEmpty()) {
      return List.of();
    }
    Set<String> openings = openings();
    breaks.removeIf(i -> startsLine(lines.get(i + 1), openings));
    long signs = breaks.stream().filter(i -> isSign(lines.get(i), lines.get(i + 1))).count();
    if (2 * signs <= full.size()) {
      return List.of();
    }
    boolean enough =
        USUAL_WIDTHS.contains(width) ? signs > 1 || splitsAWhole(breaks.get(0)) : signs > 2;
    return enough ? breaks.stream().map(lines::get).toList() : List.of();
  }

  private static boolean mayContinue(Span next) {
    return widthOf(next) > 0
        && ShownPrompt.at(next.text()).filter(prompt -> !prompt.text().startsWith("+")).isEmpty();
  }

  private static boolean startsLine(Span line, Set<String> openings) {
    return LABEL.matcher(line.text()).lookingAt()
        || SECTION.matcher(line.text()).matches()
        || FirewallLines.opensAt(line.source().text(), line.start())
        || (line.trim().length() > 0 && openings.contains(opening(line)));
  }

  /** How the lines begin that certainly continue no other. */
  private Set<String> openings() {
    Set<String> openings = new HashSet<>();
    for (int i = 0; i < lines.size(); i++) {
      if (i == 0 || widthOf(lines.get(i - 1)) != width) {
        openings.add(opening(lines.get(i)));
      }
    }
    return openings;
  }

  private static String opening(Span line) {
    Matcher word = FIRST_WORD.matcher(line.text());
    return word.lookingAt() ? word.group().replaceAll("\\d", "0") : "";
  }

  /**
   * Keys, settings, filled paragraphs, padded screens and tables have many lines of one width too.
   */
  private boolean isSign(Span line, Span next) {
    boolean padded = line.text().stripTrailing().length() < width && widthOf(next) == width;
    return line.words().size() > 1
        && !padded
        && !(SETTING.matcher(line.text()).lookingAt() && SETTING.matcher(next.text()).lookingAt())
        && !Sentences.isSentence(line.text())
        && !sharesColumns(line, next);
  }

  private static boolean sharesColumns(Span line, Span next) {
    Set<Integer> starts = new HashSet<>();
    Set<Integer> ends = new HashSet<>();
    for (Word word : line.words()) {
      starts.add(word.span().start() - line.start());
      ends.add(word.span().end() - line.start());
    }
    List<Word> words = next.words();
    long shared =
        words.stream()
            .map(Word::span)
            .filter(
                word ->
                    starts.contains(word.start() - next.start())
                        || ends.contains(word.end() - next.start()))
            .count();
    return shared > 2 && 3 * shared > 2L * words.size();
  }

  /** Whether a break lies inside quotes, or inside a word that stands whole elsewhere. */
  private boolean splitsAWhole(int index) {
    String head = lines.get(index).text().substring(0, width);
    String tail = lines.get(index + 1).text();
    String left = head.substring(head.lastIndexOf(' ') + 1);
    String right = tail.split("\\s", 2)[0];
    return (hasOpenQuote(head) && hasOpenQuote(tail))
        || (!left.isEmpty()
            && !right.isEmpty()
            && lines.stream().anyMatch(line -> line.text().contains(left + right)));
  }

  private static boolean hasOpenQuote(String text) {
    return text.chars().filter(c -> c == '"').count() % 2 == 1;
  }

  private static int widthOf(Span line) {
    return line.length()
        - (line.length() > 0 && line.source().text().charAt(line.end() - 1) == '\r' ? 1 : 0);
  }
}
