package dev.whydns.parsers.systemd;

import dev.whydns.resolved.Assignment;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The lines of a file in systemd's syntax, which resolved.conf and .network files share. */
public record UnitSyntax(
    List<Assignment> assignments,
    List<Span> malformedLines,
    Optional<Span> brokenHeader,
    boolean template) {
  public static UnitSyntax read(Source source) {
    List<Assignment> assignments = new ArrayList<>();
    List<Span> malformed = new ArrayList<>();
    List<Span> brokenHeaders = new ArrayList<>();
    Optional<Word> section = Optional.empty();
    boolean template = false;
    for (Word line : logicalLines(source)) {
      String text = line.text();
      int equals = text.indexOf('=');
      if (Placeholders.isTemplateLine(text)) {
        template = true;
      } else if (text.startsWith("[")) {
        if (!text.endsWith("]")
            || text.chars().anyMatch(c -> c < ' ' || "\"'\\\177".indexOf(c) >= 0)) {
          brokenHeaders.add(line.span());
        } else {
          section = Optional.of(line.part(1, text.length() - 1));
        }
      } else if (equals > 0) {
        assignments.add(
            new Assignment(
                section, strip(line.part(0, equals)), strip(line.part(equals + 1, text.length()))));
      } else if (Placeholders.isIn(text)) {
        template = true;
      } else {
        malformed.add(line.span());
      }
    }
    return new UnitSyntax(
        List.copyOf(assignments),
        List.copyOf(malformed),
        brokenHeaders.stream().findFirst(),
        template);
  }

  /**
   * Joins continued lines. Breaks and comments become as many blanks, so that offsets still hold.
   */
  private static List<Word> logicalLines(Source source) {
    List<Word> lines = new ArrayList<>();
    StringBuilder joined = new StringBuilder();
    int start = -1;
    String all = source.text();
    int from = all.startsWith("\uFEFF") ? 1 : 0;
    while (from < all.length()) {
      int end = from;
      while (end < all.length() && all.charAt(end) != '\n' && all.charAt(end) != '\r') {
        end++;
      }
      int next = all.startsWith("\r\n", end) ? end + 2 : end + 1;
      String text = all.substring(from, end);
      String bare = text.stripLeading();
      if (!bare.startsWith("#") && !bare.startsWith(";")) {
        start = start < 0 ? from : start;
        joined.append(" ".repeat(from - start - joined.length())).append(text);
        if (isContinued(text)) {
          joined.setCharAt(joined.length() - 1, ' ');
        } else {
          lines.add(new Word(joined.toString(), source.span(start, end)));
          joined.setLength(0);
          start = -1;
        }
      }
      from = next;
    }
    if (start >= 0) {
      lines.add(new Word(joined.toString(), source.span(start, start + joined.length())));
    }
    return lines.stream().map(UnitSyntax::strip).filter(line -> !line.text().isEmpty()).toList();
  }

  private static boolean isContinued(String line) {
    int at = line.length();
    while (at > 0 && line.charAt(at - 1) == '\\') {
      at--;
    }
    return (line.length() - at) % 2 == 1;
  }

  private static Word strip(Word word) {
    String text = word.text();
    int from = 0;
    int to = text.length();
    while (from < to && " \t".indexOf(text.charAt(from)) >= 0) {
      from++;
    }
    while (to > from && " \t".indexOf(text.charAt(to - 1)) >= 0) {
      to--;
    }
    return word.part(from, to);
  }
}
