package dev.whydns.view.datapath;

import dev.whydns.kernel.FailedInserts;
import dev.whydns.kernel.Sysctl;
import dev.whydns.kernel.TableOverflow;
import dev.whydns.kernel.TrackedFlow;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.view.kernel.ServiceProxy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the input shows of a node's connection tracking. */
public final class ConnectionTable {
  /** An entry that still leads where its service no longer does. */
  public static final class Stale {
    private final TrackedFlow flow;

    private Stale(TrackedFlow flow) {
      this.flow = flow;
    }

    public Endpoint client() {
      return flow.client();
    }

    public Endpoint service() {
      return flow.asked();
    }

    /** Returns where the queries go: the service's own address if they were never translated. */
    public IpAddress server() {
      return flow.server().address();
    }

    public Span span() {
      return flow.span();
    }
  }

  private final Datapath datapath;
  private final Place node;

  ConnectionTable(Datapath datapath, Place node) {
    this.datapath = datapath;
    this.node = node;
  }

  /** Returns how many entries it holds. */
  public Fact<Long> size() {
    return Sysctl.CONNTRACK_COUNT.at(node);
  }

  public Fact<Long> limit() {
    return Sysctl.CONNTRACK_MAX.at(node);
  }

  /** Returns the line in which the kernel logs that the table is full. */
  public Optional<Evidence> overflow() {
    return node.latest(TableOverflow.class).map(TableOverflow::evidence);
  }

  /** Returns how many packets have lost a race for an entry since the node booted. */
  public Optional<Located<Long>> failedInserts() {
    return node.latest(FailedInserts.class)
        .map(count -> new Located<>(count.total(), count.span()));
  }

  /** Returns the same count as the input showed it before. */
  public Optional<Long> earlierFailedInserts() {
    return node.latest(FailedInserts.class).flatMap(FailedInserts::earlier);
  }

  /** Returns one stale entry for each service and server, an unanswered one if there is any. */
  public List<Stale> staleEntries() {
    Map<List<Endpoint>, TrackedFlow> distinct = new LinkedHashMap<>();
    for (TrackedFlow flow : TrackedFlow.at(node)) {
      distinct.merge(
          List.of(flow.asked(), flow.server()),
          flow,
          (first, next) -> first.replied() && !next.replied() ? next : first);
    }
    return distinct.values().stream().filter(this::isStale).map(Stale::new).toList();
  }

  private boolean isStale(TrackedFlow flow) {
    ServiceProxy services = datapath.kernelOf(node).services();
    // IPVS and a node-local cache take the query at the service's own address.
    if (flow.server().equals(flow.asked())
        && (flow.replied()
            || services.dnsRules().isEmpty()
            || services.isCached(flow.asked().address()))) {
      return false;
    }
    List<IpAddress> endpoints = Located.values(services.endpoints(flow.asked()));
    return !endpoints.isEmpty() && !endpoints.contains(flow.server().address());
  }
}
