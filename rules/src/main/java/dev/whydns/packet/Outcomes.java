package dev.whydns.packet;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The outcomes of one trace, likeliest first. */
record Outcomes(List<Outcome> outcomes) implements PacketTrace {
  /**
   * How an exchange ends.
   *
   * @param left the interface by which the first packet left the machine
   */
  record Ending(
      End server,
      Optional<End> clientAs,
      Optional<End> serverAs,
      Link left,
      Optional<Progress.Stop> halt) {
    static Ending stopped(End server, Fate fate, PacketStep step) {
      return new Ending(
          server,
          Optional.empty(),
          Optional.empty(),
          Link.NONE,
          Optional.of(new Progress.Stop(fate, step)));
    }
  }

  private record Traced(Ending ending, Spread.Way way) implements Outcome {
    @Override
    public Fate fate() {
      return ending.halt().map(Progress.Stop::fate).orElse(Fate.ANSWERED);
    }

    @Override
    public Share share() {
      return way.share();
    }

    @Override
    public Optional<PacketStep> stop() {
      return ending.halt().map(Progress.Stop::step);
    }

    @Override
    public List<PacketStep> steps() {
      return way.steps().toList();
    }

    @Override
    public Peer server() {
      return ending.server();
    }

    @Override
    public Optional<Peer> clientSeenAs() {
      return ending.clientAs().map(Peer.class::cast);
    }

    @Override
    public Optional<Peer> serverSeenAs() {
      return ending.serverAs().map(Peer.class::cast);
    }

    @Override
    public Optional<String> leavesBy() {
      return ending.left().equals(Link.NONE) ? Optional.empty() : ending.left().name();
    }

    @Override
    public String toString() {
      return share()
          + " to "
          + server()
          + (server().isMachine() && server().address().isPresent() ? " on this machine" : "")
          + ": "
          + fate()
          + stop().map(step -> ": " + step).orElse("");
    }
  }

  static Outcomes of(Spread<Ending> endings) {
    return new Outcomes(
        endings.ways().entrySet().stream()
            .<Outcome>map(entry -> new Traced(entry.getKey(), entry.getValue()))
            .sorted(
                Comparator.<Outcome>comparingDouble(outcome -> -outcome.share().least())
                    .thenComparingDouble(outcome -> -outcome.share().most()))
            .toList());
  }

  @Override
  public String toString() {
    return verdict() + " " + outcomes;
  }
}
