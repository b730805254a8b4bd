package dev.whydns.diagnosis;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Streams;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import dev.whydns.source.Span;
import dev.whydns.text.Printable;
import dev.whydns.text.Prose;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The findings and problems that a team has accepted for now, so that only new ones fail a check.
 * It names them without line numbers or wording, and so survives moved lines. Immutable.
 */
public final class Baseline {
  private static final String HEADER = "whydns baseline ";
  private static final String VERSION = "1";
  private static final Baseline EMPTY = new Baseline(Stream.empty());

  private final Set<String> entries;

  private Baseline(Stream<String> entries) {
    this.entries = entries.collect(toCollection(TreeSet::new));
  }

  /** Returns the baseline that accepts nothing. */
  public static Baseline empty() {
    return EMPTY;
  }

  /** Returns a baseline that accepts all that a report holds. */
  public static Baseline of(Report report) {
    return new Baseline(
        Streams.concat(
            report.findings().stream().map(Baseline::entry),
            report.inquiries().stream().map(failure -> oneLine(failure.key())),
            report.problems().stream()
                .filter(problem -> problem.severity().isAtLeast(Severity.WARNING))
                .flatMap(problem -> entry(problem).stream())));
  }

  /**
   * Reads what {@link #text} wrote. Blank lines and lines that start with {@code #} are passed
   * over.
   *
   * @throws IllegalArgumentException if the text is no baseline, or one of a later release
   */
  public static Baseline parse(String text) {
    List<String> lines =
        text.replace("\ufeff", "")
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty() && !line.startsWith("#"))
            .toList();
    if (lines.isEmpty() || !lines.get(0).startsWith(HEADER)) {
      throw new IllegalArgumentException(
          "a baseline starts with the line '" + HEADER + VERSION + "'");
    }
    String version = lines.get(0).substring(HEADER.length());
    if (!version.equals(VERSION)) {
      throw new IllegalArgumentException(
          "the baseline has the format "
              + Prose.quote(version)
              + ", and this release reads "
              + VERSION);
    }
    return new Baseline(lines.stream().skip(1));
  }

  /** Tells whether this finding is accepted. */
  public boolean accepts(Finding finding) {
    return entries.contains(entry(finding));
  }

  /** Tells whether this problem is accepted. A source that could not be read at all never is. */
  public boolean accepts(Problem problem) {
    return entry(problem).filter(entries::contains).isPresent();
  }

  /** Returns the text to store: a header, then one sorted line for each entry. */
  public String text() {
    return Stream.concat(Stream.of(HEADER + VERSION), entries.stream())
        .collect(joining("\n", "", "\n"));
  }

  private static String entry(Finding finding) {
    return oneLine(finding.key());
  }

  private static Optional<String> entry(Problem problem) {
    Span span = problem.span().original();
    // The name is cut to the file's own, since a checkout's folder differs from machine to machine.
    String file = span.source().name().replaceAll(".*[/\\\\]", "");
    return span.end() == 0
        ? Optional.empty()
        : Optional.of(oneLine("problem|" + file + "|" + span.wholeLine().text().strip()));
  }

  private static String oneLine(String text) {
    return Printable.of(text.replaceAll("\\s+", " ")).strip();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Baseline that && entries.equals(that.entries);
  }

  @Override
  public int hashCode() {
    return entries.hashCode();
  }

  @Override
  public String toString() {
    return "Baseline with " + Prose.count(entries.size(), "entry", "entries");
  }
}
