package dev.whydns.machine;

import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A file that a program writes, so that an edit to it would not last.
 *
 * @param writer the program, as a sentence names it
 * @param origins for each part that the program copies unchanged, where it copies it from
 */
public record GeneratedFile(Source text, String writer, Map<Span, Span> origins)
    implements Observation {
  public GeneratedFile {
    origins = Map.copyOf(origins);
  }

  /** Finds the generated file in which a span lies, at a place or on its node. */
  public static Optional<GeneratedFile> around(Span span, Place place) {
    return Stream.concat(Stream.of(place), place.node().stream())
        .flatMap(each -> each.all(GeneratedFile.class).stream())
        .filter(file -> file.text.whole().original().contains(span.original()))
        .findFirst();
  }

  /** Carries an edit of this file over to the file that owns the value. */
  public Optional<Edit> atOrigin(Edit edit) {
    return origins.entrySet().stream()
        .flatMap(pair -> moved(edit, pair.getKey(), pair.getValue()).stream())
        .findFirst();
  }

  /** Returns what the writer changes in this file after an edit of the one that owns the value. */
  public Stream<Edit> regeneratedAfter(Edit edit) {
    return origins.entrySet().stream()
        .flatMap(pair -> moved(edit, pair.getValue(), pair.getKey()).stream());
  }

  private static Optional<Edit> moved(Edit edit, Span from, Span to) {
    Span here = from.original();
    Span there = to.original();
    if (!here.contains(edit.span())
        || !here.text().equals(there.text())
        || edit.replacement().contains("\n")) {
      return Optional.empty();
    }
    int offset = edit.span().start() - here.start();
    return Optional.of(
        Edit.replace(there.part(offset, offset + edit.span().length()), edit.replacement()));
  }

  @Override
  public Object subject() {
    return List.of(GeneratedFile.class, text);
  }
}
