package dev.whydns.rules.packet;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.kernel.Sysctl;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.simulation.datapath.Way;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code ip-forward-off}: a query must be forwarded, and the node does not forward. */
public final class ForwardingOff extends Diagnosis {
  static final Rule RULE = Rule.of("ip-forward-off", ForwardingOff::check);

  private final boolean v6;

  private ForwardingOff(Draft draft, Sysctl setting) {
    super(draft);
    v6 = setting == Sysctl.IPV6_FORWARDING;
  }

  /** Tells whether it is IPv6 that is not forwarded. */
  public boolean isV6() {
    return v6;
  }

  private static Stream<ForwardingOff> check(Context context) {
    return Stream.concat(
        Fault.find(Flows.of(context), Way.Ending.NOT_FORWARDED).map(ForwardingOff::of),
        context
            .places()
            .filter(place -> place.kind() == Place.Kind.NODE)
            .flatMap(node -> suspected(context, node).stream()));
  }

  private static ForwardingOff of(Fault fault) {
    Sysctl setting = Sysctl.forwarding(IpFamily.of(fault.transit().asked().address()));
    return withFixes(
        fault.draft(
            setting
                + " is 0 on "
                + fault.node().name()
                + ", so "
                + fault.queries()
                + " are not forwarded"),
        setting,
        fault.node());
  }

  /** Docker turns forwarding on when it starts, so a file that turns it off is only a lead. */
  private static Optional<ForwardingOff> suspected(Context context, Place node) {
    Sysctl setting = Sysctl.IPV4_FORWARDING;
    boolean offAtBoot = offAtBoot(setting, node).isPresent();
    if (!setting.at(node).isUnknown()
        || (!offAtBoot && context.places().allMatch(place -> place.kind() == Place.Kind.NODE))) {
      return Optional.empty();
    }
    List<Evidence> lost = Flows.lostLookups(context, place -> Flows.mayBeGuestOf(place, node));
    if (lost.isEmpty()) {
      return Optional.empty();
    }
    if (!offAtBoot) {
      context.unchecked(setting.need());
      return Optional.empty();
    }
    return Optional.of(
        withFixes(
            error(
                    node.name()
                        + " is set up with "
                        + setting
                        + " = 0, so the queries of its pods and containers are not forwarded")
                .at(node)
                .explaining(lost)
                .toBeConfirmedBy(setting.need()),
            setting,
            node));
  }

  private static Optional<Sysctl.Reading> offAtBoot(Sysctl setting, Place node) {
    return setting.atBoot(node).filter(line -> line.value().equals(Optional.of(0L)));
  }

  private static ForwardingOff withFixes(Draft draft, Sysctl setting, Place node) {
    Optional<Span> line = offAtBoot(setting, node).map(Sysctl.Reading::span);
    line.ifPresent(
        span ->
            draft
                .citing(span, "this turns it off at each boot and each reload")
                .fix(
                    Fix.of("set it to 1 in that file, and run 'sysctl --system'")
                        .editing(Edit.replace(span, setting + " = 1"))));
    return new ForwardingOff(
        draft
            .about(setting)
            .fix(
                "run 'sysctl -w "
                    + setting
                    + "=1'"
                    + (line.isPresent() ? "" : ", and set it in /etc/sysctl.d to keep it")),
        setting);
  }
}
