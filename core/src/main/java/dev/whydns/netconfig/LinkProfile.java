package dev.whydns.netconfig;

import dev.whydns.resolved.RoutingDomain;
import dev.whydns.resolved.ServerAddress;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The DNS settings that a network configuration gives one interface.
 *
 * @param device the interface's name or a pattern for it
 * @param strictTls whether its queries go only over TLS
 * @param priority NetworkManager's {@code dns-priority}, of which the lowest counts most
 * @param span the text that names the interface
 */
public record LinkProfile(
    Format format,
    String device,
    List<ServerAddress> servers,
    List<RoutingDomain> domains,
    Optional<Located<Boolean>> defaultRoute,
    Optional<Located<Boolean>> strictTls,
    int priority,
    Optional<Span> dhcp,
    Set<Trait> traits,
    Span span) {
  /** Where a profile is written. */
  public enum Format {
    NETWORKD,
    NETPLAN,
    NETWORK_MANAGER,
    IFCFG,
    DHCLIENT,
    /** A scope of systemd-resolved that belongs to no interface. */
    DELEGATE
  }

  /** What else bears on the servers in use. */
  public enum Trait {
    /** It is not brought up by itself. */
    DORMANT,
    /** Placeholders or a filter hide some of its values. */
    INCOMPLETE,
    /** It shows what the interface has now, a lease included. */
    OBSERVED,
    /** NetworkManager leaves it to the network scripts. */
    NOT_NM_CONTROLLED,
    /** The network scripts leave resolv.conf alone for it. */
    NO_PEER_DNS,
    /** Netplan hands it to NetworkManager. */
    RENDERED_BY_NM,
    /** It brings a default route for packets, in the family of its servers. */
    HAS_GATEWAY
  }

  private static final String DELEGATE = "delegate ";

  public LinkProfile {
    servers = List.copyOf(servers);
    domains = List.copyOf(domains);
    traits = Set.copyOf(traits);
  }

  /** Returns what stands for the device of a delegate. No interface has a blank in its name. */
  public static String delegate(String name) {
    return DELEGATE + name;
  }

  public static boolean isDelegate(String device) {
    return device.startsWith(DELEGATE);
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** Returns this profile as its manager hands it to systemd-resolved. */
  LinkProfile routing(List<RoutingDomain> kept, boolean isDefault) {
    return new LinkProfile(
        format,
        device,
        kept.isEmpty() && !isDefault ? List.of() : servers,
        kept,
        Optional.of(new Located<>(isDefault, span)),
        strictTls,
        priority,
        dhcp,
        traits,
        span);
  }

  /** Tells whether the interface may have servers and domains besides these. */
  public boolean isOpenEnded() {
    return dhcp.isPresent() || is(Trait.INCOMPLETE);
  }
}
