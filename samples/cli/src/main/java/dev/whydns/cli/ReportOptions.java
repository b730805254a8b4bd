package dev.whydns.cli;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Baseline;
import dev.whydns.diagnosis.Report;
import dev.whydns.loader.Project;
import dev.whydns.render.JsonRenderer;
import dev.whydns.render.SarifRenderer;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Severity;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how a report is printed, and when it counts as a failure. */
final class ReportOptions {
  enum Format {
    TEXT,
    JSON,
    SARIF,
    BASELINE
  }

  private static final int MOST_VERIFIED = 25;
  private static final long MOST_CHARACTERS_REREAD = 4_000_000;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json, sarif or baseline.")
  private Format format = Format.TEXT;

  @Option(
      names = "--fail-on",
      paramLabel = "SEVERITY",
      description = "error (the default), warning or info.")
  private @Nullable Severity failOn;

  boolean isBaseline() {
    return format == Format.BASELINE;
  }

  /** Verifies the fixes, prints the report, and returns the exit status. */
  int print(Report checked, Terminal terminal) {
    return print(checked, terminal, Project.standard());
  }

  int print(Report checked, Terminal terminal, Project project) {
    Report report = WhyDns.verify(checked, fixesToVerify(checked.snapshot()));
    switch (format) {
      case TEXT -> terminal.out().print(terminal.renderer().render(report));
      case SARIF ->
          SarifRenderer.create()
              .withPages(id -> RulePage.of(id).map(RulePage::markdown))
              .write(report, terminal.out());
      case BASELINE -> terminal.out().print(Baseline.of(report).text());
      case JSON -> JsonRenderer.create().write(report, terminal.out());
    }
    if (!report.crashes().isEmpty()) {
      return Main.REFUSED;
    }
    return format != Format.BASELINE && report.failsAt(failOn == null ? project.failOn() : failOn)
        ? Main.FOUND
        : Main.CLEAN;
  }

  /** Each verification reads the input again, so a large input gets fewer. */
  private static int fixesToVerify(Snapshot snapshot) {
    long characters =
        snapshot.sourcesRead().stream().mapToLong(source -> source.text().length()).sum();
    return (int) Math.min(MOST_VERIFIED, MOST_CHARACTERS_REREAD / (characters + 1));
  }
}
