package dev.whydns.render;

import dev.whydns.diagnosis.Diff;
import dev.whydns.diagnosis.Report;
import dev.whydns.source.Problem;
import dev.whydns.trace.Trace;
import java.util.List;

/** Writes reports and traces for people. Control characters from the input are spelt out. */
public final class TextRenderer {
  private final Style style;

  private TextRenderer(Style style) {
    this.style = style;
  }

  public static TextRenderer plain() {
    return new TextRenderer(Style.PLAIN);
  }

  /** Returns a renderer that uses ANSI colours. */
  public static TextRenderer coloured() {
    return new TextRenderer(Style.COLOURED);
  }

  /** Returns the findings with their source lines and fixes, as a compiler would print them. */
  public String render(Report report) {
    return new ReportText(style, report).write();
  }

  /** Returns a lookup's steps as a tree that reads from top to bottom. */
  public String render(Trace trace) {
    return new TraceText(style).write(trace);
  }

  /** Returns how a lookup ends, in a few words. */
  public String result(Trace trace) {
    return style.plain(TraceText.result(trace));
  }

  /** Returns the traces of several clients for one name, and shows where they differ. */
  public String render(List<Trace> traces) {
    return new TraceText(style).compare(traces);
  }

  /** Returns what came, what went, and the names that go differently under the line responsible. */
  public String render(Diff diff) {
    return new DiffText(style).write(diff);
  }

  /** Returns one problem with its source line. */
  public String render(Problem problem) {
    return new TextBlocks(style).problem(problem).toString();
  }

  /** Returns a line of text with its control characters spelt out. */
  public String line(String text) {
    return style.plain(text) + "\n";
  }
}
