package dev.whydns.view.step;

import dev.whydns.net.DomainName;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.trace.Decision;
import dev.whydns.view.server.Server;
import dev.whydns.view.server.Upstream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A question comes back to a server that is still working on it. */
public final class Loop implements Decision {
  /**
   * A server on the cycle, and how it sends the question on.
   *
   * @param nextListens why the next server takes what is sent there
   */
  public record Hop(Server server, Upstream next, Fact<? extends Server> nextListens) {}

  private final DomainName name;
  private final List<Hop> hops;

  public Loop(DomainName name, List<Hop> hops) {
    this.name = name;
    this.hops = List.copyOf(hops);
  }

  /** Returns the name that goes round. */
  public DomainName name() {
    return name;
  }

  /** Returns the cycle, from the server to which the question comes back. */
  public List<Hop> hops() {
    return hops;
  }

  /** Returns all that the cycle rests on. */
  public List<Assumption> assumptions() {
    Set<Assumption> all = new LinkedHashSet<>();
    for (Hop hop : hops) {
      all.addAll(hop.next.assumptions());
      all.addAll(hop.nextListens.assumptions());
    }
    return List.copyOf(all);
  }

  @Override
  public String describe() {
    return "the query is back at " + hops.get(0).server().name() + ": a loop";
  }
}
