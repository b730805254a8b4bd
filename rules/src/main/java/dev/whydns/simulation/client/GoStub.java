package dev.whydns.simulation.client;

import dev.whydns.hosts.HostsEntry;
import dev.whydns.hosts.HostsReader;
import dev.whydns.machine.Libc;
import dev.whydns.machine.Release;
import dev.whydns.net.DomainName;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolv.ResolverFlag;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Reply.Kind;
import dev.whydns.simulation.client.GoOrder.Plan;
import dev.whydns.simulation.client.Search.Next;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Version;
import dev.whydns.text.Prose;
import dev.whydns.trace.Outcome;
import dev.whydns.view.server.Upstream;
import dev.whydns.view.step.Candidate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Go's own resolver, which goes on to the next name after any failure. */
record GoStub(Call call, Version version) {
  private static final Version CURRENT = Version.of("1.25");

  /** From this release the EDNS record keeps an empty reply from passing for a referral. */
  private static final Version EDNS_IS_NO_REFERRAL = Version.of("1.23");

  private static final DomainName ONION = DomainName.of("onion");

  /**
   * Go sets no limit. Later rounds only repeat the first, so the trace lists no more than these.
   */
  private static final int MOST_ROUNDS_LISTED = 16;

  static Result resolve(Call call, boolean hasCgo) {
    Version version =
        call.walk()
            .use(Release.versionOr(call.place(), Program.GO, CURRENT, Assumption.CURRENT_GO))
            .orElseThrow();
    Plan plan = call.isForHost() ? new GoOrder(call, version, hasCgo).plan() : Plan.DNS;
    GoStub stub = new GoStub(call, version);
    return switch (plan) {
      case LIBC -> Clients.libc(call, Libc.of(call.place()));
      case FILES -> stub.files().orElse(Result.DENIED);
      case DNS -> stub.dns();
      case FILES_DNS -> stub.files().orElseGet(stub::dns);
      case DNS_FILES -> stub.dnsThenFiles();
    };
  }

  private Result dnsThenFiles() {
    Result result = dns();
    boolean goesOn =
        call.reversed().isPresent()
            ? result.outcome() == Outcome.DENIED
            : result.outcome().isFailure();
    return goesOn ? files().orElse(result) : result;
  }

  /** An entry of either family ends the lookup, and an address gets every name that it has. */
  private Optional<Result> files() {
    Hosts hosts = new Hosts(call, HostsReader.GO);
    List<HostsEntry> entries = hosts.entries();
    Result result = hosts.answer(hosts.wanted(entries));
    if (entries.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        call.reversed().isEmpty()
            ? result
            : Result.answered(
                entries.stream()
                    .flatMap(entry -> entry.names().stream())
                    .map(hosts::pointer)
                    .toList()));
  }

  private Result dns() {
    if (!call.isHostName()) {
      call.note(Prose.quote(call.text()) + " is not a valid host name, so no query is sent");
      return Result.DENIED;
    }
    return StubConfig.with(
        call, ResolvReader.go(version), Set.of(StubConfig.Extra.HOST_DOMAIN), this::search);
  }

  private Result search(StubConfig config) {
    List<Candidate> candidates =
        Search.aroundList(call, config).stream()
            .filter(
                candidate ->
                    candidate.name().isEncodable()
                        && !candidate.name().parent().isIn(ONION)
                        && candidate.domain().filter(domain -> domain.value().isRoot()).isEmpty())
            .toList();
    long turns =
        Math.min(
            Integer.MAX_VALUE,
            (long) candidates.size() * config.settings().attempts() * config.servers().size());
    boolean oneAtATime =
        config.has(ResolverFlag.SINGLE_REQUEST) || config.has(ResolverFlag.SINGLE_REQUEST_REOPEN);
    call.mayCost(
        turns * call.types().size(),
        turns * config.settings().timeoutSeconds() * (oneAtATime ? call.types().size() : 1));

    List<CandidateEnded> tried =
        Search.run(
            call,
            candidates,
            name -> queryEachType(name, config),
            each -> isAnswer(each.reply()) ? Next.STOP : Next.GO_ON);
    Reply last = Search.last(tried);
    if (last.isUnknown() || isAnswer(last)) {
      return Result.of(last, call.types());
    }
    return Result.of(
        Search.last(tried.stream().filter(each -> !each.candidate().isFromSearchList()).toList()),
        call.types());
  }

  private boolean isAnswer(Reply reply) {
    return Result.of(reply, call.types()).isAnswer();
  }

  private Reply queryEachType(DomainName name, StubConfig config) {
    List<Reply> replies =
        call.types().stream().map(type -> query(config.question(name, type), config)).toList();
    Reply joined = Replies.joined(replies);
    // Go reports the first error to arrive for an absolute name, and otherwise the last. A denial
    // is the quicker.
    Stream<Reply> reported =
        replies.stream().filter(reply -> reply.isConclusive() == call.isAbsolute());
    return isAnswer(joined)
        ? joined
        : Stream.concat(replies.stream().filter(Reply::isUnknown), reported)
            .findFirst()
            .orElse(replies.get(0));
  }

  private Reply query(Question question, StubConfig config) {
    List<Upstream> servers = config.servers();
    Reply reply = Reply.of(Kind.UNREACHABLE);
    for (int turn = 0;
        turn < Math.min(config.settings().attempts(), MOST_ROUNDS_LISTED) * servers.size();
        turn++) {
      Upstream server = servers.get(turn % servers.size());
      reply = call.ask(server, question);
      boolean lame = Replies.isLame(reply) && !version.isAtLeast(EDNS_IS_NO_REFERRAL);
      if (reply.isUnknown() || (reply.isConclusive() && !lame)) {
        return reply;
      }
      if (turn < servers.size() - 1) {
        call.note(new ServerPassedOver(server, reply), server.why());
      }
    }
    return reply.isNoData() ? Reply.of(Kind.REFUSED) : reply;
  }
}
