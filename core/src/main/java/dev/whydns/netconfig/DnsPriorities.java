package dev.whydns.netconfig;

import dev.whydns.net.DomainName;
import dev.whydns.netconfig.LinkProfile.Format;
import dev.whydns.netconfig.LinkProfile.Trait;
import dev.whydns.resolved.RoutingDomain;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How NetworkManager weighs its profiles against one another. */
public final class DnsPriorities {
  /** The {@code dns-priority} of a profile that sets none. */
  public static final int USUAL = 100;

  private static final Comparator<LinkProfile> ORDER =
      Comparator.comparingInt(LinkProfile::priority)
          .thenComparing(profile -> !profile.is(Trait.HAS_GATEWAY));

  private DnsPriorities() {}

  /**
   * Returns the profiles that resolv.conf lists, in order. A negative priority shuts others out.
   */
  public static List<LinkProfile> inResolvConf(List<LinkProfile> profiles) {
    int lowest = profiles.stream().mapToInt(LinkProfile::priority).min().orElse(USUAL);
    return profiles.stream()
        .filter(profile -> lowest >= 0 || profile.priority() == lowest)
        .sorted(ORDER)
        .toList();
  }

  /**
   * Returns the profiles, with NetworkManager's as it hands them to systemd-resolved. Those with a
   * gateway take the names that no domain claims, and a domain goes only to the lowest priority.
   */
  public static List<LinkProfile> inResolved(List<LinkProfile> profiles) {
    List<LinkProfile> weighed =
        profiles.stream().filter(DnsPriorities::isWeighed).sorted(ORDER).toList();
    boolean anyGateway = weighed.stream().anyMatch(profile -> profile.is(Trait.HAS_GATEWAY));
    Map<DomainName, Integer> claims = new HashMap<>();
    Map<LinkProfile, LinkProfile> handed = new HashMap<>();
    for (LinkProfile profile : weighed) {
      List<RoutingDomain> kept = new ArrayList<>();
      for (RoutingDomain domain : profile.domains()) {
        if (claim(domain.name(), profile.priority(), claims)) {
          kept.add(domain);
        }
      }
      boolean takesAll = kept.stream().anyMatch(domain -> domain.name().isRoot());
      boolean isDefault =
          takesAll
              || ((profile.is(Trait.HAS_GATEWAY) || !anyGateway)
                  && claim(DomainName.ROOT, profile.priority(), claims));
      if (isDefault && !takesAll && profile.priority() < 0) {
        RoutingDomain.parse(new Word("~.", profile.span())).ifPresent(kept::add);
      }
      handed.put(profile, profile.routing(kept, isDefault));
    }
    return profiles.stream().map(profile -> handed.getOrDefault(profile, profile)).toList();
  }

  private static boolean isWeighed(LinkProfile profile) {
    return (profile.format() == Format.NETWORK_MANAGER || profile.is(Trait.RENDERED_BY_NM))
        && !profile.is(Trait.OBSERVED)
        && (profile.isOpenEnded() || !profile.servers().isEmpty());
  }

  /** A negative priority also takes the domains below its own. */
  private static boolean claim(DomainName domain, int priority, Map<DomainName, Integer> claims) {
    for (Map.Entry<DomainName, Integer> earlier : claims.entrySet()) {
      boolean covers =
          earlier.getValue() < 0 ? domain.isIn(earlier.getKey()) : domain.equals(earlier.getKey());
      if (covers && earlier.getValue() < priority) {
        return false;
      }
    }
    claims.putIfAbsent(domain, priority);
    return true;
  }
}
