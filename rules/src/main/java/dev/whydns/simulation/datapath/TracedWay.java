package dev.whydns.simulation.datapath;

import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.TableKind;
import dev.whydns.netfilter.Target;
import dev.whydns.packet.Outcome;
import dev.whydns.packet.PacketStep;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.view.kernel.Bridge;
import dev.whydns.view.kernel.Egress;
import dev.whydns.view.kernel.Ending;
import dev.whydns.view.kernel.FirewallStop;
import dev.whydns.view.kernel.LinkMtu;
import dev.whydns.view.kernel.Way;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One outcome of the packet tracer, and what it means for the lookup. */
record TracedWay(
    Passing query,
    Outcome outcome,
    Ending ending,
    List<Evidence> cause,
    Optional<Need> doubt,
    Optional<FirewallStop> stop)
    implements Way {
  TracedWay {
    cause = List.copyOf(cause);
  }

  /** Returns this failure as one that rests on something which is not shown. */
  TracedWay unless(Need need) {
    return new TracedWay(query, outcome, ending, cause, Optional.of(need), stop);
  }

  TracedWay stoppedAt(FirewallStop other) {
    return new TracedWay(query, outcome, ending, cause, doubt, Optional.of(other));
  }

  @Override
  public Optional<IpAddress> server() {
    return outcome.server().address();
  }

  @Override
  public int serverPort() {
    return outcome.server().ports().first();
  }

  @Override
  public Optional<Evidence> diversion() {
    for (PacketStep step : outcome.steps()) {
      if (step.kind() == PacketStep.Kind.MATCHED
          && step.target().filter(TracedWay::diverts).isPresent()) {
        return step.element()
            .or(step::span)
            .map(line -> new Evidence(line, "this sends the query to " + outcome.server()));
      }
    }
    return Optional.empty();
  }

  private static boolean diverts(Target target) {
    return target instanceof Target.Redirect
        || (target instanceof Target.Translate to && to.side() == Match.Side.DESTINATION);
  }

  @Override
  public Optional<Span> acceptedBy() {
    Optional<Span> last = Optional.empty();
    for (PacketStep step : outcome.steps()) {
      if (step.leg().isBackward()) {
        break;
      }
      if (step.target().equals(Optional.of(Target.Standard.ACCEPT))
          && step.table().equals(Optional.of(TableKind.FILTER))
          && step.span().isPresent()) {
        last = step.span();
      }
    }
    return last;
  }

  @Override
  public Optional<Egress> egress() {
    return TracedEgress.of(query, outcome).map(Egress.class::cast);
  }

  @Override
  public Optional<String> arrivalLink() {
    return query.arrivalLink(outcome);
  }

  @Override
  public Optional<LinkMtu> narrowestLink() {
    Optional<String> entry =
        query.sender().addresses().flatMap(query.kernel()::bridgeOf).map(Bridge::name);
    return Stream.concat(entry.stream(), egress().map(Egress::link).stream())
        .flatMap(link -> query.kernel().wiring().mtuOf(link).stream())
        .min(Comparator.comparingInt(LinkMtu::bytes));
  }

  @Override
  public String describe() {
    String share = outcome.share().least() > 0.999 ? "" : outcome.share() + " of queries, ";
    String unless = doubt.map(need -> "unless '" + need + "' shows otherwise, ").orElse("");
    return share + "to " + outcome.server() + ": " + unless + verdict();
  }

  private String verdict() {
    return ending == Ending.ARRIVES && !query.kernel().firewalls().unseen(query.family()).isEmpty()
        ? "nothing that is shown stops it, or the reply"
        : ending.toString();
  }
}
