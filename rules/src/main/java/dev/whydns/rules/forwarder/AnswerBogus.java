package dev.whydns.rules.forwarder;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.edits.ForwarderEdits;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Printable;
import dev.whydns.trace.Outcome;
import dev.whydns.view.step.Withheld;
import java.util.List;

/** {@code forwarder-dnssec-fails}: a server that validates rejects its upstream's answers. */
public final class AnswerBogus extends Diagnosis {
  static final Rule RULE = ServerTopics.FORWARDER.rule("forwarder-dnssec-fails", AnswerBogus::find);

  private AnswerBogus(Draft draft) {
    super(draft);
  }

  private static List<AnswerBogus> find(Context context) {
    return Withholding.in(context.view(), Withheld.Cause.VALIDATION)
        .filter(it -> it.step().isCertain() ? it.breaksAnyLookup() : failsAnAnswer(it))
        .map(AnswerBogus::describe)
        .toList();
  }

  /** The upstream is seen to answer, and nothing else in the model makes SERVFAIL of that. */
  private static boolean failsAnAnswer(Withholding found) {
    return found.failures().stream()
        .anyMatch(
            it ->
                it.seen().result() == SeenLookup.Result.SERVFAIL
                    && it.trace().outcome() == Outcome.ANSWERED);
  }

  private static AnswerBogus describe(Withholding found) {
    Draft draft = found.draft().about(found.domain());
    if (!found.step().isCertain()) {
      draft.toBeConfirmedBy(
          new Need("dig +cd " + Printable.shellWord(found.step().name().toString())));
    }
    Fix fix = new ForwarderEdits(found.server(), found.setting()).stopValidating(found.domain());
    return new AnswerBogus(
        draft.fix(
            fix.costing("forged answers for that domain are not detected").loweringSecurity()));
  }
}
