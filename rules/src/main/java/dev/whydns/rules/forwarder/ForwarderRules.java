package dev.whydns.rules.forwarder;

import dev.whydns.diagnosis.Rule;
import java.util.List;

/** The rules about dnsmasq, unbound and BIND. */
public final class ForwarderRules {
  private ForwarderRules() {}

  public static List<Rule> all() {
    return List.of(
        ClientRefused.RULE,
        AnswerFiltered.RULE,
        NameKeptLocal.RULE,
        UpstreamMissing.RULE,
        AnswerBogus.RULE);
  }
}
