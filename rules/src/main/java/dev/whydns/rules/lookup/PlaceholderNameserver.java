package dev.whydns.rules.lookup;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.view.PlaceView;
import dev.whydns.view.Sighting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Every nameserver is an address that stands for "none", at which no server can be. */
public final class PlaceholderNameserver extends Diagnosis {
  static final Rule RULE =
      HostTopics.RESOLV_CONF
          .or(HostTopics.SEEN_LOOKUPS)
          .ruleAtEachPlace("resolv-placeholder-nameserver", PlaceholderNameserver::find);

  /** Windows lists these for an adapter without DNS servers, and WSL copies them. */
  private static final Cidr OF_WINDOWS = Cidr.parse("fec0:0:0:ffff::/126").orElseThrow();

  private static final IpAddress BROADCAST = IpAddress.of("255.255.255.255");

  private PlaceholderNameserver(Draft draft) {
    super(draft.fix("give the machine, or the Windows adapter that it copies, a real nameserver"));
  }

  private static Optional<PlaceholderNameserver> find(PlaceView here) {
    List<Located<IpAddress>> servers =
        new ArrayList<>(
            here.settings().value().map(ResolverSettings::nameservers).orElse(List.of()));
    List<Evidence> failures = new ArrayList<>();
    boolean listed = !servers.isEmpty();
    for (Sighting sighting : here.sightings()) {
      SeenLookup seen = sighting.seen();
      if (seen.mayHaveGotNoReply() && !seen.serverChosen()) {
        failures.add(seen.evidence());
        if (!listed) {
          seen.server()
              .ifPresent(asked -> servers.add(new Located<>(asked.address(), seen.span())));
        }
      }
    }
    if (servers.isEmpty() || !servers.stream().allMatch(server -> isPlaceholder(server.value()))) {
      return Optional.empty();
    }
    return Optional.of(
        new PlaceholderNameserver(describe(here, servers.get(0)).explaining(failures)));
  }

  private static boolean isPlaceholder(IpAddress address) {
    return OF_WINDOWS.contains(address) || address.equals(BROADCAST);
  }

  private static Draft describe(PlaceView here, Located<IpAddress> server) {
    String origin =
        server.value().isV6() ? "what Windows lists when it has none" : "the broadcast address";
    return Diagnosis.error("the nameserver " + server.value() + " is no server, but " + origin)
        .at(here.place())
        .about(server.value())
        .citing(server.span(), "nothing answers at this address");
  }
}
