package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Context;
import dev.whydns.machine.Activity;
import dev.whydns.machine.Inode;
import dev.whydns.machine.SocketTable;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.Planner;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.FilePath;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Client;
import dev.whydns.view.step.Arrival;
import java.util.stream.Stream;

/** What is known of a DNS server on the loopback address that resolvers fall back to. */
final class LocalServer {
  private static final Endpoint DEFAULT = Endpoint.dns(IpAddress.LOOPBACK);

  private LocalServer() {}

  static boolean answersDefault(Context context, Place place) {
    Fact<SocketTable.Listener> socket =
        SocketTable.listenerAt(Network.namespaceOf(place), SocketTable.Protocol.UDP, DEFAULT);
    if (!socket.isUnknown()) {
      return socket.isKnown();
    }
    return Activity.of(place, Program.OTHER_DNS_SERVER).is(true)
        || context
            .trace(Planner.outsideName(place).by(Client.DIG).at(DEFAULT))
            .steps(Arrival.class)
            .findAny()
            .isPresent()
        || place.all(SeenLookup.class).stream()
            .anyMatch(
                seen ->
                    !seen.isFailure()
                        && seen.isDirect()
                        && seen.server().map(DEFAULT::equals).orElse(true));
  }

  /**
   * Returns the lookups that went by a resolv.conf which is not shown, and found a closed port on
   * loopback.
   */
  static Stream<SeenLookup> refusals(Place place) {
    // Whoever may not read the file asks loopback, whatever it lists.
    boolean forRootOnly = Inode.forRootOnly(place, FilePath.RESOLV_CONF).isPresent();
    return place.all(SeenLookup.class).stream()
        .filter(
            seen ->
                place.file(FilePath.RESOLV_CONF).isUnknown()
                    && (seen.root() || !forRootOnly)
                    && !seen.serverChosen()
                    && seen.result() == SeenLookup.Result.PORT_CLOSED
                    && seen.server().filter(server -> server.address().isLoopback()).isPresent());
  }

  /**
   * Tells whether a refused lookup looks like a client's default: hardly a file lists ::1, and a
   * link may lead nowhere.
   */
  static boolean isFallback(Place place, SeenLookup seen) {
    IpAddress server = seen.server().orElseThrow().address();
    return server.equals(IpAddress.LOOPBACK_V6)
        || (server.equals(IpAddress.LOOPBACK) && isLink(place));
  }

  static boolean seenToFallBack(Place place) {
    return refusals(place).anyMatch(seen -> isFallback(place, seen));
  }

  static boolean isLink(Place place) {
    return Inode.chain(place, FilePath.RESOLV_CONF).size() > 1;
  }
}
