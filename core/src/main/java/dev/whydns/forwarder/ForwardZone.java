package dev.whydns.forwarder;

import dev.whydns.net.Endpoint;
import dev.whydns.snapshot.Need;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Where a server sends some of the names that it does not hold.
 *
 * @param resolvFile a file in the format of resolv.conf that lists further servers
 * @param missing what would show the other servers, if there may be more
 */
public record ForwardZone(
    NameGroup names,
    List<Located<Endpoint>> servers,
    Set<Trait> traits,
    Optional<Located<FilePath>> resolvFile,
    Optional<Need> missing,
    Span span) {
  /** How the servers are used. */
  public enum Trait {
    OVER_TCP,
    /** If none of them answers, the name is resolved from the root servers. */
    RECURSES
  }

  public ForwardZone {
    servers = List.copyOf(servers);
    traits = Set.copyOf(traits);
  }

  public static ForwardZone of(
      NameGroup names, List<Located<Endpoint>> servers, Set<Trait> traits, Span span) {
    return new ForwardZone(names, servers, traits, Optional.empty(), Optional.empty(), span);
  }

  public static ForwardZone recursion(NameGroup names, Span span) {
    return of(names, List.of(), Set.of(Trait.RECURSES), span);
  }

  public ForwardZone forNames(NameGroup others) {
    return new ForwardZone(others, servers, traits, resolvFile, missing, span);
  }
}
