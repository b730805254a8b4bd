package dev.whydns.simulation.simulator;

import com.google.common.collect.Sets;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolverFlag;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.simulation.kubernetes.DnsPods;
import dev.whydns.trace.Query;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import dev.whydns.view.View;
import dev.whydns.view.step.LeavesModel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The other ways that a traced lookup can take. A trace shows only the first. */
public final class Ways {
  /** The modelled servers of one lookup are few, but their subsets could be many. */
  private static final int MOST_OUTAGES = 256;

  private static final List<Reply.Kind> UNKNOWN_REPLIES =
      List.of(Reply.Kind.SILENCE, Reply.Kind.NXDOMAIN, Reply.Kind.SERVFAIL, Reply.Kind.REFUSED);

  private final Trace first;
  private final Simulator simulator;

  public Ways(Trace first) {
    this.first = first;
    this.simulator = new Simulator(Walk.snapshotOf(first));
  }

  /**
   * Returns the ways with any servers down, and with each failure of those whose reply is unknown.
   *
   * @throws IllegalStateException if they are too many to follow
   */
  public List<Trace> all() {
    List<Trace> ways = new ArrayList<>();
    List<Set<IpAddress>> outages = new ArrayList<>(List.of(Set.of()));
    for (int at = 0; at < outages.size(); at++) {
      if (at == MOST_OUTAGES) {
        throw new IllegalStateException(first.lookup() + " can take too many ways to follow");
      }
      Set<IpAddress> down = outages.get(at);
      List<Trace> found = new ArrayList<>(List.of(without(down)));
      for (Reply.Kind kind : UNKNOWN_REPLIES) {
        found.add(
            simulator.trace(
                first.lookup(), down, it -> it.is(Reply.Kind.UPSTREAM) ? Reply.of(kind) : it));
      }
      ways.addAll(found);
      for (Trace way : found) {
        for (IpAddress server : knownServers(way)) {
          Set<IpAddress> more = Set.copyOf(Sets.union(down, Set.of(server)));
          if (!outages.contains(more)) {
            outages.add(more);
          }
        }
      }
    }
    return ways;
  }

  /**
   * Returns the way without each server that is asked. One on the sender's loopback, and the
   * address of the cluster's DNS, have no stand-in, and stay up.
   */
  public Map<IpAddress, Trace> withOneDown() {
    Map<IpAddress, Trace> ways = new LinkedHashMap<>();
    for (Step step : first.steps(Query.class).toList()) {
      IpAddress server = ((Query) step.decision()).server().address();
      if (!server.isSelf() && !DnsPods.isGivenToPods(simulator.snapshot(), step.place(), server)) {
        ways.computeIfAbsent(server, down -> without(Set.of(down)));
      }
    }
    return ways;
  }

  /** Returns the way from each later nameserver, if they take turns. */
  public Map<IpAddress, Trace> laterTurns() {
    Map<IpAddress, Trace> ways = new LinkedHashMap<>();
    boolean rotates =
        new View(simulator)
            .at(first.origin())
            .settings()
            .map(settings -> settings.has(ResolverFlag.ROTATE))
            .is(true);
    Set<IpAddress> passed = new HashSet<>();
    Trace way = first;
    while (rotates && !way.queries().isEmpty()) {
      List<IpAddress> fresh =
          way.queries().stream()
              .map(query -> query.server().address())
              .filter(server -> !passed.contains(server))
              .toList();
      if (fresh.isEmpty()) {
        break;
      }
      if (!passed.isEmpty()) {
        ways.put(fresh.get(0), way);
      }
      passed.add(fresh.get(0));
      way = without(passed);
    }
    return ways;
  }

  private Trace without(Set<IpAddress> down) {
    return simulator.trace(first.lookup(), down, UnaryOperator.identity());
  }

  private static Set<IpAddress> knownServers(Trace way) {
    Set<IpAddress> servers = new LinkedHashSet<>();
    way.decisions(Query.class).forEach(query -> servers.add(query.server().address()));
    way.decisions(LeavesModel.class)
        .filter(left -> !left.isReplyKnown() || left.isLost())
        .forEach(left -> servers.remove(left.query().server().address()));
    return servers;
  }
}
