package dev.whydns.simulation;

import dev.whydns.snapshot.Fact;
import dev.whydns.view.server.Upstream;
import dev.whydns.view.step.Loop;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Keeps the servers that are at work on a lookup, to see when one is asked its own question. */
final class LoopFinder {
  private record Visit(DnsServer.Request request, Fact<DnsServer> listening, Upstream reachedAs) {
    DnsServer server() {
      return listening.value().orElseThrow();
    }
  }

  private final List<Visit> open = new ArrayList<>();

  /** Enters a server, unless that closes a loop. */
  Optional<Loop> enter(Fact<DnsServer> listening, Upstream reachedAs, DnsServer.Request request) {
    Visit visit = new Visit(request, listening, reachedAs);
    for (int first = 0; first < open.size(); first++) {
      if (repeats(open.get(first), visit)) {
        List<Loop.Hop> hops = new ArrayList<>();
        for (int i = first; i < open.size(); i++) {
          Visit next = i + 1 < open.size() ? open.get(i + 1) : visit;
          hops.add(new Loop.Hop(open.get(i).server(), next.reachedAs, next.listening));
        }
        return Optional.of(new Loop(request.question().name(), hops));
      }
    }
    open.add(visit);
    return Optional.empty();
  }

  void leave() {
    open.remove(open.size() - 1);
  }

  int depth() {
    return open.size();
  }

  /**
   * A server may treat the same question differently on another address, or from another sender.
   */
  private static boolean repeats(Visit earlier, Visit later) {
    return earlier.server().equals(later.server()) && earlier.request.equals(later.request);
  }
}
