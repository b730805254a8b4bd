package dev.whydns.behaviour;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Diff;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Verification;
import dev.whydns.snapshot.Assumption;
import dev.whydns.source.Edit;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import dev.whydns.source.Span;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a report, or the difference between two, claims. */
final class ReportClaims {
  private static final String ANY_ADDRESS = "192.0.2.53";

  private ReportClaims() {}

  static List<Claim> of(Report report, Request request) {
    List<Claim> claims = new ArrayList<>();
    for (Finding finding : report.findings()) {
      Claim claim = of(finding);
      if (request.has(finding.id().text()) || request.has("all")) {
        addFixes(claim, report, finding, request.has("verify"));
      }
      claims.add(claim);
    }
    for (Problem problem : report.problems()) {
      if (problem.severity().isAtLeast(Severity.WARNING)) {
        claims.add(of(problem));
      }
    }
    for (Report.Unchecked rule : report.unchecked()) {
      if (request.has(rule.id().text())) {
        claims.add(new Claim("unchecked " + rule.id()).with("needs", rule.needs()));
      }
    }
    for (Report.Unexplained failure : report.unexplained()) {
      claims.add(
          new Claim("unexplained " + Claim.lineOf(failure.symptom().span()))
              .with("says", failure.symptom().note())
              .withEach("needs", failure.needs().stream()));
    }
    return claims;
  }

  static List<Claim> of(Diff diff) {
    Map<String, Claim> changes = new LinkedHashMap<>();
    for (Diff.Change change : diff.changes()) {
      String head =
          change.effect()
              + change.lineBefore().map(line -> ", was " + Claim.lineOf(line)).orElse("")
              + change.lineAfter().map(line -> ", is " + Claim.lineOf(line)).orElse("");
      changes
          .computeIfAbsent(head, Claim::new)
          .with(
              "about",
              change.after().lookup().name()
                  + " by "
                  + change.after().client()
                  + change.condition().map(when -> ", " + when).orElse(""));
    }
    List<Claim> claims = new ArrayList<>(changes.values());
    diff.came().forEach(finding -> claims.add(new Claim("came " + finding.id())));
    diff.went().forEach(finding -> claims.add(new Claim("went " + finding.id())));
    diff.newProblems().forEach(problem -> claims.add(of(problem)));
    diff.unmatchedPlaces().forEach(place -> claims.add(new Claim("unmatched " + place)));
    if (diff.lookupsSkipped() > 0) {
      claims.add(new Claim("skipped lookups"));
    }
    return claims;
  }

  private static Claim of(Problem problem) {
    return new Claim("problem in " + Claim.lineOf(problem.span())).with("says", problem.message());
  }

  private static Claim of(Finding finding) {
    Diagnosis diagnosis = finding.diagnosis();
    String blamed =
        diagnosis.evidence().isEmpty()
            ? "no line"
            : Claim.lineOf(diagnosis.evidence().get(0).span());
    return new Claim(
            "%s %s, %s, blames %s"
                .formatted(finding.severity(), finding.id(), finding.certainty(), blamed))
        .withEach("at", finding.where().stream())
        .withEach("cause", finding.causedBy().map(Finding::id).stream())
        .with("says", diagnosis.message())
        .with("about", diagnosis.subject())
        .withEach("fact", factsOf(diagnosis).stream())
        .withEach(
            "cites",
            diagnosis.evidence().stream()
                .map(line -> Claim.quoted(line.span()) + " " + line.note()))
        .withEach("explains", diagnosis.symptoms().stream().map(line -> Claim.lineOf(line.span())))
        .withEach(
            "breaks",
            diagnosis.traces().stream()
                .map(trace -> trace.lookup().name() + " by " + trace.client()))
        .withEach("assumes", diagnosis.assumptions().stream().map(Assumption::id))
        .withEach("needs", diagnosis.needs().stream());
  }

  private static void addFixes(Claim claim, Report report, Finding finding, boolean verify) {
    for (Fix offered : finding.diagnosis().fixes()) {
      claim.with("fix", offered + (offered.lowersSecurity() ? " (lowers security)" : ""));
      Fix fix = offered.missingValue().isPresent() ? offered.withValue(ANY_ADDRESS) : offered;
      if (fix.edits().isEmpty()) {
        continue;
      }
      String edits = String.join(" and ", fix.edits().stream().map(ReportClaims::shown).toList());
      claim.with("edit", edits + (verify ? verdict(WhyDns.verify(report, finding, fix)) : ""));
    }
  }

  private static String verdict(Verification verification) {
    return verification.objection().map(why -> " => unproven: " + why).orElse(" => verified");
  }

  /** Marks an edit within its line, as {@code git diff --word-diff} does. */
  private static String shown(Edit edit) {
    Span span = edit.span();
    String text = span.source().text();
    boolean endsLine = span.text().endsWith("\n");
    String after = endsLine ? "" : text.substring(span.end()).lines().findFirst().orElse("");
    return (text.substring(span.wholeLine().start(), span.start()).stripLeading()
            + (span.length() == 0 ? "" : "[-" + span.text() + "-]")
            + (edit.replacement().isEmpty() ? "" : "{+" + edit.replacement() + "+}")
            + after.stripTrailing())
        .replace("\n", "\\n")
        .replace("\r", "\\r");
  }

  /** Returns what the accessors of the diagnosis's own class give. */
  private static List<String> factsOf(Diagnosis diagnosis) {
    return Stream.of(diagnosis.getClass().getDeclaredMethods())
        .filter(
            method -> method.getModifiers() == Modifier.PUBLIC && method.getParameterCount() == 0)
        .filter(method -> method.getDeclaringClass() != Diagnosis.class)
        .map(method -> method.getName() + "=" + valueOf(method, diagnosis))
        .sorted()
        .toList();
  }

  private static Object valueOf(Method accessor, Diagnosis diagnosis) {
    try {
      return accessor.invoke(diagnosis);
    } catch (ReflectiveOperationException fault) {
      throw new LinkageError(accessor.toString(), fault);
    }
  }
}
