package dev.whydns.simulation.datapath;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.whydns.netfilter.Hook;
import dev.whydns.netfilter.TableKind;
import dev.whydns.netfilter.Target;
import dev.whydns.nftables.NftChain;
import dev.whydns.nftables.NftHook;
import dev.whydns.nftables.NftTable;
import dev.whydns.packet.Fate;
import dev.whydns.packet.Outcome;
import dev.whydns.packet.PacketStep;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.view.kernel.FirewallStop;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The step at which a firewall drops or rejects a packet. */
record TracedStop(ModelledKernel kernel, Outcome outcome, PacketStep step, Span line)
    implements FirewallStop {
  static Optional<TracedStop> of(ModelledKernel kernel, Outcome outcome) {
    if (outcome.fate() != Fate.DROPPED && outcome.fate() != Fate.REJECTED) {
      return Optional.empty();
    }
    PacketStep step = outcome.stop().orElseThrow();
    return step.span().map(line -> new TracedStop(kernel, outcome, step, line));
  }

  /** A chain at a device comes before PREROUTING, or after POSTROUTING. */
  @Override
  public Hook hook() {
    boolean leaving =
        step.nftTable()
            .flatMap(table -> step.baseChain().flatMap(table::chain))
            .flatMap(NftChain::base)
            .filter(base -> base.hook() == NftHook.EGRESS)
            .isPresent();
    return step.hook().orElse(leaving ? Hook.POSTROUTING : Hook.PREROUTING);
  }

  @Override
  public TableKind table() {
    return step.nftTable().flatMap(NftTable::iptablesKind).or(step::table).orElse(TableKind.FILTER);
  }

  /** iptables-nft names its chains as the hooks, in capitals. */
  @Override
  public Optional<NftTable> nftTable() {
    return step.nftTable()
        .filter(table -> table.iptablesKind().isEmpty() || !baseChain().equals(hook().name()));
  }

  @Override
  public String baseChain() {
    return step.baseChain().orElseGet(() -> hook().name());
  }

  @Override
  public List<String> chains() {
    List<String> chains = new ArrayList<>();
    for (PacketStep earlier : outcome.steps()) {
      boolean sameWalk =
          earlier.leg() == step.leg()
              && earlier.baseChain().equals(step.baseChain())
              && earlier.nftTable().equals(step.nftTable());
      Target target = earlier.target().filter(any -> sameWalk).orElse(null);
      if (target instanceof Target.Jump jump) {
        chains.add(jump.chain());
      } else if (target instanceof Target.Goto jump) {
        chains.add(jump.chain());
      }
    }
    chains.add(step.chain().orElseGet(this::baseChain));
    return chains;
  }

  @Override
  public boolean isPolicy() {
    return step.kind() == PacketStep.Kind.POLICY;
  }

  @Override
  public boolean rejects() {
    return outcome.fate() == Fate.REJECTED;
  }

  @Override
  public boolean isReply() {
    return step.leg().isBackward();
  }

  @Override
  public boolean namesDnsPort() {
    return kernel.hints().namesDnsPort(line);
  }

  /** Tells whether this is how kube-proxy rejects a service that has no endpoints. */
  boolean isOfServiceProxy() {
    return step.chain().filter(RuleHints.NO_ENDPOINT_CHAINS::contains).isPresent();
  }

  /** Returns the rule, and the element of a map that chose it. */
  List<Evidence> evidence() {
    String verb = rejects() ? "rejects" : "drops";
    String note =
        isPolicy()
            ? "no rule accepts the " + step.leg() + ", so this policy " + verb + " it"
            : "this " + verb + " the " + step.leg();
    List<Evidence> lines = Lists.newArrayList(new Evidence(line, note));
    Streams.findLast(
            outcome.steps().stream()
                .filter(each -> each.leg() == step.leg())
                .flatMap(each -> each.element().stream()))
        .ifPresent(element -> lines.add(new Evidence(element, "this element leads there")));
    return lines;
  }
}
