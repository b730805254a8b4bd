package dev.whydns.lsp;

import static java.util.stream.Collectors.joining;

import dev.whydns.text.Printable;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Trace;
import dev.whydns.view.View;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.lsp4j.MarkupKind;
import org.eclipse.lsp4j.Position;
import org.jspecify.annotations.Nullable;

/** Says what a line does here: its meaning, then its part in lookups that pass it. */
final class Hovers {
  private static final int MOST_LOOKUPS = 200;
  private static final int MOST_EXAMPLES = 3;

  private Hovers() {}

  static @Nullable Hover at(Document document, Position cursor) {
    List<String> host = HostNames.describe(document, cursor);
    Stream<String> lines = host.isEmpty() ? ofLine(document, cursor.getLine()) : host.stream();
    String text = lines.map(Printable::of).collect(joining("\n"));
    // As plain text, what the file holds cannot become a link or a picture.
    return text.isEmpty() ? null : new Hover(new MarkupContent(MarkupKind.PLAINTEXT, text));
  }

  private static Stream<String> ofLine(Document document, int line) {
    List<Item> items =
        Outline.of(document)
            .flatMap(Item::andParts)
            .filter(item -> document.holdsAt(item.span(), line))
            .toList();
    List<Lookup> likely = items.stream().flatMap(item -> item.lookups().stream()).toList();
    Stream<String> examples =
        document.check().views().stream()
            .filter(view -> view.snapshot().sourcesRead().contains(document.source()))
            .flatMap(view -> traces(view, likely))
            .flatMap(trace -> part(document, line, trace))
            .distinct()
            .limit(MOST_EXAMPLES);
    return Stream.concat(items.stream().flatMap(item -> item.meaning().get().stream()), examples);
  }

  private static Stream<Trace> traces(View view, List<Lookup> likely) {
    Stream<Trace> own =
        likely.stream()
            .filter(
                lookup ->
                    lookup
                        .place()
                        .map(name -> view.snapshot().place(name).isPresent())
                        .orElse(true))
            .map(view::trace);
    return Stream.concat(own, view.plannedTraces().stream()).limit(MOST_LOOKUPS);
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
