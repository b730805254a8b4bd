package dev.whydns.rules.resolv;

import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Program;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.view.PlaceView;
import dev.whydns.view.View;
import dev.whydns.view.step.Arrival;
import java.util.stream.Stream;

/** The server on loopback that a client asks when resolv.conf gives it none. */
final class DefaultServer {
  private static final Endpoint ENDPOINT = Endpoint.dns(IpAddress.LOOPBACK);

  private DefaultServer() {}

  static boolean answers(PlaceView here) {
    Fact<Boolean> socket = here.hasSocket(ENDPOINT);
    if (socket.isKnown()) {
      return socket.is(true);
    }
    return Stream.of(Program.UNBOUND, Program.BIND, Program.OTHER_DNS_SERVER)
            .anyMatch(server -> here.runs(server).is(true))
        || here.ask(View.OUTSIDE_NAME, ENDPOINT).has(Arrival.class)
        || here.place().all(SeenLookup.class).stream()
            .anyMatch(
                seen ->
                    !seen.isFailure()
                        && seen.isDirect()
                        && seen.server().orElse(ENDPOINT).equals(ENDPOINT));
  }

  /** Tells whether a lookup was seen to go there. */
  static boolean wasAsked(PlaceView here) {
    return closedPorts(here).anyMatch(server -> isDefault(here, server.value()));
  }

  /** Returns the loopback servers that a resolv.conf which is not shown led lookups to in vain. */
  static Stream<Located<IpAddress>> closedPorts(PlaceView here) {
    // A user who may not read the file asks loopback, whatever it lists.
    boolean rootOnly = here.path(FilePath.RESOLV_CONF).rootOnly().isPresent();
    if (!here.place().file(FilePath.RESOLV_CONF).isUnknown()) {
      return Stream.empty();
    }
    return here.place().all(SeenLookup.class).stream()
        .filter(seen -> seen.result() == SeenLookup.Result.PORT_CLOSED && !seen.serverChosen())
        .filter(seen -> seen.server().isPresent() && (seen.root() || !rootOnly))
        .map(seen -> new Located<>(seen.server().orElseThrow().address(), seen.span()))
        .filter(server -> server.value().isLoopback());
  }

  /** Few files list ::1. Many list 127.0.0.1, so that counts only if a link may be broken. */
  static boolean isDefault(PlaceView here, IpAddress server) {
    return server.equals(IpAddress.LOOPBACK_V6)
        || (server.equals(IpAddress.LOOPBACK)
            && here.path(FilePath.RESOLV_CONF).link().isPresent());
  }
}
