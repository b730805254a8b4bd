package dev.whydns.rules.packet;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.routing.Routing;
import dev.whydns.rules.topic.DatapathTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.text.Printable;
import dev.whydns.view.datapath.Datapath;
import dev.whydns.view.kernel.Egress;
import dev.whydns.view.kernel.Ending;
import dev.whydns.view.kernel.Flow;
import dev.whydns.view.kernel.Transit;
import dev.whydns.view.kernel.Way;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A routing rule or a VPN's catch-all route takes queries into a tunnel, and no reply comes. */
public final class NameserverCaptured extends Diagnosis {
  static final Rule RULE =
      DatapathTopics.ROUTES.rule("nameserver-captured", NameserverCaptured::find);

  /** A priority that comes before the rules of the usual VPNs. */
  private static final long EARLY = 100;

  private final String link;

  private NameserverCaptured(Loss loss, Egress egress) {
    super(
        describe(loss, egress)
            .fix(exempt(loss))
            .fix(
                "use a nameserver that is reached through "
                    + egress.link()
                    + ", and check that the tunnel is up"));
    this.link = egress.link();
  }

  /** Returns the interface that takes the queries. */
  public String link() {
    return link;
  }

  private static List<NameserverCaptured> find(Context context) {
    List<NameserverCaptured> found = new ArrayList<>();
    for (Loss loss : Loss.find(Datapath.of(context.view()).flows(), NameserverCaptured::witness)) {
      found.add(new NameserverCaptured(loss, loss.way().egress().orElseThrow()));
    }
    return found;
  }

  /**
   * The far end of the tunnel may well reach the server, so only a lost lookup speaks against it.
   */
  private static Optional<Loss.Witness> witness(Flow flow) {
    Transit transit = flow.transit();
    Optional<Way> way = transit.surely(Ending.ARRIVES);
    Optional<Egress> egress = way.flatMap(Way::egress).filter(out -> out.usualLink().isPresent());
    if (egress.isEmpty()
        || flow.isSeenToWork()
        || transit.isToAnyServer()
        || transit.isToService()) {
      return Optional.empty();
    }
    // A server on the internet is within reach of any tunnel that works.
    if (!transit.asked().address().isPrivate() && egress.get().silentPeer().isEmpty()) {
      return Optional.empty();
    }
    Need capture = new Need("tcpdump -ni " + Printable.shellWord(egress.get().link()) + " port 53");
    return Optional.of(new Loss.Witness(flow, way.get(), Optional.of(capture)));
  }

  private static Draft describe(Loss loss, Egress egress) {
    String message = "%s routes %s into %s in place of %s, and no reply comes back from there";
    List<Evidence> cause = new ArrayList<>(egress.evidence());
    egress
        .silentPeer()
        .ifPresent(peer -> cause.add(new Evidence(peer, "this peer has never answered")));
    return loss.draft(
        loss.severity(),
        message.formatted(
            loss.node(), loss.queries(), egress.link(), egress.usualLink().orElseThrow()),
        cause);
  }

  private static Fix exempt(Loss loss) {
    Egress egress = loss.way().egress().orElseThrow();
    String ip = loss.family() == IpFamily.IPV4 ? "ip" : "ip -6";
    IpAddress server = loss.transit().asked().address();
    long priority =
        Math.min(EARLY, egress.rule().map(rule -> Math.max(0, rule.priority() - 1)).orElse(EARLY));
    String command =
        egress.route().orElseThrow().table().equals(Routing.MAIN)
            ? "%s route add %s via GATEWAY dev %s"
                .formatted(ip, server, Printable.shellWord(egress.usualLink().orElseThrow()))
            : "%s rule add to %s lookup main priority %s".formatted(ip, server, priority);
    return Fix.of("keep the nameserver out of the tunnel: " + command)
        .costing("the local network sees the queries")
        .loweringSecurity();
  }
}
