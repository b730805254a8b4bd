package dev.whydns.render;

import dev.whydns.source.Evidence;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import dev.whydns.source.Span;
import java.util.List;

/** Lays out a heading, the source lines under it, and remarks. */
final class TextBlocks {
  private final Style style;
  private final StringBuilder out = new StringBuilder();

  TextBlocks(Style style) {
    this.style = style;
  }

  TextBlocks problem(Problem problem) {
    heading(problem.severity(), problem.severity().toString(), problem.message());
    Span span = problem.span();
    // An empty span at the very start stands for the source as a whole.
    if (span.end() == 0 && span.source().parent().isEmpty()) {
      return line("  " + style.frame("-->") + " " + style.plain(span.source().name()));
    }
    return lines(problem.severity(), List.of(new Evidence(span, "")));
  }

  TextBlocks heading(Severity severity, String label, String message) {
    return line(style.of(severity, label) + style.bold(": " + message));
  }

  TextBlocks lines(Severity severity, List<Evidence> evidence) {
    List<Excerpt> excerpts = evidence.stream().map(line -> Excerpt.of(line.span())).toList();
    int width =
        Math.max(
            2,
            excerpts.stream()
                .mapToInt(excerpt -> String.valueOf(excerpt.span().line()).length())
                .max()
                .orElse(0));
    String margin = " ".repeat(width);
    for (int i = 0; i < excerpts.size(); i++) {
      Excerpt excerpt = excerpts.get(i);
      String number = String.valueOf(excerpt.span().line());
      String marks =
          ((i == 0 ? "^" : "-").repeat(excerpt.markWidth()) + " " + evidence.get(i).note())
              .stripTrailing();
      line(margin + style.frame("-->") + " " + style.plain(excerpt.position()));
      line(
          style.frame(margin.substring(number.length()) + number + " |")
              + " "
              + style.plain(excerpt.text()));
      line(
          margin
              + style.frame(" |")
              + " ".repeat(excerpt.markOffset() + 1)
              + (i == 0 ? style.of(severity, marks) : style.frame(marks)));
    }
    return this;
  }

  TextBlocks remark(String label, String text) {
    return line("  " + style.bold(label + ":") + " " + style.plain(text));
  }

  TextBlocks line(String styled) {
    out.append(styled).append('\n');
    return this;
  }

  @Override
  public String toString() {
    return out.toString();
  }
}
