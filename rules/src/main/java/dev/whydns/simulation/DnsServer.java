package dev.whydns.simulation;

import dev.whydns.net.Endpoint;
import dev.whydns.snapshot.Place;
import dev.whydns.view.server.Server;

/** A server as the simulation sees it: one that can be asked. */
public interface DnsServer extends Server {

  /** Decides the reply, and notes its steps. It forwards with {@link Walk#send}. */
  Reply answer(Request request, Walk walk);

  /** A query as it arrives: who sent it, and to which of the server's addresses and ports. */
  record Request(Place sender, Endpoint local, Question question) {}
}
