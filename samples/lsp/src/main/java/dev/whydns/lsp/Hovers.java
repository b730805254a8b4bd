package dev.whydns.lsp;

import static java.util.stream.Collectors.joining;

import dev.whydns.simulation.simulator.Simulator;
import dev.whydns.text.Printable;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Trace;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.lsp4j.MarkupKind;
import org.jspecify.annotations.Nullable;

/** Says what a line does here: its meaning, then its part in lookups that pass it. */
final class Hovers {
  private static final int MOST_LOOKUPS = 200;
  private static final int MOST_EXAMPLES = 3;

  private Hovers() {}

  static @Nullable Hover at(Document document, int line) {
    List<Item> items =
        Outline.of(document)
            .flatMap(Item::andParts)
            .filter(item -> document.holdsAt(item.span(), line))
            .toList();
    Simulator simulator = new Simulator(document.report().snapshot());
    Stream<Lookup> lookups =
        Stream.concat(
            items.stream().flatMap(item -> item.lookups().stream()), simulator.plan().stream());
    Stream<String> examples =
        lookups
            .distinct()
            .limit(MOST_LOOKUPS)
            .map(simulator::trace)
            .flatMap(trace -> part(document, line, trace))
            .distinct()
            .limit(MOST_EXAMPLES);
    String text =
        Stream.concat(items.stream().flatMap(item -> item.meaning().get().stream()), examples)
            .map(Printable::of)
            .collect(joining("\n"));
    // As plain text, what the file holds cannot become a link or a picture.
    return text.isEmpty() ? null : new Hover(new MarkupContent(MarkupKind.PLAINTEXT, text));
  }

  private static Stream<String> part(Document document, int line, Trace trace) {
    return trace.steps().stream()
        .filter(
            step ->
                step.evidence().stream().anyMatch(cited -> document.holdsAt(cited.span(), line)))
        .limit(1)
        .map(
            step ->
                "For "
                    + trace.lookup().name()
                    + " on "
                    + trace.origin().name()
                    + ": "
                    + step.decision().describe()
                    + ".");
  }
}
