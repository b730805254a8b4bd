package dev.whydns.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.whydns.text.LineTable;
import java.nio.charset.Charset;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A named text: a file, a paste, or a part of another source.
 *
 * <p>A nested source (a Corefile in a ConfigMap in a transcript) remembers where each of its
 * characters came from, so that {@link Span#original()} lands in the text that the user gave. Two
 * sources are equal only if they are the same object.
 */
public final class Source {
  private final String name;
  private final String text;
  private final @Nullable Provenance origin;
  private final Predicate<String> filter;
  private final Charset charset;
  private volatile @Nullable LineTable table;

  Source(String name, String text, @Nullable Provenance origin, Predicate<String> filter) {
    this(name, text, origin, filter, UTF_8);
  }

  private Source(
      String name,
      String text,
      @Nullable Provenance origin,
      Predicate<String> filter,
      Charset charset) {
    this.charset = requireNonNull(charset);
    this.name = requireNonNull(name);
    this.text = requireNonNull(text);
    this.origin = origin;
    this.filter = filter;
  }

  /** Wraps a text. The name appears in reports, and a usual file name tells its format. */
  public static Source of(String name, String text) {
    return of(name, text, UTF_8);
  }

  /** Wraps a text that was decoded from a charset, which the real programs may not read. */
  public static Source of(String name, String text, Charset charset) {
    return new Source(name, text, null, line -> true, charset);
  }

  /** Starts a source that is pieced together from parts of this one. */
  public NestedSourceBuilder nested(String nestedName) {
    return new NestedSourceBuilder(this, nestedName, line -> true);
  }

  /** Starts a source that a template engine or a program has made of this one, and of others. */
  public RenderedSourceBuilder rendering() {
    return new RenderedSourceBuilder(this);
  }

  /** Returns the sources that this one was rendered from, and otherwise this one itself. */
  public List<Source> madeOf() {
    return origin instanceof Resemblance rendered ? rendered.given() : List.of(this);
  }

  public String name() {
    return name;
  }

  public String text() {
    return text;
  }

  /** Returns the charset that the text was decoded from: UTF-8, unless another was stated. */
  public Charset charset() {
    return charset;
  }

  /** Returns the source that this one was cut from. */
  public Optional<Source> parent() {
    return origin == null ? Optional.empty() : Optional.of(origin.parent());
  }

  /**
   * Tells whether such a line would be in this text if the real file had it. That is always so,
   * except for output that went through a filter such as {@code grep}.
   */
  public boolean wouldShow(String line) {
    return filter.test(line);
  }

  /** Returns the span from {@code start} up to, but without, {@code end}. */
  public Span span(int start, int end) {
    return new Span(this, start, end);
  }

  /** Returns the span of the whole text. */
  public Span whole() {
    return span(0, text.length());
  }

  /** Returns each line without its line feed. A carriage return stays, as it does for libc. */
  public List<Span> lines() {
    LineTable lines = lineTable();
    int count = lines.size();
    return new AbstractList<>() {
      @Override
      public Span get(int index) {
        return new Span(
            Source.this, lines.start(Objects.checkIndex(index, count)), lines.end(index));
      }

      @Override
      public int size() {
        return count;
      }
    };
  }

  Optional<Provenance> origin() {
    return Optional.ofNullable(origin);
  }

  int lineIndexOf(int offset) {
    return lineTable().indexOf(offset);
  }

  Span lineAt(int index) {
    LineTable lines = lineTable();
    return span(lines.start(index), lines.end(index));
  }

  Span toOriginal(Span span) {
    return origin == null ? span : origin.inParent(span.start(), span.end()).original();
  }

  /** Notes that this text stands as it is at an offset of another, whose lines may be known. */
  void copiedFrom(Source outer, int offset) {
    LineTable known = outer.table;
    table = known == null ? null : known.of(text, offset);
  }

  /** For whydns's own readers. Others have {@link #lines()}. */
  @SuppressWarnings("exports")
  public LineTable lineTable() {
    LineTable lines = table;
    if (lines == null) {
      lines = new LineTable(text);
      table = lines;
    }
    return lines;
  }

  @Override
  public String toString() {
    return name;
  }
}
