package dev.whydns.symptom;

import dev.whydns.net.Endpoint;
import dev.whydns.source.Span;
import java.util.List;

/**
 * A server logged that its address is in use.
 *
 * @param server the server's name, as a sentence would give it
 * @param endpoint what it wanted, where the unspecified address stands for all
 */
public record BindFailure(String server, Endpoint endpoint, Span span) implements Symptom {
  @Override
  public String describe() {
    return server + " finds port " + endpoint.port() + " in use";
  }

  @Override
  public Object subject() {
    return List.of(BindFailure.class, server);
  }

  /** The line states its own cause, so if no rule finds the conflict, it is over. */
  @Override
  public boolean callsForExplanation() {
    return false;
  }

  @Override
  public boolean isFailure() {
    return true;
  }
}
