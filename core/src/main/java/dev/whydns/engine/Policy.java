package dev.whydns.engine;

import dev.whydns.diagnosis.Baseline;
import dev.whydns.diagnosis.DiagnosisId;
import dev.whydns.diagnosis.Inquiry;
import dev.whydns.source.Severity;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What a team wants to hear of. */
public record Policy(
    Predicate<DiagnosisId> selected, Map<DiagnosisId, Severity> severities, Baseline baseline) {
  /** The id under which the engine reports a comment that silences nothing. */
  public static final DiagnosisId UNUSED_SUPPRESSION = DiagnosisId.of("unused-suppression");

  /** The ids that can be chosen like those of rules, though the engine gives them. */
  public static final List<DiagnosisId> ENGINE_IDS = List.of(Inquiry.ID, UNUSED_SUPPRESSION);

  public static final Policy EVERYTHING = new Policy(id -> true, Map.of(), Baseline.empty());

  public Policy {
    severities = Map.copyOf(severities);
  }
}
