package dev.whydns.render;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Multimaps;
import dev.whydns.resolv.ResolvLine;
import dev.whydns.simulation.GivenResolvConf;
import dev.whydns.simulation.OfSnapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.Severity;
import dev.whydns.source.Span;
import dev.whydns.text.Prose;
import dev.whydns.trace.Client;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Query;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.Undecided;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The text form of traces. */
final class TraceText {
  private static final int LONGEST_QUOTE = 80;

  private final Style style;
  private final StringBuilder out = new StringBuilder();

  TraceText(Style style) {
    this.style = style;
  }

  String write(Trace trace) {
    tree(trace, List.of(trace.client()));
    return out.toString();
  }

  /** Gives one line for each client, and one tree for each result. */
  String compare(List<Trace> traces) {
    Map<String, List<Trace>> byResult =
        Multimaps.asMap(Multimaps.index(traces, trace -> result(trace)));
    byResult
        .values()
        .forEach(
            alike -> {
              tree(alike.get(0), alike.stream().map(Trace::client).toList());
              out.append('\n');
            });
    line(style.bold(byResult.size() > 1 ? "The clients differ:" : "The clients agree:"));
    for (Trace trace : traces) {
      line(
          String.format(
              Locale.ROOT,
              "  %-9s %s%s",
              trace.client(),
              painted(trace),
              style.plain(" (" + cost(trace) + ")")));
    }
    return out.toString();
  }

  private void tree(Trace trace, List<Client> alike) {
    String others =
        alike.size() > 1
            ? " (same result: "
                + alike.stream().skip(1).map(Client::id).collect(joining(", "))
                + ")"
            : "";
    line(
        style.bold(
                trace.lookup().name()
                    + ", looked up by "
                    + trace.client()
                    + " on "
                    + trace.origin())
            + style.plain(others));
    List<Step> steps = trace.steps();
    boolean[] last = lastOfTheirLevel(steps);
    List<String> rails = new ArrayList<>();
    Set<Evidence> cited = new HashSet<>();
    String lastQuote = "";
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      rails.subList(step.depth(), rails.size()).clear();
      boolean moved = !step.place().equals(i == 0 ? trace.origin() : steps.get(i - 1).place());
      String where = moved ? "[" + step.place().name() + "] " : "";
      line(
          style.frame(String.join("", rails) + (last[i] ? "`- " : "|- "))
              + style.plain(where + step.decision().describe()));
      rails.add(last[i] ? "   " : "|  ");
      boolean hasChildren = i + 1 < steps.size() && steps.get(i + 1).depth() > step.depth();
      String rail = style.frame(String.join("", rails) + (hasChildren ? "|   " : "    "));
      // A line is quoted where it first decides something, not again for each name of a search.
      for (Evidence evidence : step.evidence()) {
        if (cited.add(evidence) && !quote(evidence.span()).equals(lastQuote)) {
          lastQuote = quote(evidence.span());
          line(rail + style.plain(lastQuote));
        }
      }
      if (step.decision() instanceof GivenResolvConf given) {
        given.file().lines().forEach(written -> origins(written, rail));
      }
    }
    line(style.bold("result: ") + painted(trace));
    line(style.bold("cost: ") + cost(trace));
    trace
        .assumptions()
        .forEach(
            assumption -> line(style.bold("assuming: ") + style.plain(assumption.statement())));
    trace.needs().stream()
        .map(OfSnapshot.fitFor(trace))
        .forEach(need -> line(style.bold("missing: ") + style.plain(need.command())));
  }

  private static boolean[] lastOfTheirLevel(List<Step> steps) {
    boolean[] last = new boolean[steps.size()];
    TreeSet<Integer> levelsThatGoOn = new TreeSet<>();
    for (int i = steps.size() - 1; i >= 0; i--) {
      int depth = steps.get(i).depth();
      levelsThatGoOn.tailSet(depth, false).clear();
      last[i] = levelsThatGoOn.add(depth);
    }
    return last;
  }

  private void origins(ResolvLine written, String rail) {
    line(rail + style.bold(written.toString()));
    written.arguments().stream()
        .map(word -> quote(word.span()))
        .distinct()
        .forEach(quote -> line(rail + style.plain("    from " + quote)));
  }

  private static String quote(Span span) {
    Excerpt excerpt = Excerpt.of(span);
    String text = excerpt.text().strip();
    return excerpt.span().source().name()
        + ":"
        + excerpt.span().line()
        + ": "
        + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text);
  }

  private String painted(Trace trace) {
    Outcome outcome = trace.outcome();
    return outcome == Outcome.ANSWERED
        ? style.good(result(trace))
        : style.of(outcome.isFailure() ? Severity.ERROR : Severity.WARNING, result(trace));
  }

  static String result(Trace trace) {
    List<Query> upstream = trace.upstreamQueries();
    List<?> answer = trace.addresses().isEmpty() ? trace.names() : trace.addresses();
    return switch (trace.outcome()) {
      case ANSWERED -> answer.isEmpty() ? "answered" : "answered with " + Prose.list(answer);
      case DENIED -> "denied: there is no such name or record";
      case FAILED -> "failed: no usable reply";
      case ASKS_UPSTREAM ->
          "asks "
              + Prose.list(upstream.stream().map(Query::server).toList())
              + " for "
              + Prose.list(upstream.stream().map(query -> query.name().absolute()).toList());
      case UNDECIDED ->
          trace.decisions(Undecided.class).findFirst().map(Undecided::describe).orElse("undecided");
    };
  }

  private static String cost(Trace trace) {
    String sent = Prose.count(trace.queries().size(), "query", "queries");
    long seconds = (trace.worstCaseWait().toMillis() + 999) / 1000;
    return trace.worstCaseQueries() == 0
        ? sent
        : sent
            + "; at most "
            + trace.worstCaseQueries()
            + ", and "
            + seconds
            + " s if no server replies";
  }

  private void line(String styled) {
    out.append(styled).append('\n');
  }
}
