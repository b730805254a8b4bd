package dev.whydns.simulation.resolved;

import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.nss.NssStatus;
import dev.whydns.simulation.Note;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import java.util.List;

/** nss-resolve, which hands a lookup to systemd-resolved without a glance at resolv.conf. */
public final class NssResolve {
  /**
   * The status that the module reports, and the reply in the terms in which the program learns it.
   */
  public record Result(NssStatus status, Reply reply) {}

  private NssResolve() {}

  /** Looks up a name as it was typed. A reverse lookup gives its name under .arpa. */
  public static Result lookUp(Place place, String name, List<RecordType> types, Walk walk) {
    ResolvedHost host = ResolvedHost.at(place);
    Fact<Boolean> running = host.running();
    if (running.is(false) || (place.kind() != Place.Kind.NODE && !running.isKnown())) {
      walk.note(place, new Note("systemd-resolved is not running here"), running.evidence());
      return new Result(NssStatus.UNAVAIL, Reply.of(Reply.Kind.UNREACHABLE));
    }
    walk.use(running);
    boolean searches = !name.endsWith(".") || !host.has(Behaviour.FINAL_DOT_STOPS_SEARCH);
    QueryEnd verdict =
        new Dispatch(host, walk, types)
            .resolve(DomainName.of(name), searches ? Route.Entry.NSS : Route.Entry.STUB);
    Reply reply = verdict.reply();
    if (reply.isAnswer()) {
      return new Result(NssStatus.SUCCESS, reply);
    }
    if ((verdict.noServers() || reply.isLost()) && host.has(Behaviour.NSS_TRY_AGAIN)) {
      return new Result(NssStatus.TRYAGAIN, reply);
    }
    // An upstream's SERVFAIL or REFUSED, too, reaches the program as "not found".
    return new Result(
        NssStatus.NOTFOUND,
        reply.isUnknown() || reply.isNoData() ? reply : Reply.of(Reply.Kind.NXDOMAIN));
  }
}
