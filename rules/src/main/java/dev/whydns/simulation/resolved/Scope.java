package dev.whydns.simulation.resolved;

import dev.whydns.netconfig.LinkProfile;
import dev.whydns.resolved.RoutingDomain;
import dev.whydns.resolved.ServerAddress;
import dev.whydns.resolved.state.ScopeReport;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.text.Prose;
import dev.whydns.view.resolved.DnsScope;
import java.util.List;
import java.util.Optional;

/**
 * The global settings of systemd-resolved, or those of one link.
 *
 * @param servers in the order in which they are tried
 * @param isOpenEnded whether it may have servers that the input does not show
 * @param isDown whether it takes no queries, whatever its servers
 */
public record Scope(
    String name,
    boolean isGlobal,
    List<ServerAddress> servers,
    List<RoutingDomain> domains,
    Optional<Located<Boolean>> defaultRoute,
    boolean isOpenEnded,
    boolean isDown)
    implements DnsScope {
  static final String GLOBAL = "the global settings";

  public Scope {
    servers = List.copyOf(servers);
    domains = List.copyOf(domains);
  }

  static String linkName(String device) {
    if (LinkProfile.isDelegate(device)) {
      return device;
    }
    return device.isEmpty() || device.equals("*") ? "a link" : "link " + device;
  }

  @Override
  public Optional<Evidence> notDefaultBecause() {
    if (isGlobal) {
      return Optional.empty();
    }
    if (defaultRoute.isPresent()) {
      return defaultRoute
          .filter(route -> !route.value())
          .map(route -> new Evidence(route.span(), name + " is not a default route"));
    }
    return domains.stream()
        .filter(RoutingDomain::isRouteOnly)
        .findFirst()
        .filter(unused -> domains.stream().noneMatch(domain -> domain.name().isRoot()))
        .map(
            domain ->
                new Evidence(
                    domain.span(), "with a route-only domain, " + name + " takes no other names"));
  }

  public static String nameOf(ScopeReport report) {
    return report.link().map(Scope::linkName).orElse(GLOBAL);
  }

  Scope withServers(String newName, List<ServerAddress> others) {
    return new Scope(newName, isGlobal, others, domains, defaultRoute, isOpenEnded, isDown);
  }

  @Override
  public String toString() {
    return servers.isEmpty() ? name : Prose.list(endpoints()) + " (" + name + ")";
  }
}
