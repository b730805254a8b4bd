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
import dev.whydns.trace.Query;
import dev.whydns.view.step.Withheld;
import java.util.List;

/** {@code forwarder-filters-answer}: rebind protection or its like removes a name's address. */
public final class AnswerFiltered extends Diagnosis {
  static final Rule RULE =
      ServerTopics.FORWARDER.rule("forwarder-filters-answer", AnswerFiltered::find);

  private AnswerFiltered(Draft draft) {
    super(draft);
  }

  /**
   * Where the upstream's answer is not known, only an empty answer or the log points to the filter.
   */
  private static List<AnswerFiltered> find(Context context) {
    return Withholding.in(context.view(), Withheld.Cause.FILTER)
        .filter(
            it ->
                it.step().isCertain()
                    ? !it.failures().isEmpty()
                    : it.isSeenAs(SeenLookup.Result.NO_DATA)
                        || it.logged().stream()
                            .anyMatch(line -> line.span().text().contains(" denied for ")))
        .map(AnswerFiltered::describe)
        .toList();
  }

  private static AnswerFiltered describe(Withholding found) {
    Draft draft = found.draft().about(found.domain());
    for (Query asked : found.traces().get(0).upstreamQueries()) {
      if (!found.step().isCertain()
          && found.logged().isEmpty()
          && asked.name().equals(found.step().name())) {
        String name = Printable.shellWord(asked.name().toString());
        draft.toBeConfirmedBy(new Need("dig @" + asked.server().address() + " " + name));
      }
    }
    Fix fix = new ForwarderEdits(found.server(), found.setting()).stopFiltering(found.domain());
    return new AnswerFiltered(draft.fix(fix.loweringSecurity()));
  }
}
