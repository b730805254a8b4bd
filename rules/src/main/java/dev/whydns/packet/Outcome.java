package dev.whydns.packet;

import java.util.List;
import java.util.Optional;

/** One way in which an exchange can end. */
public interface Outcome {
  /** Returns how it ends. */
  Fate fate();

  /** Returns the share of queries that end so. */
  Share share();

  /** Returns the step at which it fails or leaves the model. */
  Optional<PacketStep> stop();

  /** Returns the steps of one way to this end, in order, up to 10,000. */
  List<PacketStep> steps();

  /** Returns the undecided steps on which the share depends. */
  default List<PacketStep> doubts() {
    return share().isExact()
        ? List.of()
        : steps().stream().filter(step -> step.kind() == PacketStep.Kind.UNDECIDED).toList();
  }

  /**
   * Returns where the first packet was going, after any translation, when it arrived or was
   * stopped.
   */
  Peer server();

  /** Returns the source that the server sees, if the first packet gets to it. */
  Optional<Peer> clientSeenAs();

  /** Returns the source that the client sees, if a packet comes back to it. */
  Optional<Peer> serverSeenAs();

  /** Returns the interface by which the first packet leaves the machine, if that is known. */
  default Optional<String> leavesBy() {
    return Optional.empty();
  }
}
