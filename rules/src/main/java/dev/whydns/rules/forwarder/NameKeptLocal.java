package dev.whydns.rules.forwarder;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.edits.ForwarderEdits;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.view.step.Withheld;
import java.util.ArrayList;
import java.util.List;

/** {@code forwarder-keeps-name-local}: a local zone takes a name that only an upstream has. */
public final class NameKeptLocal extends Diagnosis {
  static final Rule RULE =
      ServerTopics.FORWARDER.rule("forwarder-keeps-name-local", NameKeptLocal::find);

  private NameKeptLocal(Withholding found, Fix fix) {
    super(found.draft().fix(fix));
  }

  /** Local zones are there to deny names, so one is a fault only if it hides a forward zone. */
  private static List<NameKeptLocal> find(Context context) {
    List<NameKeptLocal> found = new ArrayList<>();
    for (Withholding kept :
        Withholding.in(context.view(), Withheld.Cause.SHADOWED, Withheld.Cause.LOCAL_ZONE)
            .toList()) {
      ForwarderEdits edits = new ForwarderEdits(kept.server(), kept.setting());
      if (kept.step().cause().equals(Withheld.Cause.SHADOWED) && kept.breaksAnyLookup()) {
        found.add(new NameKeptLocal(kept, edits.unshadow(kept.domain())));
      } else if (!kept.failures().isEmpty()) {
        found.add(new NameKeptLocal(kept, edits.release(kept.step().name())));
      }
    }
    return found;
  }
}
