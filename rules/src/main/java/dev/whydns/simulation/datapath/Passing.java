package dev.whydns.simulation.datapath;

import dev.whydns.kernel.CapturedExchange;
import dev.whydns.machine.AddressTable;
import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.packet.Outcome;
import dev.whydns.packet.Peer;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.view.kernel.Bridge;
import dev.whydns.view.kernel.Ending;
import dev.whydns.view.kernel.FirewallStop;
import dev.whydns.view.kernel.Sender;
import java.util.List;
import java.util.Optional;

/**
 * A query that is to cross a kernel.
 *
 * @param toService whether the address that is asked is a service's
 * @param toOwnAddress whether the kernel takes that address for its own
 */
record Passing(
    ModelledKernel kernel,
    Sender sender,
    Endpoint asked,
    boolean tcp,
    boolean toService,
    boolean toOwnAddress) {
  IpFamily family() {
    return IpFamily.of(asked.address());
  }

  boolean isToAnyServer() {
    return asked.equals(ModelledKernel.ANY_SERVER);
  }

  Captures captures() {
    return tcp ? new Captures(List.of()) : Captures.of(kernel.place(), sender, asked.address());
  }

  TracedWay arrival(Outcome outcome) {
    return new TracedWay(
        this, outcome, Ending.ARRIVES, List.of(), Optional.empty(), Optional.empty());
  }

  TracedWay unknown(Outcome outcome) {
    return new TracedWay(
        this, outcome, Ending.UNKNOWN, List.of(), Optional.empty(), Optional.empty());
  }

  TracedWay failure(Ending ending, Outcome outcome, List<Evidence> cause) {
    Optional<Need> doubt = sender.doubt();
    // Docker and the CNI plugin add their rules to those of a file.
    if (doubt.isEmpty() && sender.isGuest()) {
      doubt = kernel.firewalls().fileLoaded().map(Assumption::settledBy);
    }
    return new TracedWay(
        this,
        outcome,
        ending,
        cause,
        doubt,
        TracedStop.of(kernel, outcome).map(FirewallStop.class::cast));
  }

  /** Finds an IPv4 source from another uplink's subnet, to which the network sends the reply. */
  Optional<AddressTable.Entry> sourceOnOtherLink(Outcome outcome) {
    Optional<IpAddress> source = outcome.clientSeenAs().flatMap(Peer::address);
    Optional<String> out = outcome.leavesBy();
    if (outcome.stop().isPresent()
        || source.isEmpty()
        || source.get().isV6()
        || out.isEmpty()
        || kernel.wiring().isOnLink(source.get(), out.get())) {
      return Optional.empty();
    }
    return AddressTable.of(kernel.place()).stream()
        .filter(entry -> entry.address().equals(source.get()))
        .filter(entry -> !entry.network().equals(Cidr.of(source.get())))
        .filter(
            entry ->
                entry
                    .device()
                    .filter(link -> !link.equals("lo") && !kernel.wiring().isBridge(link))
                    .isPresent())
        .findFirst();
  }

  /** Returns the link on which the last packet comes in: as captured, or else as it should. */
  Optional<String> arrivalLink(Outcome outcome) {
    boolean reply = outcome.stop().map(step -> step.leg().isBackward()).orElse(true);
    List<CapturedExchange.Frame> frames = reply ? captures().replies() : captures().queries();
    return frames.stream()
        .flatMap(frame -> frame.device().stream())
        .filter(kernel.wiring()::hasAddressOn)
        .findFirst()
        .or(
            () ->
                reply
                    ? sourceOnOtherLink(outcome)
                        .flatMap(AddressTable.Entry::device)
                        .or(outcome::leavesBy)
                    : sender.addresses().flatMap(kernel::bridgeOf).map(Bridge::name));
  }
}
