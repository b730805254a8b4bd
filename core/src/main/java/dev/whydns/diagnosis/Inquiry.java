package dev.whydns.diagnosis;

import dev.whydns.source.Evidence;
import dev.whydns.source.Severity;
import java.util.List;

/** What can be reasoned back from a failure that no finding accounts for. */
public interface Inquiry {
  /** The id by which such failures are skipped, silenced or given another severity. */
  DiagnosisId ID = DiagnosisId.of("unexplained-failure");

  /** Returns the line that shows the failure. */
  Evidence symptom();

  /** Returns {@link Severity#ERROR}, but for a server that may have been stopped on purpose. */
  Severity severity();

  /** Returns a name for this failure that does not depend on line numbers. */
  String key();

  /** Returns what the way in which it ended proves. */
  String proves();

  /** Returns what cannot be the cause, each with its reason. */
  List<String> ruledOut();

  /** Returns what is assumed about where the lookup ran, each on the words that suggest it. */
  List<Evidence> clues();

  /** Returns what may be the cause, the likeliest first. */
  List<Suspect> suspects();
}
