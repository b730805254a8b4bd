package dev.whydns.source;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Traces rendered text to the line that is most like it, by its words and those around it. */
final class Resemblance implements Provenance {
  private static final CharMatcher SEPARATOR =
      CharMatcher.whitespace().or(CharMatcher.anyOf(",;=|\"'()[]{}"));
  private static final Splitter WORDS =
      Splitter.on(SEPARATOR).trimResults(CharMatcher.anyOf(":-")).omitEmptyStrings();

  private static final int LINES_AROUND = 4;
  private static final int FOR_THE_TEXT_ITSELF = 1000;
  private static final int FOR_A_WORD_OF_THE_LINE = 20;
  private static final int FOR_A_WORD_AROUND = 3;

  private record Line(Span span, Set<String> words) {}

  private final Source rendered;
  private final List<Source> given;
  private final NavigableMap<Integer, List<Span>> origins;
  private final Map<Span, List<Line>> lines = new ConcurrentHashMap<>();
  private final Map<Span, Span> traced = new ConcurrentHashMap<>();

  Resemblance(Source rendered, List<Source> given, NavigableMap<Integer, List<Span>> origins) {
    this.rendered = rendered;
    this.given = given;
    this.origins = origins;
  }

  List<Source> given() {
    return given;
  }

  @Override
  public Source parent() {
    return given.get(0);
  }

  @Override
  public Optional<Edit> inParent(Edit edit) {
    return Optional.empty();
  }

  @Override
  public Span inParent(int start, int end) {
    return traced.computeIfAbsent(rendered.span(start, end), this::trace);
  }

  private Span trace(Span span) {
    Span first = span.trim().length() == 0 ? span : span.trim();
    String wanted = first.text().lines().findFirst().orElse("").strip();
    List<Line> own = linesOf(rendered.whole());
    int at = 0;
    for (int step = Integer.highestOneBit(own.size()); step > 0; step /= 2) {
      if (at + step < own.size() && own.get(at + step).span().start() <= first.start()) {
        at += step;
      }
    }
    List<Span> texts = Objects.requireNonNull(origins.floorEntry(first.start())).getValue();
    Span best = texts.get(0).trim().wholeLine().trim();
    int bestScore = 0;
    for (Span text : own.isEmpty() ? List.<Span>of() : texts) {
      List<Line> candidates = linesOf(text);
      for (int i = 0; i < candidates.size(); i++) {
        Line line = candidates.get(i);
        int shared = Sets.intersection(own.get(at).words(), line.words()).size();
        if (shared == 0) {
          continue;
        }
        int found = indexOfWhole(wanted, line.span().text());
        int score =
            (found < 0 ? 0 : FOR_THE_TEXT_ITSELF)
                + FOR_A_WORD_OF_THE_LINE * shared
                - Math.min(line.words().size() - shared, FOR_A_WORD_AROUND)
                + FOR_A_WORD_AROUND * sharedAround(own, at, candidates, i);
        if (score > bestScore) {
          bestScore = score;
          best = found < 0 ? line.span() : line.span().part(found, found + wanted.length());
        }
      }
    }
    return best;
  }

  private static int sharedAround(List<Line> one, int here, List<Line> other, int there) {
    return Sets.intersection(around(one, here, -1), around(other, there, -1)).size()
        + Sets.intersection(around(one, here, 1), around(other, there, 1)).size();
  }

  private static Set<String> around(List<Line> lines, int at, int direction) {
    Set<String> words = new HashSet<>();
    for (int i = at + direction;
        i >= 0 && i < lines.size() && Math.abs(i - at) <= LINES_AROUND;
        i += direction) {
      words.addAll(lines.get(i).words());
    }
    return words;
  }

  private static int indexOfWhole(String wanted, String line) {
    int at = wanted.isEmpty() ? -1 : line.indexOf(wanted);
    while (at >= 0 && (continuesWord(line, at - 1) || continuesWord(line, at + wanted.length()))) {
      at = line.indexOf(wanted, at + 1);
    }
    return at;
  }

  private static boolean continuesWord(String line, int at) {
    return at >= 0
        && at < line.length()
        && (Character.isLetterOrDigit(line.charAt(at)) || "._".indexOf(line.charAt(at)) >= 0);
  }

  /** Comments are left out: they often show the very value that is looked for. */
  private List<Line> linesOf(Span text) {
    return lines.computeIfAbsent(
        text,
        key -> {
          List<Line> found = new ArrayList<>();
          for (Word line : text.split("\n")) {
            Span content = line.span().trim();
            if (content.length() > 0 && !content.text().startsWith("#")) {
              found.add(new Line(content, Sets.newHashSet(WORDS.split(content.text()))));
            }
          }
          return found;
        });
  }
}
