package dev.whydns.parsers.draft;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.whydns.snapshot.InputReading;
import dev.whydns.source.Evidence;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What the readers passed over, and how each source ends because of it. */
final class Omissions {
  private final Map<Span, Evidence> noted = new LinkedHashMap<>();

  void add(Span span, String reason) {
    noted.putIfAbsent(span, new Evidence(span, reason));
  }

  void withdraw(Predicate<Span> replaced) {
    noted.keySet().removeIf(replaced);
  }

  /**
   * Sorts the omissions by source. An error or a warning is about the real program, but a mere
   * remark always says that whydns left something out or had to guess.
   */
  List<InputReading> readings(List<Source> sourcesRead, Collection<Problem> problems) {
    for (Problem problem : problems) {
      if (problem.severity() == Severity.INFO) {
        add(problem.span(), problem.message());
      }
    }
    Set<Source> read = new HashSet<>(sourcesRead);
    ListMultimap<Source, Evidence> bySource = LinkedListMultimap.create();
    noted.values().stream()
        .sorted(Comparator.comparing(Evidence::span, Span.READING_ORDER))
        .forEachOrdered(omission -> bySource.put(given(omission.span().source(), read), omission));
    List<InputReading> readings = new ArrayList<>();
    for (Source source : sourcesRead) {
      readings.add(InputReading.read(source, bySource.removeAll(source)));
    }
    for (Source source : bySource.keySet()) {
      readings.add(InputReading.skipped(source, bySource.get(source)));
    }
    readings.sort(Comparator.comparing(reading -> reading.source().name()));
    return readings;
  }

  private static Source given(Source part, Set<Source> read) {
    return read.contains(part) ? part : part.parent().map(outer -> given(outer, read)).orElse(part);
  }
}
