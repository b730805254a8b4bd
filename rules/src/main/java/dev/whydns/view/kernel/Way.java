package dev.whydns.view.kernel;

import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.trace.Decision;
import java.util.List;
import java.util.Optional;

/** One of the ways that a query takes through a kernel. */
public interface Way extends Decision {
  Ending ending();

  /** Returns the line to blame for a failure, then those that lead to it. */
  List<Evidence> cause();

  /** Returns what would prove a failure that rests on something not shown. */
  Optional<Need> doubt();

  /** Returns where the query was going after any translation, if that is one known address. */
  Optional<IpAddress> server();

  int serverPort();

  /** Returns the rule that changes the destination. */
  Optional<Evidence> diversion();

  /** Returns the last filter rule or policy that accepts the query. */
  Optional<Span> acceptedBy();

  /** Returns where a firewall stops the query, its reply, or the neighbour discovery before it. */
  Optional<FirewallStop> stop();

  /** Returns where the query leaves, if it does and the interface is known. */
  Optional<Egress> egress();

  /** Returns the interface on which the last packet of this way comes in, if that is known. */
  Optional<String> arrivalLink();

  /** Returns the interface with the smallest MTU that the reply crosses here. */
  Optional<LinkMtu> narrowestLink();
}
