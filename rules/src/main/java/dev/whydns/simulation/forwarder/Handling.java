package dev.whydns.simulation.forwarder;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.whydns.docker.DockerContainer;
import dev.whydns.forwarder.AddressList;
import dev.whydns.forwarder.Forwarder;
import dev.whydns.forwarder.Forwarder.Guards;
import dev.whydns.forwarder.Software;
import dev.whydns.machine.AddressTable;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.DnsServer;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.text.Prose;
import dev.whydns.view.step.Withheld;
import dev.whydns.zone.DnsRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One query on its way through a forwarder: past its gates, to its own data or an upstream. */
final class Handling {
  private static final int MOST_ALIASES = 11;

  private final Visit visit;
  private final Forwarder settings;
  private final DnsServer.Request request;
  private final LocalAnswers local;
  private int aliases;

  Handling(ForwarderServer server, DnsServer.Request request, Walk walk) {
    this.visit = new Visit(server, walk);
    this.settings = server.settings();
    this.request = request;
    this.local = new LocalAnswers(visit);
  }

  Reply reply() {
    Question question = request.question();
    Optional<Located<Boolean>> served = visit.server().sockets().serve(request.local());
    if (served.isPresent() && !served.get().value()) {
      visit.withhold(
          Withheld.Cause.ADDRESS,
          question.name(),
          Optional.of(request.local().address()),
          "drops queries to " + request.local() + ", which it binds but does not serve",
          new Evidence(served.get().span(), "its options name other addresses"));
      return Reply.of(Reply.Kind.SILENCE);
    }
    return resolve(question);
  }

  private Reply resolve(Question question) {
    Optional<Reply> stopped = unmodelled(question, false).or(() -> turnAway(Guards.ALL_NAMES));
    if (stopped.isPresent()) {
      return stopped.get();
    }
    Reply reply =
        local
            .answer(question)
            .map(own -> turnAway(Guards.OWN_NAMES).orElseGet(() -> completeOwn(own, question)))
            .or(() -> turnAway(Guards.OTHER_NAMES))
            .orElseGet(() -> forward(question));
    return reply.outcome().isFailure() ? unmodelled(question, true).orElse(reply) : reply;
  }

  private Optional<Reply> unmodelled(Question question, boolean onlyAdds) {
    return settings.unmodelled().stream()
        .filter(it -> it.onlyAdds() == onlyAdds && it.bearsOn(question.name(), question.type()))
        .findFirst()
        .map(
            setting -> {
              String what =
                  "%s's setting %s"
                      .formatted(settings.software(), Prose.quote(setting.span().text()));
              String why =
                  setting.need().isPresent()
                      ? " names a file that is not known"
                      : " is not modelled";
              return visit.undecided(what + why, setting.need(), setting.span());
            });
  }

  private Optional<Reply> turnAway(Guards names) {
    Optional<IpAddress> client = client();
    for (Forwarder.Gate gate : settings.gates()) {
      AddressList clients = gate.clients();
      if (gate.guards() != names || clients.includeAll(request.local().address().isV6())) {
        continue;
      }
      Optional<Located<Boolean>> verdict = client.flatMap(it -> clients.judge(visit.place(), it));
      if (verdict.isEmpty()) {
        String reason = "it is not known whether " + settings.software() + " admits this client";
        Need need = settings.unseen().stream().findFirst().orElse(AddressTable.COMMAND);
        return Optional.of(visit.undecided(reason, Optional.of(need), clients.span()));
      }
      if (!verdict.get().value()) {
        visit.withhold(
            Withheld.Cause.CLIENT,
            request.question().name(),
            client,
            (gate.silent() ? "ignores" : "refuses") + " queries from " + client.orElseThrow(),
            new Evidence(verdict.get().span(), "this does not admit " + client.orElseThrow()));
        return Optional.of(Reply.of(gate.silent() ? Reply.Kind.SILENCE : Reply.Kind.REFUSED));
      }
    }
    return Optional.empty();
  }

