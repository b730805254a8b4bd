package dev.whydns.simulation.datapath;

import dev.whydns.netfilter.Hook;
import dev.whydns.netfilter.TableKind;
import dev.whydns.packet.Fate;
import dev.whydns.packet.Outcome;
import dev.whydns.packet.PacketStep;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.view.kernel.FirewallStop;
import java.util.Optional;

/** The step at which a firewall drops or rejects a packet. */
record TracedStop(ModelledKernel kernel, PacketStep step, Span line, boolean rejects)
    implements FirewallStop {
  static Optional<TracedStop> of(ModelledKernel kernel, Outcome outcome) {
    if (outcome.fate() != Fate.DROPPED && outcome.fate() != Fate.REJECTED) {
      return Optional.empty();
    }
    PacketStep step = outcome.stop().orElseThrow();
    return step.span()
        .map(line -> new TracedStop(kernel, step, line, outcome.fate() == Fate.REJECTED));
  }

  @Override
  public Hook hook() {
    return step.hook().orElseThrow();
  }

  @Override
  public TableKind table() {
    return step.table().orElse(TableKind.FILTER);
  }

  @Override
  public boolean isPolicy() {
    return step.kind() == PacketStep.Kind.POLICY;
  }

  @Override
  public boolean isReply() {
    return step.leg().isBackward();
  }

  @Override
  public boolean namesDnsPort() {
    return kernel.hints().namesDnsPort(line);
  }

  Evidence evidence() {
    String verb = rejects ? "rejects" : "drops";
    return new Evidence(
        line,
        isPolicy()
            ? "no rule accepts the " + step.leg() + ", so this policy " + verb + " it"
            : "this " + verb + " the " + step.leg());
  }
}
