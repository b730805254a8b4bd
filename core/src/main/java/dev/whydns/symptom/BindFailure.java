package dev.whydns.symptom;

import dev.whydns.net.Endpoint;
import dev.whydns.source.Span;
import java.util.List;

/** A server logged that its address is in use. */
public final class BindFailure implements Symptom {
  private final String server;
  private final Endpoint endpoint;
  private final Span span;

  public BindFailure(String server, Endpoint endpoint, Span span) {
    this.server = server;
    this.endpoint = endpoint;
    this.span = span;
  }

  /** Returns the server's name, as a sentence would give it. */
  public String server() {
    return server;
  }

  /** Returns what it wanted, where the unspecified address stands for all. */
  public Endpoint endpoint() {
    return endpoint;
  }

  @Override
  public Span span() {
    return span;
  }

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
