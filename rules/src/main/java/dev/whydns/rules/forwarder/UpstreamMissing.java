package dev.whydns.rules.forwarder;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.edits.ForwarderEdits;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.source.Span;
import dev.whydns.view.step.Withheld;
import java.util.List;

/** {@code forwarder-no-upstream}: a server has no upstream that it will ask. */
public final class UpstreamMissing extends Diagnosis {
  static final Rule RULE =
      ServerTopics.FORWARDER.rule("forwarder-no-upstream", UpstreamMissing::find);

  private UpstreamMissing(Withholding found) {
    super(found.draft().fix(fix(found)));
  }

  /** A server without any upstream may be meant for its own names only. */
  private static List<UpstreamMissing> find(Context context) {
    return Withholding.in(context.view(), Withheld.Cause.NO_UPSTREAM)
        .filter(
            it -> it.step().address().isPresent() ? it.breaksAnyLookup() : it.breaksItsClients())
        .map(UpstreamMissing::new)
        .toList();
  }

  private static Fix fix(Withholding found) {
    Span setting = found.lines().get(found.lines().size() - 1).span();
    ForwarderEdits edits = new ForwarderEdits(found.server(), setting);
    return found.step().address().map(edits::allowUpstream).orElseGet(edits::addUpstream);
  }
}
