package dev.whydns.view.resolved;

import dev.whydns.net.DomainName;
import dev.whydns.resolved.RoutingDomain;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.trace.Decision;
import java.util.List;

/** The step at which systemd-resolved picks the scopes for a name. */
public interface NameRoute extends Decision {
  /** The domain that it keeps for multicast DNS. */
  DomainName LOCAL = DomainName.of("local");

  Place place();

  DomainName name();

  /** Returns the scopes that are asked, in parallel. There are none if the name is refused. */
  List<DnsScope> scopes();

  /** Returns the domains that draw the name to those scopes. A default route needs none. */
  List<RoutingDomain> domains();

  /** Returns the names that are sent. Only nss-resolve gets a dotless name completed. */
  List<DomainName> sentNames();

  /** Returns the lines of {@link #domains}. */
  List<Evidence> evidence();

  /** Tells whether the name is refused because no scope takes ordinary names. */
  boolean lacksServer();

  /** Tells whether the name is refused because it is under .local. */
  boolean isKeptForMulticast();

  /** Tells whether the name is refused because it has no dot. */
  boolean isRefusedAsDotless();
}
