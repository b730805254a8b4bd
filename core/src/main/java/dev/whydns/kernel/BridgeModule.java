package dev.whydns.kernel;

import dev.whydns.netfilter.IpFamily;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;

/** Whether br_netfilter, which shows bridged packets to iptables, is among the loaded modules. */
public record BridgeModule(boolean loaded, Span span) implements Observation {
  public static final String NAME = "br_netfilter";

  /** Tells whether bridged packets pass iptables. The sysctl outranks the list of modules. */
  public static Fact<Boolean> filters(Place node, IpFamily family) {
    Fact<Long> setting = Sysctl.bridgeNetfilter(family).at(node);
    if (setting.isAbsent()) {
      return Fact.known(false, setting.origin().orElseThrow());
    }
    return node.latest(BridgeModule.class)
        .filter(module -> setting.isUnknown())
        .map(
            module ->
                module.loaded
                    ? Fact.assumed(true, Assumption.BRIDGE_SYSCTL_DEFAULT)
                    : Fact.assumed(false, Assumption.BRIDGE_NETFILTER_IS_MODULE)
                        .derivedFrom(
                            Fact.known(
                                false,
                                Origin.observed(
                                    new Evidence(module.span, NAME + " is not loaded")))))
        .orElseGet(() -> setting.map(value -> value != 0));
  }
}
