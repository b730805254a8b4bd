package dev.whydns.parsers.suppression;

import dev.whydns.diagnosis.DiagnosisId;
import dev.whydns.parsers.lines.Excerpts;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.suppression.Suppression;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the comments {@code # whydns-ignore ID: reason} in a text of any format. */
public final class SuppressionParser {
  private static final String MARK = "whydns-ignore";
  private static final Pattern COMMENT =
      Pattern.compile(
          "[#;][#;\\h]{0,20}" + MARK + "\\b[\\h:]*+(?<id>[a-z0-9][a-z0-9-]*+)?(?<reason>.*)");

  private SuppressionParser() {}

  public static Parsed<List<Suppression>> parse(Source source) {
    List<Suppression> found = new ArrayList<>();
    List<Problem> problems = new ArrayList<>();
    List<Span> lines = mayHoldAny(source) ? source.lines() : List.of();
    Span below = null;
    for (int i = lines.size() - 1; i >= 0; i--) {
      Span line = lines.get(i);
      String text = line.text();
      Matcher comment = COMMENT.matcher(text);
      if (comment.find()) {
        Span span = line.part(comment.start(), comment.end()).trim();
        Optional<String> fault = faultOf(comment, text);
        if (fault.isPresent()) {
          problems.add(Problem.warning(span, fault.get()));
        } else {
          found.add(
              new Suppression(
                  DiagnosisId.of(comment.group("id")), span, below == null ? line : below));
        }
      }
      if (!isBlankOrComment(text)) {
        below = line;
      }
    }
    Collections.reverse(found);
    return new Parsed<>(List.copyOf(found), problems);
  }

  private static boolean mayHoldAny(Source source) {
    BitSet commented = source.lineTable().linesWith("#;");
    return !Excerpts.linesThatPass(source, commented, line -> line.text().contains(MARK)).isEmpty();
  }

  private static Optional<String> faultOf(Matcher comment, String line) {
    if (!isBlankOrComment(line.substring(0, comment.start()))) {
      return Optional.of(
          "a suppression needs a line of its own above this one, since glibc and others read a"
              + " trailing comment as data");
    }
    if (comment.group("id") == null
        || comment.group("reason").codePoints().noneMatch(Character::isLetterOrDigit)) {
      return Optional.of("a suppression needs an id and a reason: # " + MARK + " ID: reason");
    }
    return Optional.empty();
  }

  private static boolean isBlankOrComment(String line) {
    String text = line.replace('\ufeff', ' ').strip();
    return text.isEmpty() || text.startsWith("#") || text.startsWith(";");
  }
}
