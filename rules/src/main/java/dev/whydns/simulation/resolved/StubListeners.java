package dev.whydns.simulation.resolved;

import dev.whydns.machine.Activity;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolved.StubListener;
import dev.whydns.simulation.DnsServer;
import dev.whydns.simulation.Note;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.simulation.server.SocketClaim;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.view.resolved.Resolved;
import dev.whydns.view.server.PortClaim;
import java.util.ArrayList;
import java.util.List;

/** The addresses on which systemd-resolved takes queries. */
record StubListeners(ResolvedHost host) {
  List<StubListener> at(Endpoint local) {
    Endpoint wildcard =
        new Endpoint(local.address().isV6() ? IpAddress.ANY_V6 : IpAddress.ANY, local.port());
    return host.settings().listeners().stream()
        .filter(
            listener -> listener.endpoint().equals(local) || listener.endpoint().equals(wildcard))
        .toList();
  }

  List<PortClaim> claims() {
    Place place = host.place();
    Fact<Boolean> running = Activity.of(place, Program.RESOLVED);
    // An unseen resolved.conf may have turned the stub off.
    boolean meantToStart = running.is(true) && !place.file(Resolved.MAIN_FILE).isUnknown();
    SocketClaim.Claimant claimant =
        new SocketClaim.Claimant(place, Program.RESOLVED, running, meantToStart);
    List<PortClaim> claims = new ArrayList<>();
    for (StubListener listener : host.settings().listeners()) {
      claims.add(
          claimant.claim(
              listener.endpoint(),
              cite(listener, "systemd-resolved listens on " + listener.endpoint())));
    }
    return claims;
  }

  /** The stub drops what does not come from loopback. The extra listeners take any sender. */
  Fact<Boolean> admit(IpAddress client) {
    for (StubListener listener : host.settings().listeners()) {
      if (client.isLoopback() || !listener.endpoint().address().isLoopback()) {
        return Fact.known(true, Origin.configured());
      }
    }
    return host.place().file(Resolved.MAIN_FILE).isUnknown()
        ? Fact.assumed(false, Assumption.DEFAULT_RESOLVED_CONF)
        : Fact.known(false, Origin.configured());
  }

  Reply answer(DnsServer.Request request, Walk walk) {
    Question question = request.question();
    List<StubListener> listeners = at(request.local());
    if (!listeners.isEmpty()
        && listeners.stream()
            .noneMatch(question.tcp() ? StubListener::takesTcp : StubListener::takesUdp)) {
      Note off = new Note("this listener is off for " + (question.tcp() ? "TCP" : "UDP"));
      walk.note(host.place(), off, cite(listeners.get(0), "only this protocol is served"));
      return Reply.of(Reply.Kind.UNREACHABLE);
    }
    Route.Entry entry =
        request.local().equals(StubListener.PROXY) ? Route.Entry.PROXY : Route.Entry.STUB;
    QueryEnd end =
        new Dispatch(host, walk, List.of(question.type())).resolve(question.name(), entry);
    return end.noServers() && host.has(Behaviour.REFUSES_UNROUTED)
        ? Reply.of(Reply.Kind.REFUSED)
        : end.reply().withFlags(false, true);
  }

  private static List<Evidence> cite(StubListener listener, String note) {
    return listener.span().stream().map(span -> new Evidence(span, note)).toList();
  }
}
