package dev.whydns.simulation.coredns;

import dev.whydns.coredns.ServerKey;
import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.coredns.instance.ZoneSyntax;
import dev.whydns.coredns.instance.Zones;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.view.coredns.ZoneClash;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Two claims to one zone on one address, for which CoreDNS refuses to start.
 *
 * @param rebound the address that the block binds twice, if that makes one key clash with itself
 */
record KeyClash(
    ServerKey first,
    ServerKey second,
    DomainName zone,
    int port,
    Optional<Located<IpAddress>> rebound)
    implements ZoneClash {
  private record Slot(String scheme, String zone, int port) {}

  private record Claim(ServerKey key, BlockAddresses binding) {}

  static List<KeyClash> among(List<PluginChain> chains, CoreDnsInstance instance) {
    Map<Slot, List<Claim>> claims = new HashMap<>();
    List<KeyClash> clashes = new ArrayList<>();
    for (PluginChain chain : chains) {
      // A view lets blocks share a zone, and so may what was not supplied.
      boolean hidden =
          chain.block().gaps().stream()
              .anyMatch(gap -> !gap.text().contains("*") && !instance.isOnlyCustom());
      if (instance.corefile().isTemplate()
          || hidden
          || !chain.block().directives("view").isEmpty()) {
        continue;
      }
      for (ServerKey key : chain.block().keys()) {
        Optional<Integer> port = key.port(instance.defaultPort());
        for (DomainName zone :
            port.isEmpty()
                ? List.<DomainName>of()
                : Zones.of(List.of(key), instance.release(), any -> true).names()) {
          List<Claim> earlier =
              claims.computeIfAbsent(
                  new Slot(key.scheme(), spelling(key, zone, instance), port.orElseThrow()),
                  slot -> new ArrayList<>());
          earlier.stream()
              .filter(claim -> overlap(claim.binding, chain.binding()))
              .findFirst()
              .ifPresent(
                  claim ->
                      clashes.add(
                          new KeyClash(
                              claim.key, key, zone, port.orElseThrow(), Optional.empty())));
          chain
              .binding()
              .repeated()
              .ifPresent(
                  address ->
                      clashes.add(
                          new KeyClash(key, key, zone, port.orElseThrow(), Optional.of(address))));
          earlier.add(new Claim(key, chain.binding()));
        }
      }
    }
    return List.copyOf(clashes);
  }

  private static String spelling(ServerKey key, DomainName zone, CoreDnsInstance instance) {
    ZoneSyntax syntax = ZoneSyntax.of(key.word().text());
    return syntax.hasCapitals() && !instance.release().isAtLeast(1, 14, 7)
        ? syntax.host().replaceFirst("\\.$", "")
        : zone.toString();
  }

  private static boolean overlap(BlockAddresses first, BlockAddresses second) {
    return first.isUnbound()
        || second.isUnbound()
        || first.addresses().stream().anyMatch(address -> second.names(address.value()))
        || first.unknown().stream()
            .anyMatch(word -> second.unknown().stream().anyMatch(other -> other.is(word.text())));
  }

  @Override
  public Evidence evidence() {
    return new Evidence(
        rebound.map(Located::span).orElse(second.word().span()),
        "this serves " + zone.absolute() + " on port " + port + " again");
  }
}
