package dev.whydns.simulation.server;

import dev.whydns.net.DomainName;
import dev.whydns.snapshot.Need;
import dev.whydns.view.server.Forwarding;
import dev.whydns.view.server.Upstream;
import java.util.List;
import java.util.Optional;

/** The servers that get the names of some zones. */
public record UpstreamGroup(
    List<DomainName> zones, List<Upstream> upstreams, Optional<Need> missing)
    implements Forwarding {
  public UpstreamGroup {
    zones = List.copyOf(zones);
    upstreams = List.copyOf(upstreams);
  }
}
