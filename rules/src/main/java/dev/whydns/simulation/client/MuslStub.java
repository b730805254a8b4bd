package dev.whydns.simulation.client;

import dev.whydns.hosts.HostsEntry;
import dev.whydns.hosts.HostsReader;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Reply.Kind;
import dev.whydns.source.Version;
import dev.whydns.view.server.Upstream;
import dev.whydns.view.step.Candidate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** musl: the hosts file, then every server at once. */
record MuslStub(Call call, Version version) {
  /** From this release one family's NXDOMAIN or failure spoils the other's addresses. */
  private static final Version JUDGES_BOTH_FAMILIES = Version.of("1.2.1");

  /** From this release a search domain that makes an invalid name is skipped. */
  private static final Version SKIPS_BAD_DOMAINS = Version.of("1.2.4");

  private static final Version HAS_SEARCH = Version.of("1.1.13");

  /** Each round allows this many immediate resends for every query of the lookup. */
  private static final int RESENDS_AFTER_SERVFAIL = 2;

  Result resolve() {
    if (call.isForHost()) {
      Hosts hosts = new Hosts(call, HostsReader.MUSL);
      List<HostsEntry> entries = hosts.entries();
      Result listed = hosts.answer(hosts.wanted(entries));
      // An entry of the other family ends the lookup too.
      if (!entries.isEmpty()) {
        return listed;
      }
    }
    return StubConfig.with(
        call,
        ResolvReader.musl(),
        call.isForHost() && version.isAtLeast(HAS_SEARCH)
            ? Set.of()
            : Set.of(StubConfig.Extra.NO_SEARCH),
        this::search);
  }

  private Result search(StubConfig config) {
    List<Candidate> candidates =
        Search.listOnlyIfShort(call, config).stream()
            .map(MuslStub::asMuslJoins)
            .filter(
                candidate ->
                    !candidate.isFromSearchList()
                        || candidate.name().isEncodable()
                        || (!version.isAtLeast(SKIPS_BAD_DOMAINS)
                            && candidate.name().toString().length() < 255))
            .toList();
    call.mayCost(
        (long) candidates.size()
            * config.settings().attempts()
            * (config.servers().size() + RESENDS_AFTER_SERVFAIL)
            * call.types().size(),
        config.settings().timeoutSeconds());
    return Result.of(
        Search.until(
            call, candidates, name -> query(name, config), reply -> !reply.is(Kind.NXDOMAIN)),
        call.types());
  }

  /** musl puts a dot before every domain, so "." makes a name with an empty label. */
  private static Candidate asMuslJoins(Candidate candidate) {
    boolean root = candidate.domain().filter(domain -> domain.value().isRoot()).isPresent();
    return root
        ? new Candidate(DomainName.of(candidate.name() + ".."), candidate.domain())
        : candidate;
  }

  private Reply query(DomainName name, StubConfig config) {
    if (!name.isEncodable()) {
      call.note(
          name.equals(call.name())
              ? "that name does not fit in a query"
              : "that is no valid name, and musl skips such a search domain only from "
                  + SKIPS_BAD_DOMAINS);
      // For a final empty label musl sends a malformed query, to which no usable reply comes.
      return Reply.of(name.toString().endsWith(".") ? Kind.FORMERR : Kind.NOERROR);
    }
    Map<RecordType, Reply> replies = new LinkedHashMap<>();
    call.types().forEach(type -> replies.put(type, Reply.of(Kind.SILENCE)));
    for (int round = 0; round < config.settings().attempts(); round++) {
      List<Question> open =
          replies.entrySet().stream()
              .filter(entry -> isOpen(entry.getValue()))
              .map(entry -> config.question(name, entry.getKey()))
              .toList();
      open.forEach(question -> replies.put(question.type(), fastest(question, config)));
      resendAfterServfail(
          open.stream()
              .filter(
                  question ->
                      replies
                          .getOrDefault(question.type(), Reply.of(Kind.SILENCE))
                          .is(Kind.SERVFAIL))
              .toList(),
          config);
    }
    return judge(name, replies);
  }

  private static boolean isOpen(Reply reply) {
    return !reply.isUnknown() && !reply.isConclusive();
  }

  /** With several servers, how many resends go out is a race, and none is listed. */
  private void resendAfterServfail(List<Question> failed, StubConfig config) {
    for (int resend = 0;
        config.servers().size() == 1
            && !failed.isEmpty()
            && resend < RESENDS_AFTER_SERVFAIL * call.types().size();
        resend++) {
      call.ask(config.servers().get(0), failed.get(resend % failed.size()));
    }
  }

  private Reply fastest(Question question, StubConfig config) {
    List<Upstream> servers = config.servers();
    List<Reply> replies = servers.stream().map(server -> call.ask(server, question)).toList();
    Optional<Reply> unknown = replies.stream().filter(Reply::isUnknown).findFirst();
    int[] conclusive =
        IntStream.range(0, replies.size())
            .filter(index -> replies.get(index).isConclusive())
            .toArray();
    if (unknown.isPresent() || conclusive.length == 0) {
      return unknown.orElse(replies.get(0));
    }
    Reply first = replies.get(conclusive[0]);
    for (int index : conclusive) {
      Reply other = replies.get(index);
      if (other.kind() != first.kind()
          || !Set.copyOf(other.records()).equals(Set.copyOf(first.records()))) {
        call.note(
            new RepliesRace(question, servers.get(conclusive[0]), servers.get(index)),
            servers.get(index).why());
        return call.walk().undecided(call.place(), "musl believes whichever server replies first");
      }
    }
    return first;
  }

  private Reply judge(DomainName name, Map<RecordType, Reply> replies) {
    Reply joined = Replies.joined(List.copyOf(replies.values()));
    if (!version.isAtLeast(JUDGES_BOTH_FAMILIES)) {
      return joined.hasAddress()
          ? joined
          : replies.values().stream()
              .filter(Reply::isUnknown)
              .findFirst()
              .orElse(replies.values().iterator().next());
    }
    for (Map.Entry<RecordType, Reply> entry : replies.entrySet()) {
      Reply reply = entry.getValue();
      if (!reply.is(Kind.NOERROR)) {
        if (!reply.isUnknown() && joined.hasAddress()) {
          call.note(
              new AddressesDiscarded(
                  Question.udp(name, entry.getKey()), reply, joined.addresses()));
        }
        return reply;
      }
    }
    return joined;
  }
}
