package dev.whydns.parsers.draft;

import dev.whydns.parsers.yaml.YamlParser;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.template.Placeholders;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The files that a walk came upon and that need not be about DNS, so that their faults may not be
 * ours.
 */
final class FoundFiles {
  private static final Pattern IN_CHART = Pattern.compile("(?:^|/)templates/.*");

  private final Set<Source> found = new HashSet<>();
  private final Map<Span, Boolean> bearing = new HashMap<>();
  private final Set<String> charts = new HashSet<>();

  void add(Source file) {
    found.add(file);
  }

  /** Tells whether a span is in such a file, and in a document with no bearing on lookups. */
  boolean isBeside(Span span) {
    return found.contains(span.source())
        && !bearing.computeIfAbsent(Bearing.documentAround(span), Bearing::isIn);
  }

  /** A template is how repositories are kept, so it gets a remark, and a chart only one. */
  Optional<Problem> weigh(Problem problem) {
    if (isBeside(problem.span())) {
      return Optional.empty();
    }
    Source file = problem.span().source();
    while (!found.contains(file) && file.parent().isPresent()) {
      file = file.parent().get();
    }
    if (!found.contains(file) || !comesOfTemplating(problem, file)) {
      return Optional.of(problem);
    }
    String chart = IN_CHART.matcher(file.name()).replaceFirst("");
    String message =
        chart.equals(file.name())
                || file.parent().isPresent()
                || !file.name().matches(".*\\.(?:ya?ml|tpl)")
            ? "this template was not rendered, so it was checked in part at most"
            : "the templates of this chart were checked in part at most; --render runs helm on it";
    return charts.add(chart)
        ? Optional.of(Problem.info(problem.span(), message))
        : Optional.empty();
  }

  private static boolean comesOfTemplating(Problem problem, Source file) {
    if (problem.severity() != Severity.ERROR) {
      return YamlParser.losesText(problem);
    }
    return problem.message().startsWith("this YAML document")
        && (file.parent().isPresent()
            || !file.name().matches(".*\\.(?:ya?ml|json)")
            || Placeholders.isIn(problem.span().wholeLine().text()));
  }
}
