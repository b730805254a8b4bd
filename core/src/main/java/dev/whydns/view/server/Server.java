package dev.whydns.view.server;

import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import java.util.List;

/** A modelled program that takes queries. Two equal values are the same running server. */
public interface Server {
  /** Returns the name for messages, such as "CoreDNS". */
  String name();

  Place place();

  /** Returns the sockets that it is known to ask for. */
  default List<PortClaim> binds() {
    return List.of();
  }

  /** Tells whether its own settings let a client ask for a name's address. Firewalls may not. */
  default Fact<Boolean> admits(IpAddress client, DomainName name) {
    return Fact.unknown(new Need("the configuration of " + name()));
  }

  /** Returns the zones for which it has data of its own, hosts files aside. */
  default List<DomainName> ownZones() {
    return List.of();
  }

  /** Returns where it sends other names. */
  default List<? extends Forwarding> forwards() {
    return List.of();
  }
}
