package dev.whydns.simulation.client;

import dev.whydns.simulation.Question;
import dev.whydns.trace.Decision;
import dev.whydns.view.server.Upstream;

/** Servers that are asked at once disagree, and the faster one wins. */
public record RepliesRace(Question question, Upstream first, Upstream second) implements Decision {
  @Override
  public String describe() {
    return first.endpoint() + " and " + second.endpoint() + " disagree about " + question;
  }
}
