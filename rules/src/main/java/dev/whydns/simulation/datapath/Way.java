package dev.whydns.simulation.datapath;

import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.Target;
import dev.whydns.packet.Outcome;
import dev.whydns.packet.PacketStep;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.trace.Decision;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One of the ways that a query takes through a node, and what that means for the lookup.
 *
 * @param cause the line to blame for a failure, then those that lead to it
 * @param doubt what would prove a failure that rests on something not shown
 */
public record Way(Ending ending, Outcome outcome, List<Evidence> cause, Optional<Need> doubt)
    implements Decision {
  /** How a way ends. */
  public enum Ending {
    ARRIVES("it passes, and so does the reply"),
    DROPPED("the firewall stops it"),
    NO_ENDPOINTS("kube-proxy rejects it, as the service has no endpoints"),
    NOT_FORWARDED("it is not forwarded"),
    NOT_TRANSLATED("nothing translates the service address"),
    UNMASQUERADED("it leaves with the sender's own address, which no reply can reach"),
    REPLY_UNTRANSLATED("the reply is not translated back, so the client ignores it"),
    UNROUTABLE("it cannot be delivered"),
    UNKNOWN("it meets rules that are not shown or not modelled");

    private final String phrase;

    Ending(String phrase) {
      this.phrase = phrase;
    }
  }

  public Way {
    cause = List.copyOf(cause);
  }

  public boolean fails() {
    return ending != Ending.ARRIVES && ending != Ending.UNKNOWN;
  }

  /** Returns the steps of one kind. */
  public Stream<PacketStep> steps(PacketStep.Kind kind) {
    return outcome.steps().stream().filter(step -> step.kind() == kind);
  }

  /** Returns the rule that changes the destination. */
  public Optional<Evidence> diversion() {
    return steps(PacketStep.Kind.MATCHED)
        .filter(
            step ->
                step.target()
                    .filter(
                        target ->
                            target instanceof Target.Redirect
                                || (target instanceof Target.Translate to
                                    && to.side() == Match.Side.DESTINATION))
                    .isPresent())
        .flatMap(step -> step.span().stream())
        .map(line -> new Evidence(line, "this sends the query to " + outcome.server()))
        .findFirst();
  }

  @Override
  public String describe() {
    String share = outcome.share().least() > 0.999 ? "" : outcome.share() + " of queries, ";
    return share
        + "to "
        + outcome.server()
        + ": "
        + (doubt.isPresent() ? "unless '" + doubt.get() + "' shows otherwise, " : "")
        + ending.phrase;
  }
}
