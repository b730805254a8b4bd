package dev.whydns.source;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/**
 * Pieces together what a template engine or a program made of other texts. Such a program does not
 * say where each word came from, so {@link Span#original()} gives the line of those texts that is
 * most like the rendered one. Rendered text cannot be edited.
 */
public final class RenderedSourceBuilder {
  private final Source parent;
  private final StringBuilder text = new StringBuilder();
  private final TreeMap<Integer, List<Span>> origins = new TreeMap<>();

  RenderedSourceBuilder(Source parent) {
    this.parent = parent;
    origins.put(0, List.of(parent.whole()));
  }

  /**
   * Appends text, with the texts that it was made of. Of lines that fit equally well, that of the
   * earlier text is taken. With none, it is made of the source that started this builder.
   */
  public RenderedSourceBuilder add(String rendered, List<Span> madeOf) {
    origins.put(text.length(), madeOf.isEmpty() ? List.of(parent.whole()) : List.copyOf(madeOf));
    text.append(rendered);
    return this;
  }

  /** Returns the text, under the name of the source that started this builder. */
  public Source build() {
    List<Source> given = new ArrayList<>(List.of(parent));
    origins.values().forEach(spans -> spans.forEach(span -> given.add(span.source())));
    String all = text.toString();
    return new Source(
        parent.name(),
        all,
        new Resemblance(
            Source.of(parent.name(), all),
            given.stream().distinct().toList(),
            new TreeMap<>(origins)),
        line -> true);
  }
}
