package dev.whydns.rules.packet;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.rules.topic.DatapathTopics;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.view.datapath.Datapath;
import dev.whydns.view.kernel.Ending;
import dev.whydns.view.kernel.Kernel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A query must be forwarded, and the node does not forward. */
public final class ForwardingOff extends Diagnosis {
  static final Rule RULE = DatapathTopics.FORWARDING.rule("ip-forward-off", ForwardingOff::find);

  private final IpFamily family;

  private ForwardingOff(Draft draft, Kernel kernel, IpFamily family) {
    super(mend(draft.about(setting(family)), setting(family), kernel.forwardingOffAtBoot(family)));
    this.family = family;
  }

  /** Tells whether it is IPv6 that is not forwarded. */
  public boolean isV6() {
    return family == IpFamily.IPV6;
  }

  private static List<ForwardingOff> find(Context context) {
    Datapath datapath = Datapath.of(context.view());
    List<ForwardingOff> found = new ArrayList<>();
    for (Loss loss : Loss.find(datapath.flows(), Ending.NOT_FORWARDED)) {
      found.add(new ForwardingOff(describe(loss), loss.kernel(), loss.family()));
    }
    if (!datapath.lostLookups(place -> place.kind() != Place.Kind.NODE).isEmpty()) {
      context
          .places()
          .filter(place -> place.kind() == Place.Kind.NODE)
          .forEach(node -> fromFile(context, datapath.kernelOf(node)).ifPresent(found::add));
    }
    return found;
  }

  /** Docker turns forwarding on when it starts, so a file that turns it off is only a lead. */
  private static Optional<ForwardingOff> fromFile(Context context, Kernel kernel) {
    Fact<Boolean> forwards = kernel.forwards(IpFamily.IPV4);
    List<Evidence> lost = Datapath.of(context.view()).lostLookups(kernel::mayCarry);
    if (!forwards.isUnknown() || lost.isEmpty()) {
      return Optional.empty();
    }
    if (kernel.forwardingOffAtBoot(IpFamily.IPV4).isEmpty()) {
      forwards.need().ifPresent(context::unchecked);
      return Optional.empty();
    }
    Draft draft = describe(kernel.place()).explaining(lost).restingOn(forwards);
    return Optional.of(new ForwardingOff(draft, kernel, IpFamily.IPV4));
  }

  private static Draft describe(Loss loss) {
    String message = "%s is 0 on %s, so %s are not forwarded";
    return loss.draft(message.formatted(setting(loss.family()), loss.node(), loss.queries()));
  }

  private static Draft describe(Place node) {
    String message =
        "%s is set up with %s = 0, so the queries of its pods and containers are not forwarded";
    return error(message.formatted(node.name(), setting(IpFamily.IPV4))).at(node);
  }

  private static String setting(IpFamily family) {
    return family == IpFamily.IPV4 ? "net.ipv4.ip_forward" : "net.ipv6.conf.all.forwarding";
  }

  private static Draft mend(Draft draft, String setting, Optional<Span> offAtBoot) {
    String now = "run 'sysctl -w " + setting + "=1'";
    if (offAtBoot.isEmpty()) {
      return draft.fix(now + ", and set it in /etc/sysctl.d to keep it");
    }
    return draft
        .citing(offAtBoot.get(), "this turns it off at each boot and each reload")
        .fix(
            Fix.of("set it to 1 in that file, and run 'sysctl --system'")
                .editing(Edit.replace(offAtBoot.get(), setting + " = 1")))
        .fix(now);
  }
}
