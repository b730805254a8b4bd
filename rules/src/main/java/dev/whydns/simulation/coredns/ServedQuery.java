package dev.whydns.simulation.coredns;

import dev.whydns.kubernetes.Pod;
import dev.whydns.machine.AddressTable;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.DnsServer;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.Note;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.snapshot.Place;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One query inside one server, with the lookups that its plugins make of that same server. */
final class ServedQuery {
  private static final int MOST_ALIASES = 24;

  private final CoreDnsServer server;
  private final DnsServer.Request request;
  private final Walk walk;
  private int aliases;

  ServedQuery(CoreDnsServer server, DnsServer.Request request, Walk walk) {
    this.server = server;
    this.request = request;
    this.walk = walk;
  }

  CoreDnsServer server() {
    return server;
  }

  DnsServer.Request request() {
    return request;
  }

  Walk walk() {
    return walk;
  }

  /** Returns the source address of the query, as far as the input shows it. */
  Optional<IpAddress> client() {
    IpAddress local = request.local().address();
    if (local.isLoopback()) {
      return Optional.of(local.isV6() ? IpAddress.LOOPBACK_V6 : IpAddress.LOOPBACK);
    }
    Place sender = Network.namespaceOf(request.sender());
    if (sender.equals(Network.namespaceOf(server.place()))) {
      return Optional.of(local);
    }
    List<IpAddress> own =
        Stream.concat(
                Pod.of(sender).stream().flatMap(pod -> pod.addresses().stream()),
                AddressTable.of(sender).stream().map(AddressTable.Entry::address))
            .filter(address -> !address.isLoopback() && address.isV6() == local.isV6())
            .distinct()
            .toList();
    return own.size() == 1 ? Optional.of(own.get(0)) : Optional.empty();
  }

  /** Looks up the target of an alias, starting again at the choice of a block. */
  Reply follow(Question question) {
    if (++aliases > MOST_ALIASES) {
      return walk.undecided(
          server.place(),
          "the aliases lead round in a circle, or through more than " + MOST_ALIASES + " names");
    }
    return walk.within(
        server.place(),
        new Note("CoreDNS looks up the alias's target " + question.name().absolute()),
        List.of(),
        () -> server.route(question, this));
  }
}
