package dev.whydns.parsers.lines;

import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Most programs end a line only at a line feed, though an editor may also do so at a carriage
 * return.
 */
public final class LineEnds {
  private static final Pattern LONE_RETURN = Pattern.compile("\\r(?=[ \\t]*+\\S)");

  private LineEnds() {}

  /**
   * Puts the first carriage return that looks like a line end ahead of the problems that follow
   * from it.
   */
  public static <T> Parsed<T> checked(Source source, Parsed<T> parsed) {
    Matcher lone = LONE_RETURN.matcher(source.text());
    if (source.lineTable().linesWith("\r").isEmpty() || !lone.find()) {
      return parsed;
    }
    Problem problem =
        Problem.warning(
            source.span(lone.start(), lone.end()),
            "a carriage return alone does not end a line, so what follows it belongs to the same"
                + " line; save the file with Unix line endings");
    return new Parsed<>(
        parsed.value(), Stream.concat(Stream.of(problem), parsed.problems().stream()).toList());
  }
}
