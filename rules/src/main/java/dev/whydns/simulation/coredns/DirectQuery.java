package dev.whydns.simulation.coredns;

import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.files.EffectiveFiles;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.trace.Lookup;
import java.util.Comparator;
import java.util.Optional;

/** Lets a Corefile be asked by itself, where the input shows no client that would ask it. */
public final class DirectQuery {
  private DirectQuery() {}

  /**
   * Returns the lookup as a query put straight to CoreDNS. It is empty if the lookup names a place
   * or a server, or if the first place has a resolver that can be followed.
   */
  public static Optional<Lookup> of(Snapshot snapshot, Lookup lookup) {
    if (lookup.place().isPresent() || lookup.server().isPresent()) {
      return Optional.empty();
    }
    DomainName name =
        IpAddress.parse(lookup.name())
            .map(IpAddress::reverseName)
            .orElseGet(() -> DomainName.of(lookup.name()));
    return CoreDnsServer.distinct(snapshot).stream()
        .min(Comparator.comparing(CoreDnsServer::isNodeLocalCache))
        .filter(server -> !isClient(snapshot, snapshot.places().get(0)))
        .flatMap(server -> server.probe(name))
        .map(probe -> lookup.type().map(probe::ofType).orElse(probe))
        .map(probe -> lookup.client().map(probe::by).orElse(probe))
        .map(probe -> lookup.isOverTcp() ? probe.overTcp() : probe);
  }

  private static boolean isClient(Snapshot snapshot, Place place) {
    boolean serverPod =
        place.kind() == Place.Kind.POD && !place.all(CoreDnsInstance.class).isEmpty();
    return !serverPod && !EffectiveFiles.resolvConf(snapshot, place).isUnknown();
  }
}
