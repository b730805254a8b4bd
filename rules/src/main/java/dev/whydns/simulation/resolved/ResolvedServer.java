package dev.whydns.simulation.resolved;

import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolved.StubListener;
import dev.whydns.simulation.DnsServer;
import dev.whydns.simulation.Note;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import java.util.List;

/** The stub listeners of systemd-resolved. */
public record ResolvedServer(Place place) implements DnsServer {
  @Override
  public String name() {
    return Program.RESOLVED.toString();
  }

  @Override
  public Reply answer(Request request, Walk walk) {
    ResolvedHost host = ResolvedHost.at(place);
    Question question = request.question();
    List<StubListener> listeners = listenersAt(host, request.local());
    if (!listeners.isEmpty()
        && listeners.stream()
            .noneMatch(listener -> question.tcp() ? listener.takesTcp() : listener.takesUdp())) {
      walk.note(
          place,
          new Note("this listener is off for " + (question.tcp() ? "TCP" : "UDP")),
          listeners
              .get(0)
              .span()
              .map(span -> new Evidence(span, "only this protocol is served"))
              .stream()
              .toList());
      return Reply.of(Reply.Kind.UNREACHABLE);
    }
    Route.Entry entry =
        request.local().equals(StubListener.PROXY) ? Route.Entry.PROXY : Route.Entry.STUB;
    QueryEnd verdict =
        new Dispatch(host, walk, List.of(question.type())).resolve(question.name(), entry);
    return verdict.noServers() && host.has(Behaviour.REFUSES_UNROUTED)
        ? Reply.of(Reply.Kind.REFUSED)
        : verdict.reply().withFlags(false, true);
  }

  static List<StubListener> listenersAt(ResolvedHost host, Endpoint local) {
    return host.settings().listeners().stream()
        .filter(
            listener ->
                listener.endpoint().equals(local)
                    || listener
                        .endpoint()
                        .equals(
                            new Endpoint(
                                local.address().isV6() ? IpAddress.ANY_V6 : IpAddress.ANY,
                                local.port())))
        .toList();
  }
}
