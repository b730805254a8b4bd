package dev.whydns.view.resolved;

import dev.whydns.net.Endpoint;
import dev.whydns.resolved.RoutingDomain;
import dev.whydns.resolved.ServerAddress;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import java.util.List;
import java.util.Optional;

/** The global settings of systemd-resolved, or those of one link. It prints as its servers. */
public interface DnsScope {
  /** Returns the name for messages, such as "link eth0". */
  String name();

  boolean isGlobal();

  /** Returns the servers in the order in which they are tried. */
  List<ServerAddress> servers();

  List<RoutingDomain> domains();

  /** Tells whether it may have servers that the input does not show. */
  boolean isOpenEnded();

  /** Tells whether it takes no queries, whatever its servers. */
  boolean isDown();

  /** Returns whether it is a default route, if that is set and not just implied. */
  Optional<Located<Boolean>> defaultRoute();

  /** Returns what keeps names that match no domain away from this scope. */
  Optional<Evidence> notDefaultBecause();

  /** Tells whether it can take a query. The domains of a scope without a server do not count. */
  default boolean isUsable() {
    return !isDown() && (isOpenEnded() || !servers().isEmpty());
  }

  default List<Endpoint> endpoints() {
    return servers().stream().map(ServerAddress::endpoint).toList();
  }

  default List<RoutingDomain> searchDomains() {
    return domains().stream().filter(domain -> !domain.isRouteOnly()).toList();
  }
}
