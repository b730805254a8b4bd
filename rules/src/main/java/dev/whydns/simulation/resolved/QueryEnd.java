package dev.whydns.simulation.resolved;

import dev.whydns.simulation.Reply;

/**
 * How a query ends inside systemd-resolved. The stub and nss-resolve each put that in their own
 * terms.
 */
record QueryEnd(Reply reply, boolean noServers) {
  static final QueryEnd NO_SERVERS = new QueryEnd(Reply.of(Reply.Kind.SERVFAIL), true);

  static QueryEnd of(Reply reply) {
    return new QueryEnd(reply, false);
  }
}
