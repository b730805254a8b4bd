package dev.whydns.lsp;

import static java.util.stream.Collectors.toSet;

import dev.whydns.diagnosis.Certainty;
import dev.whydns.diagnosis.Finding;
import dev.whydns.source.Evidence;
import dev.whydns.source.Severity;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DiagnosticRelatedInformation;
import org.eclipse.lsp4j.DiagnosticSeverity;

/** The findings and problems that show in one document. */
final class Diagnostics {
  private static final int MOST = 500;

  private Diagnostics() {}

  static List<Diagnostic> of(Document document) {
    List<Diagnostic> findings =
        document.report().findings().stream()
            .flatMap(finding -> of(document, finding).stream())
            .toList();
    Set<List<Object>> diagnosed =
        findings.stream().map(Diagnostics::lineAndSeverity).collect(toSet());
    Stream<Diagnostic> problems =
        document.report().problems().stream()
            .filter(problem -> document.holds(problem.span()))
            .map(
                problem ->
                    new Diagnostic(
                        Ranges.of(problem.span()),
                        problem.message(),
                        severity(problem.severity()),
                        "whydns"))
            .filter(problem -> !diagnosed.contains(lineAndSeverity(problem)));
    return Stream.concat(findings.stream(), problems).limit(MOST).toList();
  }

  /** A file that only leads to the fault gets a note, since the user may be editing that one. */
  static Optional<Diagnostic> of(Document document, Finding finding) {
    List<Evidence> chain = finding.diagnosis().evidence();
    return chain.stream()
        .filter(line -> document.holds(line.span()))
        .findFirst()
        .map(
            line -> {
              boolean blamed = line.equals(chain.get(0));
              String doubt = finding.certainty() == Certainty.LIKELY ? "likely: " : "";
              String elsewhere =
                  blamed ? "" : " (the line to blame is " + chain.get(0).span() + ")";
              Diagnostic diagnostic =
                  new Diagnostic(
                      Ranges.of(line.span()),
                      doubt + finding.diagnosis().message() + elsewhere,
                      severity(blamed ? finding.severity() : Severity.INFO),
                      "whydns",
                      finding.id().text());
              diagnostic.setRelatedInformation(
                  chain.stream()
                      .filter(other -> !other.equals(line))
                      .flatMap(other -> related(document, other).stream())
                      .toList());
              return diagnostic;
            });
  }

  private static Optional<DiagnosticRelatedInformation> related(Document document, Evidence line) {
    return document
        .locationOf(line.span())
        .map(at -> new DiagnosticRelatedInformation(at, line.note()));
  }

  private static List<Object> lineAndSeverity(Diagnostic diagnostic) {
    return List.of(diagnostic.getRange().getStart().getLine(), diagnostic.getSeverity());
  }

  private static DiagnosticSeverity severity(Severity severity) {
    return switch (severity) {
      case ERROR -> DiagnosticSeverity.Error;
      case WARNING -> DiagnosticSeverity.Warning;
      case INFO -> DiagnosticSeverity.Information;
    };
  }
}
