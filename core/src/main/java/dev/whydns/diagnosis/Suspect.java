package dev.whydns.diagnosis;

import dev.whydns.snapshot.Need;

/** A way to lose a lookup that fits a failure, and that the input has not ruled out. */
public interface Suspect {
  /** Returns the kind of fault, such as {@code no-such-service}. Later releases may add kinds. */
  DiagnosisId id();

  /** Returns what would be wrong, in the user's own names and addresses. */
  String message();

  /** Returns the command whose output confirms this suspect or clears it. */
  Need command();

  /** Returns where to run the command, as in "in the pod". */
  String where();
}
