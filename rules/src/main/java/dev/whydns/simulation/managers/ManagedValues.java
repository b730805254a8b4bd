package dev.whydns.simulation.managers;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.netconfig.DnsPriorities;
import dev.whydns.netconfig.LinkProfile;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a manager writes to /etc/resolv.conf, as far as that can be told.
 *
 * @param servers servers that it is sure to write
 * @param possible every server that it may write; empty if that is not known
 * @param domains likewise, every search domain
 * @param evidence the lines that make it write those
 */
record ManagedValues(
    List<Located<IpAddress>> servers,
    Optional<Set<IpAddress>> possible,
    Optional<Set<DomainName>> domains,
    List<Evidence> evidence) {
  /** Returns the values of a manager that writes no other servers than these. */
  static ManagedValues atMost(Optional<Set<IpAddress>> possible, List<Evidence> evidence) {
    return new ManagedValues(List.of(), possible, Optional.empty(), evidence);
  }

  /** What an interface is seen to have now includes its lease, and outranks the files. */
  static ManagedValues of(Object writer, List<LinkProfile> all) {
    List<LinkProfile> observed =
        all.stream().filter(profile -> profile.is(LinkProfile.Trait.OBSERVED)).toList();
    List<LinkProfile> profiles = observed.isEmpty() ? all : observed;
    Set<IpAddress> possible = new HashSet<>();
    Set<DomainName> domains = new HashSet<>();
    List<Evidence> evidence = new ArrayList<>();
    for (LinkProfile profile : profiles) {
      profile.servers().forEach(server -> possible.add(server.endpoint().address()));
      profile.domains().forEach(domain -> domains.add(domain.name()));
      evidence.add(
          profile.servers().isEmpty()
              ? new Evidence(profile.span(), "no DNS server is set here")
              : new Evidence(profile.servers().get(0).span(), writer + " writes this server"));
    }
    boolean closed = profiles.stream().noneMatch(LinkProfile::isOpenEnded);
    return new ManagedValues(
        sureServers(profiles),
        closed ? Optional.of(possible) : Optional.empty(),
        closed && observed.isEmpty() ? Optional.of(domains) : Optional.empty(),
        evidence);
  }

  ManagedValues withDomains(List<DomainName> more) {
    return new ManagedValues(
        servers, possible, domains.map(own -> Sets.union(own, Set.copyOf(more))), evidence);
  }

  /** Of several profiles for one device, any may be the one in use. */
  static List<Located<IpAddress>> sureServers(List<LinkProfile> profiles) {
    ListMultimap<String, LinkProfile> byDevice = Multimaps.index(profiles, LinkProfile::device);
    return DnsPriorities.inResolvConf(profiles).stream()
        .filter(profile -> byDevice.get(profile.device()).size() == 1)
        .flatMap(profile -> profile.servers().stream())
        .map(server -> new Located<>(server.endpoint().address(), server.span()))
        .toList();
  }
}
