package dev.whydns.simulation.client;

import dev.whydns.hosts.HostsReader;
import dev.whydns.machine.AddressTable;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Reply.Kind;
import dev.whydns.snapshot.Place;
import dev.whydns.view.server.Upstream;
import dev.whydns.view.step.Candidate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Netty's resolver, which asks every server in turn until one has an address. */
final class NettyStub {
  private static final int MOST_ALIASES = 16;

  private final Call call;
  private final StubConfig config;
  private final List<RecordType> types;
  private int queriesLeft;

  private NettyStub(Call call, StubConfig config) {
    this.call = call;
    this.config = config;
    types =
        call.lookup().type().isEmpty() && lacksIpv6(call.place())
            ? List.of(RecordType.A)
            : call.types();
  }

  static Result resolve(Call call) {
    if (call.types().get(0).isAddress()) {
      Hosts hosts = new Hosts(call, HostsReader.GLIBC);
      Result listed = hosts.answer(hosts.wanted(hosts.entries()));
      if (listed.isAnswer()) {
        return listed;
      }
    }
    return StubConfig.with(
        call, ResolvReader.netty(), Set.of(), config -> new NettyStub(call, config).search());
  }

  private static boolean lacksIpv6(Place place) {
    return AddressTable.isWholeAt(place)
        && AddressTable.of(place).stream()
            .map(AddressTable.Entry::address)
            .noneMatch(
                address -> address.isV6() && !address.isLoopback() && !address.isLinkLocal());
  }

  private Result search() {
    List<Candidate> candidates =
        (config.settings().ndots() == 0
                ? Search.withoutList(call, config)
                : Search.aroundList(call, config))
            .stream()
                .filter(
                    candidate ->
                        candidate.name().isEncodable()
                            && candidate
                                .domain()
                                .filter(domain -> domain.value().isRoot())
                                .isEmpty())
                .toList();
    long perName =
        Math.min(config.settings().attempts(), (long) config.servers().size() * types.size());
    call.mayCost(
        candidates.size() * perName,
        (perName + types.size() - 1) / types.size() * config.settings().timeoutSeconds());
    return Result.of(
        Search.until(call, candidates, this::query, reply -> reply.isLost() || isAnswer(reply)),
        types);
  }

  private boolean isAnswer(Reply reply) {
    return Result.of(reply, types).isAnswer();
  }

  private Reply query(DomainName name) {
    queriesLeft = config.settings().attempts();
    return query(name, types, 0);
  }

  private Reply query(DomainName name, List<RecordType> wanted, int aliases) {
    List<Reply> answers = new ArrayList<>();
    List<RecordType> open = wanted;
    Reply last = Reply.of(Kind.SERVFAIL);
    for (Upstream server : config.servers()) {
      List<RecordType> asked = open.subList(0, Math.min(open.size(), queriesLeft));
      queriesLeft -= asked.size();
      List<Reply> replies =
          asked.stream().map(type -> call.ask(server, config.question(name, type))).toList();
      open = new ArrayList<>();
      for (int index = 0; index < asked.size(); index++) {
        last = Replies.ownedBy(name, replies.get(index), call);
        boolean isAlias = last.isAnswer() && !isAnswer(last) && aliases < MOST_ALIASES;
        if (isAlias) {
          call.mayCost(Math.min(config.servers().size(), queriesLeft), 0);
          last = query(Replies.canonical(name, last), List.of(asked.get(index)), aliases + 1);
        }
        if (isAnswer(last) || last.isUnknown()) {
          answers.add(last);
        } else if (!isAlias
            && (!isFinal(last)
                || (answers.isEmpty() && open.isEmpty() && index == asked.size() - 1))) {
          open.add(asked.get(index));
        }
      }
    }
    Reply joined = Replies.joined(answers);
    return answers.isEmpty() ? last : isAnswer(joined) ? joined : answers.get(0);
  }

  /** After such a reply the next server is asked only if nothing else is found or under way. */
  private static boolean isFinal(Reply reply) {
    return reply.is(Kind.NOERROR) || (reply.is(Kind.NXDOMAIN) && reply.authoritative());
  }
}
