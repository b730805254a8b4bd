package dev.whydns.view.kernel;

import dev.whydns.net.IpAddress;
import dev.whydns.routing.IpRoute;
import dev.whydns.routing.IpRule;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;

/** The interface by which a query leaves a kernel. */
public interface Egress {
  String link();

  /** Returns the router to which the query is handed. */
  Optional<IpAddress> gateway();

  /**
   * Returns the interface of the main table's own route to the server, if a routing rule or a VPN's
   * catch-all route takes the query away from it.
   */
  Optional<String> usualLink();

  /** Returns the routing rule that chose the table, if the rules are shown. */
  Optional<IpRule> rule();

  Optional<IpRoute> route();

  /** Returns the line of a tunnel's peer, if none of its peers has ever answered. */
  Optional<Span> silentPeer();

  /** Returns the rule and the route that lead here. */
  List<Evidence> evidence();
}
