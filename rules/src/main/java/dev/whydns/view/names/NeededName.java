package dev.whydns.view.names;

import dev.whydns.cluster.ApiObject;
import dev.whydns.source.Word;
import dev.whydns.text.Printable;
import dev.whydns.trace.Lookup;
import java.util.Optional;

/** One place in a manifest that tells a program to look a host up. */
public final class NeededName {
  private final HostNeed need;
  private final Optional<ApiObject> service;
  private final Optional<NameFault> fault;

  NeededName(HostNeed need, Optional<ApiObject> service, Optional<NameFault> fault) {
    this.need = need;
    this.service = service;
    this.fault = fault;
  }

  /** Returns the host, and where it is written. */
  public Word written() {
    return need.host().name();
  }

  /** Returns the workload, volume or Service that needs it. */
  public ApiObject neededBy() {
    return need.owner();
  }

  /** Returns the Service that it leads to, if one is shown. */
  public Optional<ApiObject> service() {
    return service;
  }

  /**
   * Returns what is wrong with it. One with no fault and no Service may be served from elsewhere.
   */
  public Optional<NameFault> fault() {
    return fault;
  }

  /** Returns the pod's lookup, to be traced. There is none if the node or the DNS server asks. */
  public Optional<Lookup> lookup() {
    return need.lookup();
  }

  @Override
  public String toString() {
    return Printable.of(neededBy() + " needs " + written());
  }
}
