package dev.whydns.simulation.client;

import dev.whydns.simulation.Reply;
import dev.whydns.trace.Decision;
import dev.whydns.view.server.Upstream;

/** A client does not accept what one server gave it, and turns to another. */
public record ServerPassedOver(Upstream server, Reply reply) implements Decision {
  @Override
  public String describe() {
    return "passes over "
        + server.endpoint()
        + (reply.recursive() ? "" : ", which offers no recursion");
  }
}
