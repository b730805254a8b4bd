package dev.whydns.view.step;

import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.trace.Decision;
import dev.whydns.view.server.Upstream;

/** A query reaches a known machine, or stays in the sender's own, and nothing there takes it. */
public final class NoListener implements Decision {
  private final Place sender;
  private final Upstream server;
  private final Fact<Boolean> proof;

  public NoListener(Place sender, Upstream server, Fact<Boolean> proof) {
    this.sender = sender;
    this.server = server;
    this.proof = proof;
  }

  public Place sender() {
    return sender;
  }

  /** Returns where the query was sent, and why. */
  public Upstream server() {
    return server;
  }

  /** Returns what shows that nothing listens. It is assumed for a container that shows nothing. */
  public Fact<Boolean> proof() {
    return proof;
  }

  @Override
  public String describe() {
    return "nothing listens on " + server.endpoint();
  }
}
