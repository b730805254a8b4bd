package dev.whydns.simulation.datapath;

import dev.whydns.cluster.AddressRange;
import dev.whydns.kernel.BridgeModule;
import dev.whydns.kernel.IpvsTable;
import dev.whydns.kernel.Sysctl;
import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.TableKind;
import dev.whydns.packet.Fate;
import dev.whydns.packet.Outcome;
import dev.whydns.packet.PacketStep;
import dev.whydns.podnet.PodNetwork;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.datapath.Way.Ending;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Tells what each outcome of the tracer means, given who asks whom. */
record Endings(
    Snapshot snapshot,
    Kernel kernel,
    Sender sender,
    Endpoint asked,
    boolean tcp,
    boolean toService) {
  static final Need RULES = new Need("iptables-save");
  private static final Need CAPTURE = Assumption.NO_ROUTE_BACK.settledBy();

  Way of(Outcome outcome) {
    List<Evidence> stop =
        outcome.stop().stream()
            .flatMap(
                step ->
                    step.span().stream()
                        .map(line -> new Evidence(line, stopNote(step, outcome.fate()))))
            .toList();
    if (outcome.fate() == Fate.NOT_FORWARDED) {
      return failure(
          Ending.NOT_FORWARDED,
          outcome,
          Sysctl.forwarding(family()).at(kernel.node()).evidence(),
          Optional.empty());
    }
    if (outcome.fate() == Fate.UNKNOWN) {
      return new Way(Ending.UNKNOWN, outcome, List.of(), Optional.empty());
    }
    if (toService && isRejectedByKubeProxy(outcome)) {
      return failure(Ending.NO_ENDPOINTS, outcome, stop, Optional.empty());
    }
    return untranslated(outcome)
        .or(() -> unmasqueraded(outcome))
        .orElseGet(
            () ->
                switch (outcome.fate()) {
                  case ANSWERED -> new Way(Ending.ARRIVES, outcome, List.of(), Optional.empty());
                  case REPLY_UNTRANSLATED ->
                      failure(
                          Ending.REPLY_UNTRANSLATED,
                          outcome,
                          BridgeModule.filters(kernel.node(), family()).evidence(),
                          Optional.empty());
                  case UNROUTABLE ->
                      failure(Ending.UNROUTABLE, outcome, List.of(), Optional.empty());
                  // The filter table sees a service's endpoint and kube-proxy's marks, which only
                  // nat shows.
                  default ->
                      failure(
                          Ending.DROPPED,
                          outcome,
                          stop,
                          Optional.of(RULES)
                              .filter(
                                  any ->
                                      toService
                                          && isAsAsked(outcome)
                                          && !outcome.server().isMachine()));
                });
  }

  private static String stopNote(PacketStep step, Fate fate) {
    String verb = fate == Fate.REJECTED ? "rejects" : "drops";
    return step.kind() == PacketStep.Kind.POLICY
        ? "no rule accepts the " + step.leg() + ", so this policy " + verb + " it"
        : "this " + verb + " the " + step.leg();
  }

  private Way failure(Ending ending, Outcome outcome, List<Evidence> cause, Optional<Need> doubt) {
    return new Way(ending, outcome, cause, doubt.or(sender::doubt));
  }

  private IpFamily family() {
    return IpFamily.of(asked.address());
  }

  private boolean isAsAsked(Outcome outcome) {
    return outcome.server().address().equals(Optional.of(asked.address()));
  }

  private boolean isRejectedByKubeProxy(Outcome outcome) {
    return outcome.fate().isFailure()
        && outcome
            .stop()
            .flatMap(PacketStep::span)
            .flatMap(line -> kernel.hints().ruleAt(TableKind.FILTER, line))
            .filter(rule -> rule.getKey().equals(RuleHints.SERVICES_CHAIN))
            .isPresent();
  }

  private Optional<Way> untranslated(Outcome outcome) {
    if (!toService || !isAsAsked(outcome)) {
      return Optional.empty();
    }
    Services services = kernel.services();
    Optional<Need> unnamed =
        Optional.of(new Need("kubectl get services -A"))
            .filter(any -> !services.isNamed(asked.address()));
    if (services.useIpvs()) {
      return kernel
          .node()
          .latest(IpvsTable.class)
          .filter(IpvsTable::whole)
          .flatMap(
              table -> {
                Optional<IpvsTable.VirtualService> entry = table.service(asked, tcp);
                return entry.isEmpty()
                    ? Optional.of(
                        failure(
                            Ending.NOT_TRANSLATED,
                            outcome,
                            List.of(
                                new Evidence(table.span(), "this lists no service for " + asked)),
                            unnamed))
                    : entry
                        .filter(service -> service.servers().isEmpty())
                        .map(
                            service ->
                                failure(
                                    Ending.NO_ENDPOINTS,
                                    outcome,
                                    List.of(
                                        new Evidence(
                                            service.span(), "no server stands behind this")),
                                    Optional.empty()));
              });
    }
    boolean stoppedBeforeNat =
        outcome
            .stop()
            .flatMap(PacketStep::table)
            .filter(table -> table != TableKind.FILTER)
            .isPresent();
    if (outcome.server().isMachine() || stoppedBeforeNat || !kernel.showsTranslation(family())) {
      return Optional.empty();
    }
    // A node with no trace of kube-proxy in these rules may keep its services elsewhere.
    Optional<Need> elsewhere =
        Optional.of(
                new Need("iptables-legacy-save; iptables-nft-save; nft list tables; ipvsadm -Ln"))
            .filter(any -> !kernel.hints().haveChain(RuleHints.SERVICES_CHAIN));
    return Optional.of(
        failure(
            Ending.NOT_TRANSLATED,
            outcome,
            kernel.hints().serviceChain(),
            elsewhere.or(() -> unnamed)));
  }

  private Optional<Way> unmasqueraded(Outcome outcome) {
    Wiring wiring = kernel.wiring();
    IpAddress server = asked.address();
    Optional<Cidr> kept =
        sender
            .addresses()
            .filter(
                source ->
                    sender.isGuest()
                        && source.network().isPrivate()
                        && !wiring.isOnOwnSubnet(source))
            .filter(
                source ->
                    outcome
                        .clientSeenAs()
                        .filter(seen -> !seen.isMachine() && seen.addresses().equals(source))
                        .isPresent());
    boolean leaves =
        outcome.fate() == Fate.ANSWERED
            && !toService
            && isAsAsked(outcome)
            && !outcome.server().isMachine()
            && !wiring.isOfGuests(server)
            && Network.hostOf(snapshot, kernel.node(), server).isEmpty();
    if (kept.isEmpty() || !leaves || !kernel.showsTranslation(family())) {
      return Optional.empty();
    }
    // Rules that masquerade the way to the internet, and spare a private range, do so on purpose.
    if (server.isPrivate()
        && (server.isV6()
            || !kernel
                .transit(sender, Kernel.OUTSIDE_SERVER, tcp)
                .surely(way -> way.ending() == Ending.UNMASQUERADED))) {
      return Optional.empty();
    }
    List<Evidence> cause = new ArrayList<>(kernel.hints().masqueradeOfOthers(kept.get()));
    if (sender.role() == Sender.Role.POD) {
      PodNetwork.of(snapshot).podRanges().stream().map(AddressRange::evidence).forEach(cause::add);
    }
    // Clouds route the ranges that they hand to pods, and have gateways that translate them.
    boolean hidden =
        wiring.bridgeOf(kept.get()).filter(bridge -> !bridge.name().startsWith("cbr")).isPresent();
    return Optional.of(
        failure(
            Ending.UNMASQUERADED,
            outcome,
            cause,
            Optional.of(CAPTURE).filter(any -> server.isPrivate() || !hidden)));
  }
}
