package dev.whydns.view;

import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.trace.Query;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import java.util.List;

/** A way by which a name reaches a server that the input does not describe. */
public final class Exit {
  private final Query query;
  private final Step sending;
  private final Trace trace;

  Exit(Query query, Step sending, Trace trace) {
    this.query = query;
    this.sending = sending;
    this.trace = trace;
  }

  public Endpoint server() {
    return query.server();
  }

  /** Returns the name as it is sent. */
  public DomainName name() {
    return query.name();
  }

  /** Returns where the client or the forwarder is that sends it. */
  public Place sender() {
    return sending.place();
  }

  /** Returns the line that names the server, then the lines that lead to that one. */
  public List<Evidence> evidence() {
    return sending.evidence();
  }

  public List<Assumption> assumptions() {
    return trace.assumptions();
  }
}
