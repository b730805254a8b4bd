package dev.whydns.simulation.coredns;

import dev.whydns.coredns.ServerKey;
import dev.whydns.coredns.instance.ZoneSyntax;
import dev.whydns.coredns.instance.Zones;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.RecordType;
import dev.whydns.snapshot.Place;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.view.SampleNames;
import dev.whydns.view.View;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes the lookups that are put to a CoreDNS from its own place. */
record BlockProbes(Place place, List<PluginChain> chains, int defaultPort) {
  private static final int MOST_SAMPLES = 400;

  /** Returns lookups that exercise each block and plugin. */
  List<Lookup> all() {
    return Stream.concat(of(View.OUTSIDE_NAME).stream(), chains.stream().flatMap(this::samples))
        .distinct()
        .limit(MOST_SAMPLES)
        .toList();
  }

  private Stream<Lookup> samples(PluginChain chain) {
    Zones zones = chain.zones();
    return Stream.concat(
            zones.names().stream().map(SampleNames::under),
            chain.plugins().stream().flatMap(Plugin::samples))
        .filter(zones::hold)
        .flatMap(name -> of(name, chain).stream());
  }

  /** Returns a lookup of a name, on port 53 if possible, and there at the closest block. */
  Optional<Lookup> of(DomainName name) {
    return chains.stream()
        .sorted(Comparator.comparing(this::avoidsDnsPort).thenComparing(chain -> -chain.fit(name)))
        .flatMap(chain -> of(name, chain).stream())
        .findFirst();
  }

  private boolean avoidsDnsPort(PluginChain chain) {
    return chain.block().keys().stream()
        .noneMatch(key -> key.port(defaultPort).equals(Optional.of(Endpoint.DNS_PORT)));
  }

  private Optional<Lookup> of(DomainName name, PluginChain chain) {
    List<ServerKey> keys = chain.block().keys();
    ServerKey key =
        keys.stream()
            .filter(own -> own.zones().stream().anyMatch(name::isIn))
            .findFirst()
            .orElse(keys.get(0));
    Optional<Integer> port = key.port(defaultPort);
    if (port.isEmpty() || !name.isEncodable()) {
      return Optional.empty();
    }
    Lookup lookup =
        Lookup.of(name.absolute())
            .by(Client.DIG)
            .ofType(name.isReverse() ? RecordType.PTR : RecordType.A)
            .from(place)
            .at(new Endpoint(chain.binding().entrance(), port.get()));
    return Optional.of(key.scheme().equals(ZoneSyntax.PLAIN) ? lookup : lookup.overTcp());
  }
}
