package dev.whydns.engine;

import dev.whydns.diagnosis.Baseline;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.DiagnosisId;
import dev.whydns.diagnosis.Finding;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Problem;
import dev.whydns.source.Span;
import dev.whydns.suppression.Suppression;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Takes out of one run what a policy or a comment silences, and keeps track of it. */
final class Silencer {

  private record Target(DiagnosisId id, Span line) {}

  private final Snapshot snapshot;
  private final Policy policy;
  private final Map<Target, Suppression> suppressions = new LinkedHashMap<>();
  private final Set<Target> used = new HashSet<>();
  private final List<Finding> silenced = new ArrayList<>();

  Silencer(Snapshot snapshot, Policy policy) {
    this.snapshot = snapshot;
    this.policy = policy;
    snapshot
        .shared(Suppression.class)
        .forEach(one -> suppressions.put(new Target(one.id(), one.line()), one));
  }

  /** Applies the selection, the comments and the severities, which bear on rank and cause. */
  List<WeighedFinding> beforeRanking(List<WeighedFinding> found, Set<DiagnosisId> known) {
    List<WeighedFinding> kept = new ArrayList<>();
    for (WeighedFinding finding : found) {
      if (isLeftOut(finding)) {
        silenced.add(finding);
      } else {
        kept.add(finding);
      }
    }
    suppressions.forEach(
        (target, suppression) -> {
          if (!used.contains(target)
              && policy.selected().test(Policy.UNUSED_SUPPRESSION)
              && (policy.selected().test(target.id()) || !known.contains(target.id()))) {
            kept.add(
                WeighedFinding.of(Policy.UNUSED_SUPPRESSION, unused(suppression, known), snapshot));
          }
        });
    return kept.stream().map(this::withChosenSeverity).toList();
  }

  /** Applies the whole policy to a failure, which takes no part in the ranking. */
  Optional<Finding> admit(WeighedFinding failure) {
    if (isLeftOut(failure) || policy.baseline().accepts(failure)) {
      silenced.add(failure);
      return Optional.empty();
    }
    return Optional.of(withChosenSeverity(failure));
  }

  private boolean isLeftOut(Finding finding) {
    return isSuppressed(finding) || !policy.selected().test(finding.id());
  }

  private WeighedFinding withChosenSeverity(WeighedFinding finding) {
    return finding.withSeverity(policy.severities().getOrDefault(finding.id(), finding.severity()));
  }

  /** Applies the baseline, which holds the keys that a report shows. */
  List<Finding> afterRanking(List<Finding> ranked) {
    Baseline baseline = policy.baseline();
    ranked.stream().filter(baseline::accepts).forEach(silenced::add);
    return ranked.stream()
        .filter(finding -> !baseline.accepts(finding))
        .map(
            finding ->
                finding.causedBy().filter(baseline::accepts).isPresent()
                        && finding instanceof WeighedFinding weighed
                    ? weighed.alone()
                    : finding)
        .toList();
  }

  List<Finding> silenced() {
    return List.copyOf(silenced);
  }

  /** A parser often remarks on the line that a rule blames, and the team has ruled on that line. */
  List<Problem> problems(List<Finding> reported) {
    Set<Span> settled = new HashSet<>();
    Stream.concat(
            silenced.stream(),
            reported.stream().filter(finding -> policy.severities().containsKey(finding.id())))
        .forEach(finding -> blamedLine(finding).ifPresent(settled::add));
    Stream<Problem> left =
        snapshot.problems().stream()
            .filter(
                problem -> problem.span().end() == 0 || !settled.contains(lineOf(problem.span())))
            .filter(problem -> !policy.baseline().accepts(problem, snapshot));
    return Stream.concat(left, reported.stream().flatMap(this::newPlaces)).toList();
  }

  /** A finding names only the first of its places, which may be one that is accepted. */
  private Stream<Problem> newPlaces(Finding finding) {
    List<Place> added = policy.baseline().notAcceptedIn(finding);
    if (added.isEmpty() || added.size() == finding.diagnosis().affected().size()) {
      return Stream.empty();
    }
    String message =
        finding.id() + " is new for " + Prose.list(added) + "; the baseline accepts it elsewhere";
    // As a whole source's, since a problem on a line that a finding blames is not shown.
    return blamedLine(finding).stream()
        .map(line -> Problem.info(line.source().span(0, 0), message));
  }

  private boolean isSuppressed(Finding finding) {
    Optional<Target> target =
        blamedLine(finding)
            .map(line -> new Target(finding.id(), line))
            .filter(suppressions::containsKey);
    target.ifPresent(used::add);
    return target.isPresent();
  }

  private static Diagnosis unused(Suppression suppression, Set<DiagnosisId> known) {
    DiagnosisId id = suppression.id();
    String message =
        known.contains(id)
            ? "this comment silences nothing: no " + id + " finding blames the line under it"
            : "this comment silences nothing: no rule of this check is called "
                + id
                + Prose.suggestion(
                    id.text(), known.stream().map(DiagnosisId::text).sorted().toList());
    return Diagnosis.warning(message)
        .citing(suppression.comment(), "")
        .fix("delete the comment, or move it above the line that the finding blames")
        .build();
  }

  private static Optional<Span> blamedLine(Finding finding) {
    return finding.diagnosis().evidence().stream().findFirst().map(line -> lineOf(line.span()));
  }

  private static Span lineOf(Span span) {
    return span.original().wholeLine();
  }
}
