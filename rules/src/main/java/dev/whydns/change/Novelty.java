package dev.whydns.change;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.Report;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds what one report has and another lacks, whatever the line numbers. */
final class Novelty {
  private Novelty() {}

  /** Returns the errors and warnings of a kind that is new, more frequent or more severe. */
  static List<Finding> alarms(Report before, Report after) {
    List<Finding> alarms =
        all(after).filter(each -> each.severity().isAtLeast(Severity.WARNING)).toList();
    List<Finding> earlier = new ArrayList<>(all(before).toList());
    List<Finding> unmatched =
        unmatched(earlier, alarms, each -> List.of(each.key(), each.severity()));
    unmatched = unmatched(earlier, unmatched, each -> List.of(each.id(), each.severity()));
    // A warning in place of an error of its kind is no news.
    earlier.removeIf(each -> each.severity() != Severity.ERROR);
    return unmatched(earlier, unmatched, Finding::id);
  }

  /** A fault is one whether or not it is reported. */
  static Stream<Finding> all(Report report) {
    return Stream.concat(report.findings().stream(), report.silenced().stream());
  }

  /** Returns the new problems. A warning on a line that was faulty already is not new. */
  static List<Problem> problems(Report before, Report after) {
    Set<String> faulty = new HashSet<>();
    before.problems().forEach(each -> faulty.add(lineOf(each.span())));
    all(before)
        .flatMap(each -> each.diagnosis().evidence().stream().limit(1))
        .forEach(blamed -> faulty.add(lineOf(blamed.span())));
    return unmatched(
        new ArrayList<>(before.problems()),
        after.problems().stream()
            .filter(each -> each.severity().isAtLeast(Severity.WARNING))
            .filter(
                each -> each.severity() == Severity.ERROR || !faulty.contains(lineOf(each.span())))
            .toList(),
        problem -> problem.message().replaceAll("\\bline \\d+", ""));
  }

  private static String lineOf(Span span) {
    return span.wholeLine().text().strip();
  }

  /**
   * Pairs items off by a trait. Takes the paired ones out of {@code earlier}, and returns the later
   * ones left.
   */
  static <T> List<T> unmatched(List<T> earlier, List<T> later, Function<T, ?> trait) {
    ListMultimap<Object, T> waiting = LinkedListMultimap.create();
    earlier.forEach(item -> waiting.put(trait.apply(item), item));
    Set<T> paired = new HashSet<>();
    List<T> left = new ArrayList<>();
    for (T item : later) {
      List<T> alike = waiting.get(trait.apply(item));
      if (alike.isEmpty()) {
        left.add(item);
      } else {
        paired.add(alike.remove(0));
      }
    }
    earlier.removeAll(paired);
    return left;
  }
}
