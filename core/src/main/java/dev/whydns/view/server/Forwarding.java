package dev.whydns.view.server;

import dev.whydns.net.DomainName;
import dev.whydns.snapshot.Need;
import java.util.List;
import java.util.Optional;

/** Where a server sends the names that it does not hold. */
public interface Forwarding {
  /** Returns the zones whose names go this way. The root stands for all that go no other. */
  List<DomainName> zones();

  /** Returns the servers that are known. Any of them may get a query. */
  List<Upstream> upstreams();

  /** Returns what would show the other servers, if there may be more. */
  Optional<Need> missing();
}
