package dev.whydns.simulation.client;

import dev.whydns.simulation.Reply;
import dev.whydns.trace.Decision;
import dev.whydns.view.step.Candidate;

/** What a client makes of all the replies, of every type and server, for one name that it tried. */
public record CandidateEnded(Candidate candidate, Reply reply) implements Decision {
  @Override
  public String describe() {
    return "concludes: " + reply.describe();
  }
}
