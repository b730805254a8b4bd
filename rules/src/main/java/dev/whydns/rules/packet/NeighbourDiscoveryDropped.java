package dev.whydns.rules.packet;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.DatapathTopics;
import dev.whydns.view.datapath.Datapath;
import dev.whydns.view.kernel.Ending;
import java.util.List;

/** The firewall stops the ICMPv6 by which hosts on a link find each other, so no query leaves. */
public final class NeighbourDiscoveryDropped extends Diagnosis {
  static final Rule RULE =
      DatapathTopics.FIREWALL.rule("neighbour-discovery-dropped", NeighbourDiscoveryDropped::find);

  private NeighbourDiscoveryDropped(Datapath datapath, Loss loss) {
    super(describe(loss).fix(new FirewallFixes(datapath, loss).acceptNeighbourDiscovery()));
  }

  private static List<NeighbourDiscoveryDropped> find(Context context) {
    Datapath datapath = Datapath.of(context.view());
    return Loss.find(datapath.flows(), Ending.NEIGHBOUR_DISCOVERY_DROPPED).stream()
        .map(loss -> new NeighbourDiscoveryDropped(datapath, loss))
        .toList();
  }

  private static Draft describe(Loss loss) {
    String message =
        "the firewall of %s stops IPv6 neighbour discovery, so the next host is not found, and %s"
            + " fail";
    return loss.draft(message.formatted(loss.node(), loss.queries()));
  }
}
