package dev.whydns.render;

import static java.util.stream.Collectors.joining;

import dev.whydns.simulation.Reply;
import dev.whydns.source.Span;
import dev.whydns.text.Printable;
import dev.whydns.trace.Decision;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.Loop;
import dev.whydns.view.step.NoListener;
import dev.whydns.view.step.Undecided;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Draws a lookup's path as a Mermaid flowchart, with the step at which it fails marked. */
public final class MermaidRenderer {
  /** Mermaid refuses a chart of more than 500 edges or 50,000 characters. */
  private static final int MOST_STEPS = 80;

  private static final int LONGEST_LINE = 90;

  private static final String LAYOUT =
      "%%{init: {'flowchart': {'wrappingWidth': 520, 'rankSpacing': 20}}}%%";

  private MermaidRenderer() {}

  /** Returns the chart in a Markdown fence, ready to paste into an issue. */
  public static String render(Trace trace) {
    List<Step> steps = trace.steps();
    int failing = failingStep(trace);
    StringBuilder out = new StringBuilder("```mermaid\n" + LAYOUT + "\nflowchart TD\n");
    out.append("  start([\"")
        .append(
            label(
                trace.lookup().name()
                    + ", looked up by "
                    + trace.client()
                    + " on "
                    + trace.origin()))
        .append("\"])\n");
    String previous = "start";

    Set<Span> cited = new HashSet<>();
    for (int i : shown(trace, failing)) {
      Step step = steps.get(i);
      boolean gap = i > 0 && !previous.equals("s" + (i - 1));
      out.append(
          "  "
              + previous
              + (gap ? " -.-> " : " --> ")
              + "s"
              + i
              + "[\""
              + box(step, trace, cited)
              + "\"]"
              + (i == failing ? ":::failing" : "")
              + "\n");
      previous = "s" + i;
    }
    String style = trace.outcome() == Outcome.ANSWERED ? ":::answered" : "";
    return out.append(
            "  "
                + previous
                + " --> result([\""
                + label(TraceText.result(trace))
                + "\"])"
                + style
                + "\n")
        .append("  classDef failing fill:#fdd,stroke:#c00,stroke-width:3px,color:#000\n")
        .append("  classDef answered fill:#dfd,stroke:#080,color:#000\n")
        .append("```\n")
        .toString();
  }

  /** Returns the steps to draw: a long way loses its middle, but never the step that fails. */
  private static List<Integer> shown(Trace trace, int failing) {
    int count = trace.steps().size();
    return IntStream.range(0, count)
        .filter(i -> i < MOST_STEPS / 2 || i >= count - MOST_STEPS / 2 || i == failing)
        .boxed()
        .toList();
  }

  /**
   * Returns the step that stops the lookup, or -1. With no such step a server has said no, and the
   * deepest step on the way of the last query is the one that decided it.
   */
  private static int failingStep(Trace trace) {
    if (!trace.outcome().isFailure() && trace.outcome() != Outcome.UNDECIDED) {
      return -1;
    }
    List<Step> steps = trace.steps();
    int deciding = steps.size() - 1;
    int depth = Integer.MAX_VALUE;
    for (int i = 0; i < steps.size(); i++) {
      Decision decision = steps.get(i).decision();
      if (trace.outcome() == Outcome.UNDECIDED
          ? decision instanceof Undecided
          : trace.outcome() == Outcome.FAILED
              && (decision instanceof Loop || decision instanceof NoListener)) {
        return i;
      }
      if (trace.queries().contains(decision)) {
        depth = steps.get(i).depth();
      }
      if (steps.get(i).depth() >= depth && !(decision instanceof Reply)) {
        depth = steps.get(i).depth();
        deciding = i;
      }
    }
    return deciding;
  }

  private static String box(Step step, Trace trace, Set<Span> cited) {
    String place =
        step.place().equals(trace.origin()) ? "" : "<b>" + label(step.place().name()) + "</b><br/>";
    return place
        + label(step.decision().describe())
        + step.evidence().stream()
            .limit(1)
            .filter(line -> cited.add(line.span().wholeLine()))
            .map(line -> Excerpt.of(line.span()))
            .map(
                line ->
                    "<br/><small>"
                        + label("line " + line.span().line() + ": " + cut(line.text().strip()))
                        + "</small>")
            .collect(joining());
  }

  private static String cut(String text) {
    return text.length() > LONGEST_LINE ? text.substring(0, LONGEST_LINE) + "..." : text;
  }

  /** Whatever could be syntax, HTML or Markdown becomes a character reference. */
  private static String label(String text) {
    return Printable.of(text)
        .codePoints()
        .mapToObj(
            c ->
                Character.isLetterOrDigit(c) || " .,-/'=".indexOf(c) >= 0
                    ? Character.toString(c)
                    : "#" + c + ";")
        .collect(joining());
  }
}
