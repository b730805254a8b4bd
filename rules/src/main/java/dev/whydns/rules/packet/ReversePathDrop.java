package dev.whydns.rules.packet;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.DatapathTopics;
import dev.whydns.text.Printable;
import dev.whydns.view.datapath.Datapath;
import dev.whydns.view.kernel.Ending;
import dev.whydns.view.kernel.Flow;
import java.util.List;

/** Reverse-path filtering drops a packet that comes in by another link than leads back. */
public final class ReversePathDrop extends Diagnosis {
  static final Rule RULE =
      DatapathTopics.REVERSE_PATH.rule("reverse-path-drop", ReversePathDrop::find);

  private ReversePathDrop(Loss loss) {
    super(
        describe(loss)
            .fix("route the packet's source through the link on which it comes in")
            .fix(loosen(loss)));
  }

  private static List<ReversePathDrop> find(Context context) {
    List<Flow> flows = Datapath.of(context.view()).flows();
    return Loss.find(flows, Ending.REVERSE_PATH).stream().map(ReversePathDrop::new).toList();
  }

  private static Draft describe(Loss loss) {
    String message =
        "%s fail, as rp_filter on %s drops a packet of theirs that comes in by %s while the route"
            + " back to its source does not";
    return loss.draft(
        message.formatted(
            loss.queries(), loss.node(), loss.way().arrivalLink().orElse("one link")));
  }

  /** sysctl reads a dot in the name of a link as a slash. */
  private static Fix loosen(Loss loss) {
    String link = loss.way().arrivalLink().orElse("all").replace('.', '/');
    return Fix.of(
            "use loose mode: sysctl -w "
                + Printable.shellWord("net.ipv4.conf." + link + ".rp_filter")
                + "=2")
        .costing("packets with a forged source are harder to keep out")
        .loweringSecurity();
  }
}
