package dev.whydns.assertions;

import static java.util.stream.Collectors.joining;

import dev.whydns.diagnosis.Finding;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import dev.whydns.text.Printable;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.assertj.core.api.AssertionInfo;

/**
 * Fails an assertion. The first line, which is all that a build's summary shows, has the reason.
 * The source lines follow, so that nobody needs a debugger.
 */
final class Expectation {
  private static final int MOST_LINES = 20;

  private Expectation() {}

  /** Fails if there is a reason to. */
  static void check(
      AssertionInfo info, String expected, List<String> reasons, Supplier<String> shown) {
    if (reasons.isEmpty()) {
      return;
    }
    String more = reasons.size() > 1 ? " (and " + (reasons.size() - 1) + " more)" : "";
    String line = Printable.of("Expected " + expected + ", but " + reasons.get(0) + more);
    String overriding = info.overridingErrorMessage();
    String description =
        info.description() == null || info.description().value().isEmpty()
            ? ""
            : "[" + info.description().value() + "] ";
    throw new AssertionError(
        description + (overriding != null ? overriding : (line + "\n\n" + shown.get()).strip()));
  }

  static List<String> unless(boolean holds, String reason) {
    return holds ? List.of() : List.of(reason);
  }

  /** Lists the reasons that the first line has no room for. */
  static String lines(List<String> reasons) {
    return reasons.stream()
        .limit(MOST_LINES)
        .map(it -> "\nalso: " + Printable.of(it))
        .collect(joining());
  }

  /** Returns a reason for each finding and problem that is this severe. */
  static List<String> faults(List<Finding> findings, List<Problem> problems, Severity least) {
    return Stream.concat(
            findings.stream().filter(it -> it.severity().isAtLeast(least)).map(Expectation::reason),
            problems.stream().filter(it -> it.severity().isAtLeast(least)).map(Expectation::reason))
        .toList();
  }

  /** Says what a report holds in place of the finding that was wanted. */
  static String instead(List<Finding> findings) {
    return findings.isEmpty() ? "there is no finding" : reason(findings.get(0));
  }

  static String reason(Finding finding) {
    String at =
        finding.diagnosis().evidence().stream()
            .findFirst()
            .map(line -> line.span().toString())
            .orElse("the input");
    return at
        + " has "
        + finding.severity()
        + "["
        + finding.id()
        + "]: "
        + finding.diagnosis().message();
  }

  private static String reason(Problem problem) {
    return problem.span() + " has " + problem.severity() + ": " + problem.message();
  }
}
