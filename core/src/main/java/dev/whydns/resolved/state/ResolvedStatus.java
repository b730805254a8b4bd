package dev.whydns.resolved.state;

import static java.util.stream.Collectors.toSet;

import dev.whydns.resolved.ResolvConfMode;
import dev.whydns.resolved.ServerAddress;
import dev.whydns.snapshot.Observation;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the running systemd-resolved has said about itself.
 *
 * @param allLinks whether no link is missing from the scopes
 */
public record ResolvedStatus(
    List<ScopeReport> scopes,
    boolean allLinks,
    Optional<List<ServerAddress>> fallbackServers,
    Optional<Located<ResolvConfMode>> mode,
    Span span)
    implements Observation {
  public ResolvedStatus {
    scopes = List.copyOf(scopes);
  }

  /**
   * Returns this status with whatever a later one shows. A full list of links drops those that are
   * gone.
   */
  public ResolvedStatus updatedBy(ResolvedStatus later) {
    Map<Optional<String>, ScopeReport> merged = new LinkedHashMap<>();
    scopes.forEach(scope -> merged.put(scope.link(), scope));
    if (later.allLinks) {
      merged.keySet().retainAll(later.scopes.stream().map(ScopeReport::link).collect(toSet()));
    }
    later.scopes.forEach(scope -> merged.merge(scope.link(), scope, ScopeReport::updatedBy));
    if (allLinks) {
      merged.remove(Optional.of(""));
    }
    return new ResolvedStatus(
        List.copyOf(merged.values()),
        allLinks || later.allLinks,
        later.fallbackServers.or(() -> fallbackServers),
        later.mode.or(() -> mode),
        later.allLinks ? later.span : span);
  }
}
