package dev.whydns.rules.packet;

import dev.whydns.coredns.log.LogEntry;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.topic.DatapathTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Span;
import dev.whydns.view.datapath.Datapath;
import dev.whydns.view.kernel.Bridge;
import dev.whydns.view.kernel.Ending;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A query leaves the node with a pod's or container's own address. */
public final class MasqueradeMissing extends Diagnosis {
  static final Rule RULE =
      DatapathTopics.MASQUERADE.rule("masquerade-missing", MasqueradeMissing::find);

  private final Cidr source;

  private MasqueradeMissing(Draft draft, Cidr source) {
    super(draft);
    this.source = source;
  }

  /** Returns the addresses that are not masqueraded. */
  public Cidr source() {
    return source;
  }

  private static List<MasqueradeMissing> find(Context context) {
    Datapath datapath = Datapath.of(context.view());
    List<MasqueradeMissing> found = new ArrayList<>();
    for (Loss loss : Loss.find(datapath.flows(), Ending.UNMASQUERADED)) {
      Cidr range = loss.sources().orElseThrow();
      found.add(new MasqueradeMissing(mend(describe(loss, range), loss, range), range));
    }
    context
        .places()
        .flatMap(place -> place.all(LogEntry.UpstreamFailure.class).stream())
        .flatMap(line -> fromLog(datapath, line).stream())
        .findFirst()
        .ifPresent(found::add);
    return found;
  }

  /** A plugin that is told not to masquerade accounts for CoreDNS's timeouts. */
  private static Optional<MasqueradeMissing> fromLog(
      Datapath datapath, LogEntry.UpstreamFailure line) {
    Optional<IpAddress> source = line.source().filter(IpAddress::isPrivate);
    if (line.cause() != LogEntry.Cause.TIMEOUT || source.isEmpty()) {
      return Optional.empty();
    }
    Cidr pod = Cidr.of(source.get());
    return line.upstream()
        .flatMap(upstream -> datapath.masqueradeTurnedOffFor(upstream.address()))
        .map(setting -> new MasqueradeMissing(describe(line, setting), pod));
  }

  private static Draft describe(Loss loss, Cidr range) {
    String message =
        "%s leave %s with a source in %s, which no rule masquerades, so no reply finds its way"
            + " back";
    return loss.draft(message.formatted(loss.queries(), loss.node(), range))
        .about(range)
        .citing(loss.kernel().bridgeOf(range).map(Bridge::evidence).orElse(List.of()));
  }

  private static Draft describe(LogEntry.UpstreamFailure line, Span setting) {
    String message =
        "the CNI plugin is told not to masquerade, so CoreDNS's queries leave for %s from %s, which"
            + " no reply can reach";
    return error(message.formatted(line.upstream().orElseThrow(), line.source().orElseThrow()))
        .citing(setting, "this turns masquerading off")
        .explaining(line.evidence())
        .toBeConfirmedBy(new Need("iptables-save -t nat"))
        .fix("turn masquerading on, or route the pod range in the network outside");
  }

  private static Draft mend(Draft draft, Loss loss, Cidr range) {
    String bridge = loss.kernel().bridgeOf(range).map(Bridge::name).orElse("");
    if (loss.transit().sender().isPod()) {
      draft.fix("have the CNI plugin masquerade the range that the pods really use");
    } else if (bridge.startsWith("docker") || bridge.startsWith("br-")) {
      draft.fix(
          "restart Docker, with \"iptables\" and \"ip-masq\" left on, so that it writes its rules"
              + " again");
    }
    return draft.fix(FirewallFixes.masquerade(loss.kernel(), range));
  }
}
