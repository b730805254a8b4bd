package dev.whydns.rules.resolved;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.resolved.Assignment;
import dev.whydns.rules.resolved.ResolvedUse.Attempt;
import dev.whydns.rules.topic.Topic;
import dev.whydns.source.Severity;
import dev.whydns.symptom.FailedValidation;
import dev.whydns.symptom.SeenLookup;
import java.util.List;
import java.util.Optional;

/**
 * {@code resolved-dnssec-fails}: systemd-resolved throws answers away because it cannot validate
 * them.
 */
public final class ValidationFails extends Diagnosis {
  static final Rule RULE =
      ResolvedUse.rule(
          Topic.of(SeenLookup.class, FailedValidation.class),
          "resolved-dnssec-fails",
          ValidationFails::find);

  private static final String WRONG_CLOCK = "signature-expired";

  private final String reason;

  private ValidationFails(Draft draft, String reason) {
    super(draft);
    this.reason = reason;
  }

  /** Returns resolved's own word for the fault, such as {@code no-signature}. */
  public String reason() {
    return reason;
  }

  private static List<ValidationFails> find(ResolvedUse use) {
    List<FailedValidation> logged = use.here().place().all(FailedValidation.class);
    if (logged.isEmpty()) {
      return List.of();
    }
    String reason = logged.get(logged.size() - 1).reason();
    List<Attempt> failures =
        use.failures(route -> !route.scopes().isEmpty())
            .filter(failure -> !failure.endedIn(SeenLookup.Result.NXDOMAIN))
            .toList();
    String message =
        "systemd-resolved throws answers away, because they fail DNSSEC validation (%s)";
    Severity severity = failures.isEmpty() ? Severity.WARNING : Severity.ERROR;
    Draft draft = Diagnosis.draft(severity, message.formatted(reason)).about("DNSSEC");
    Optional<Assignment> setting = use.resolved().settings().assignment("DNSSEC");
    setting.ifPresent(line -> draft.citing(line.span(), "this turns validation on"));
    logged.forEach(line -> draft.explaining(line.evidence()));
    addFixes(draft, reason);
    return List.of(new ValidationFails(use.support(draft, failures), reason));
  }

  private static void addFixes(Draft draft, String reason) {
    draft.fix(
        reason.equals(WRONG_CLOCK)
            ? "set the clock, and give the time service an address instead of a name"
            : "use an upstream server that passes DNSSEC records on, or exempt a private domain"
                + " with a negative trust anchor");
    draft.fix(
        Fix.of("set DNSSEC=no in resolved.conf, and restart systemd-resolved")
            .costing("forged answers are not detected"));
  }
}