  /** Returns the source address of the query, where the sender's addresses leave no choice. */
  private Optional<IpAddress> client() {
    IpAddress target = request.local().address();
    Place sender = Network.namespaceOf(request.sender());
    Place host = Network.namespaceOf(visit.place());
    if (sender.equals(host)) {
      return Optional.of(target.isLoopback() && !target.isV6() ? IpAddress.LOOPBACK : target);
    }
    // What leaves another machine's container may be masqueraded.
    if (sender.kind() != Place.Kind.NODE
        && !sender.node().equals(host.node().or(() -> Optional.of(host)))) {
      return Optional.empty();
    }
    List<AddressTable.Entry> own =
        AddressTable.of(sender).stream()
            .filter(it -> it.address().isV6() == target.isV6())
            .filter(it -> !it.address().isLoopback() && !it.address().isLinkLocal())
            .toList();
    List<IpAddress> known = new ArrayList<>(Lists.transform(own, AddressTable.Entry::address));
    if (known.isEmpty()) {
      sender
          .latest(DockerContainer.class)
          .ifPresent(it -> known.addAll(Located.values(it.addresses())));
    }
    return own.stream()
        .filter(it -> it.network().contains(target))
        .map(AddressTable.Entry::address)
        .findFirst()
        .or(() -> known.size() == 1 ? Optional.of(known.get(0)) : Optional.empty());
  }

  /** unbound gives an alias of its own as it stands. dnsmasq adds what it has of the target. */
  private Reply completeOwn(Reply own, Question question) {
    Optional<DomainName> target = danglingAlias(own, question);
    if (target.isEmpty() || settings.software() == Software.UNBOUND) {
      return own;
    }
    Question next = question.withName(target.get());
    if (settings.software().isProxy() && !local.holds(next)) {
      return visit
          .walk()
          .undecided(visit.place(), "what dnsmasq adds to its own alias depends on its cache");
    }
    Reply whole = follow(own.records(), () -> resolve(next));
    // A client that may not have other names still gets the alias.
    return whole.is(Reply.Kind.REFUSED) ? own : whole;
  }

  private Reply forward(Question question) {
    if (settings.dotlessKept().isPresent()
        && question.name().labelCount() == 1
        && question.type().isAddress()) {
      return local.deny(question, settings.dotlessKept().get());
    }
    Reply reply = new Relay(visit, question).ask();
    if (settings.software().isProxy()) {
      Reply screened = new Screening(visit, question).screen(reply);
      // It will not let a name that it holds be denied, as that would deny its own records.
      return reply.isNxdomain() && screened.isNxdomain() && local.exists(question.name())
          ? Reply.answer(screened.records())
          : screened;
    }
    // A full resolver believes only the first alias, and asks for its target by its own routes.
    Optional<DnsRecord> alias =
        reply.records().stream()
            .filter(it -> it.type().equals(RecordType.CNAME) && it.owner().equals(question.name()))
            .filter(it -> !it.type().equals(question.type()))
            .findFirst();
    if (alias.isEmpty()) {
      return new Screening(visit, question).screen(reply);
    }
    Question next = question.withName(alias.get().target().orElseThrow());
    return follow(
        List.of(alias.get()),
        () -> settings.software() == Software.BIND ? resolve(next) : forward(next));
  }

  private Reply follow(List<DnsRecord> chain, Supplier<Reply> ofTarget) {
    if (++aliases > MOST_ALIASES) {
      return Reply.of(Reply.Kind.SERVFAIL);
    }
    Reply rest = ofTarget.get();
    return rest.isConclusive()
        ? rest.withRecords(Stream.concat(chain.stream(), rest.records().stream()).toList())
        : rest;
  }

  private static Optional<DomainName> danglingAlias(Reply reply, Question question) {
    return Streams.findLast(reply.records().stream())
        .filter(last -> reply.isAnswer() && last.type().equals(RecordType.CNAME))
        .filter(last -> !last.type().equals(question.type()))
        .flatMap(DnsRecord::target);
  }
}
