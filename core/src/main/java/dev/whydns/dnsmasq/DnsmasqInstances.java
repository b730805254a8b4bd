package dev.whydns.dnsmasq;

import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import java.util.List;

/**
 * The instances of dnsmasq at a place. They are derived once, since block lists make their files
 * long.
 */
public record DnsmasqInstances(List<DnsmasqInstance> all) implements Observation {
  public DnsmasqInstances {
    all = List.copyOf(all);
  }

  public static List<DnsmasqInstance> of(Place place) {
    return place.latest(DnsmasqInstances.class).map(DnsmasqInstances::all).orElse(List.of());
  }
}
