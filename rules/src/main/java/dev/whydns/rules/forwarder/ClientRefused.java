package dev.whydns.rules.forwarder;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.edits.ForwarderEdits;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.view.step.Withheld;
import java.util.List;

/** {@code forwarder-refuses-client}: a server does not admit a client that is set to use it. */
public final class ClientRefused extends Diagnosis {
  static final Rule RULE =
      ServerTopics.FORWARDER.rule("forwarder-refuses-client", ClientRefused::find);

  private ClientRefused(Withholding found) {
    super(found.draft().about(found.step().address().orElseThrow()).fix(fix(found)));
  }

  private static List<ClientRefused> find(Context context) {
    return Withholding.in(context.view(), Withheld.Cause.CLIENT, Withheld.Cause.ADDRESS)
        .filter(Withholding::breaksItsClients)
        .map(ClientRefused::new)
        .toList();
  }

  private static Fix fix(Withholding found) {
    IpAddress address = found.step().address().orElseThrow();
    ForwarderEdits edits = new ForwarderEdits(found.server(), found.setting());
    return found.step().cause().equals(Withheld.Cause.ADDRESS)
        ? edits.serve(address)
        : edits.admit(address);
  }
}
