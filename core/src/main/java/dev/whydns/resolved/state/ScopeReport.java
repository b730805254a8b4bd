package dev.whydns.resolved.state;

import dev.whydns.resolved.RoutingDomain;
import dev.whydns.resolved.ServerAddress;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What resolvectl shows of the global settings or of one link. An empty optional was not shown.
 *
 * @param link the interface's name: none for the global scope, and blank if a filter cut it off
 * @param strictTls whether it sends queries only over TLS
 * @param protocols the protocols for which the link has a scope, and so is usable now
 */
public record ScopeReport(
    Optional<String> link,
    Span span,
    Optional<List<ServerAddress>> servers,
    Optional<ServerAddress> current,
    Optional<List<RoutingDomain>> domains,
    Optional<Located<Boolean>> defaultRoute,
    Optional<Located<Boolean>> strictTls,
    Optional<Set<Protocol>> protocols) {
  /** The ways in which systemd-resolved asks. */
  public enum Protocol {
    DNS,
    LLMNR,
    MDNS
  }

  /** Returns this report with whatever a later one shows. */
  public ScopeReport updatedBy(ScopeReport later) {
    // A link without servers has no DNS scope, and is shown as no default route.
    boolean gains =
        servers.filter(List::isEmpty).isPresent()
            && later.servers.filter(list -> !list.isEmpty()).isPresent();
    return new ScopeReport(
        link,
        later.span,
        later.servers.or(() -> servers),
        later.current.or(() -> current),
        later.domains.or(() -> domains),
        later.defaultRoute.or(() -> defaultRoute.filter(unused -> !gains)),
        later.strictTls.or(() -> strictTls),
        later.protocols.or(() -> protocols.filter(unused -> !gains)));
  }
}
