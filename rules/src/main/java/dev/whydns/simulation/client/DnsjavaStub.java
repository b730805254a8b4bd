package dev.whydns.simulation.client;

import dev.whydns.hosts.HostsEntry;
import dev.whydns.hosts.HostsReader;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Reply.Kind;
import dev.whydns.simulation.client.Search.Next;
import dev.whydns.view.server.Upstream;
import dev.whydns.view.step.Candidate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * dnsjava's {@code Lookup} with its default resolver, which changes server only when no reply
 * comes.
 */
final class DnsjavaStub {
  private static final int TRIES_PER_SERVER = 3;
  private static final int SECONDS_PER_TRY = 5;
  private static final int SECONDS_PER_NAME = 10;

  private final Call call;
  private final StubConfig config;
  private final RecordType type;
  private final Hosts hosts;
  private final Map<Upstream, Integer> failures = new HashMap<>();

  private DnsjavaStub(Call call, StubConfig config) {
    this.call = call;
    this.config = config;
    type = call.types().get(0);
    hosts = new Hosts(call, HostsReader.DNS_SERVER);
  }

  static Result resolve(Call call) {
    return StubConfig.with(
        call,
        ResolvReader.dnsjava(),
        Set.of(StubConfig.Extra.ENVIRONMENT),
        config -> new DnsjavaStub(call, config).search());
  }

  private Result search() {
    List<Candidate> candidates =
        Search.aroundList(call, config).stream()
            .filter(candidate -> candidate.name().isEncodable())
            .toList();
    call.mayCost(
        (long) candidates.size() * TRIES_PER_SERVER * config.servers().size(),
        (long) candidates.size() * SECONDS_PER_NAME);
    List<CandidateEnded> tried =
        Search.run(
            call, candidates, this::query, each -> ends(each.reply()) ? Next.STOP : Next.GO_ON);
    Reply last = Search.last(tried);
    if (last.isUnknown() || ends(last)) {
      return Result.of(last, List.of(type));
    }
    return tried.stream().allMatch(each -> each.reply().is(Kind.NXDOMAIN))
        ? Result.DENIED
        : Result.FAILED;
  }

  /** An empty answer ends the search, and so does an alias that leads nowhere. */
  private static boolean ends(Reply reply) {
    return reply.is(Kind.NOERROR) || !reply.records().isEmpty();
  }

  /** The hosts file is consulted for each name that the search makes, and case matters. */
  private Reply query(DomainName name) {
    String typed = call.text().substring(0, call.text().length() - (call.isAbsolute() ? 1 : 0));
    String spelt =
        typed + name.toString().substring(Math.min(typed.length(), name.toString().length()));
    List<HostsEntry> listed =
        hosts.entries(spelt).stream()
            .filter(
                entry ->
                    entry.names().stream().anyMatch(word -> word.is(spelt) || word.is(spelt + ".")))
            .filter(entry -> RecordType.holding(entry.address().value()).equals(type))
            .limit(1)
            .toList();
    return listed.isEmpty()
        ? Replies.ownedBy(name, send(config.question(name, type)), call)
        : Reply.answer(hosts.answer(listed).records());
  }

  private Reply send(Question question) {
    List<Upstream> servers =
        config.servers().stream()
            .sorted(Comparator.comparingInt(server -> failures.getOrDefault(server, 0)))
            .toList();
    Reply reply = Reply.of(Kind.UNREACHABLE);
    int waited = 0;
    for (int turn = 0;
        turn < TRIES_PER_SERVER * servers.size() && waited < SECONDS_PER_NAME;
        turn++) {
      Upstream server = servers.get(turn % servers.size());
      reply = call.ask(server, question);
      if (!reply.isLost()) {
        failures.computeIfPresent(server, (same, count) -> count > 0 ? (int) Math.log(count) : 0);
        break;
      }
      failures.merge(server, 1, Integer::sum);
      waited += reply.is(Kind.SILENCE) ? SECONDS_PER_TRY : 0;
      if (turn < servers.size() - 1) {
        call.note(new ServerPassedOver(server, reply), server.why());
      }
    }
    return reply;
  }
}
