package dev.whydns.simulation.forwarder;

import dev.whydns.forwarder.ForwardZone;
import dev.whydns.forwarder.Forwarder;
import dev.whydns.forwarder.NameGroup;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.view.server.Forwarding;
import dev.whydns.view.server.Upstream;
import dev.whydns.view.step.Withheld;
import java.util.List;
import java.util.Optional;

/** A forwarder's own query, to the servers of the closest zone. */
record Relay(Visit visit, Question question) {
  Reply ask() {
    Forwarder settings = visit.settings();
    ForwardZone zone =
        NameGroup.fitting(question.name(), settings.forwardZones(), ForwardZone::names).get(0);
    Forwarding way = visit.server().forwarding(zone);
    List<Upstream> servers =
        way.upstreams().stream().filter(server -> barredBy(server).isEmpty()).toList();
    Reply last = Reply.of(servers.isEmpty() ? Reply.Kind.REFUSED : Reply.Kind.SILENCE);
    Question sent =
        zone.traits().contains(ForwardZone.Trait.OVER_TCP) ? question.overTcp(true) : question;
    for (Upstream server : servers) {
      Reply reply = visit.walk().send(visit.place(), server, sent);
      if (reply.isUnknown() || reply.isConclusive()) {
        return reply;
      }
      last = reply.isLost() ? last : reply;
    }
    if (way.missing().isPresent()) {
      return visit
          .walk()
          .undecided(
              visit.place(),
              settings.software() + "'s servers are not all known",
              way.missing().get());
    }
    if (zone.traits().contains(ForwardZone.Trait.RECURSES)) {
      visit
          .walk()
          .note(
              visit.place(),
              settings.software() + " resolves the name itself, from the root servers down");
      return Reply.of(Reply.Kind.UPSTREAM);
    }
    if (servers.isEmpty()) {
      noteNoServer(zone, way.upstreams());
    }
    return settings.software().isProxy() ? last : Reply.of(Reply.Kind.SERVFAIL);
  }

  private Optional<Span> barredBy(Upstream server) {
    return visit
        .settings()
        .upstreams()
        .judge(visit.place(), server.endpoint().address())
        .filter(verdict -> !verdict.value())
        .map(Located::span);
  }

  private void noteNoServer(ForwardZone zone, List<Upstream> barred) {
    if (barred.isEmpty()) {
      visit.withhold(
          Withheld.Cause.NO_UPSTREAM,
          question.name(),
          Optional.empty(),
          "has no server to forward to",
          new Evidence(zone.span(), "no server but itself is given"));
      return;
    }
    Upstream first = barred.get(0);
    IpAddress address = first.endpoint().address();
    visit.withhold(
        Withheld.Cause.NO_UPSTREAM,
        question.name(),
        Optional.of(address),
        "is to forward to "
            + first.endpoint()
            + ", but sends no queries to "
            + (address.isLoopback() ? "loopback addresses" : "that address"),
        first.why().get(0),
        new Evidence(barredBy(first).orElseThrow(), "these settings bar that address"));
  }
}
