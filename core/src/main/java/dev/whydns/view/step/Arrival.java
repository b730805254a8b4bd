package dev.whydns.view.step;

import dev.whydns.trace.Decision;
import dev.whydns.trace.Query;
import dev.whydns.view.server.Server;

/** A query reaches a modelled server. */
public final class Arrival implements Decision {
  private final Server server;
  private final Query query;

  public Arrival(Server server, Query query) {
    this.server = server;
    this.query = query;
  }

  public Server server() {
    return server;
  }

  /** Returns the question, and the endpoint at which the server takes it. */
  public Query query() {
    return query;
  }

  @Override
  public String describe() {
    return server.name() + " takes the query";
  }
}
