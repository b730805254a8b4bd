package dev.whydns.simulation.client;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.whydns.hosts.HostsReader;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.nss.NssLine;
import dev.whydns.nss.NsswitchConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Reply.Kind;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.source.FilePath;
import dev.whydns.trace.Outcome;
import dev.whydns.view.server.Upstream;
import dev.whydns.view.step.Candidate;
import dev.whydns.zone.DnsRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** c-ares 1.34, which sends each query to the server that has failed least of late. */
final class CAresStub {
  /** Node sets this itself, whatever resolv.conf says. */
  private static final int TRIES_OF_NODE = 4;

  private final Call call;
  private final StubConfig config;
  private final boolean node;
  private final List<Upstream> servers;
  private final Multiset<Upstream> failures = HashMultiset.create();

  private CAresStub(Call call, StubConfig config, boolean node) {
    this.call = call;
    this.config = config;
    this.node = node;
    Set<Endpoint> listed = new HashSet<>();
    this.servers = config.servers().stream().filter(it -> listed.add(it.endpoint())).toList();
  }

  /** Follows {@code ares_getaddrinfo}, as gRPC, Envoy and curl call it. */
  static Result resolve(Call call) {
    boolean local = call.name().isIn(DomainName.of("localhost")) && !call.isAbsolute();
    // If DNS is never asked, c-ares says that it could not contact the servers.
    Result result = Result.FAILED;
    for (boolean files : call.isForHost() ? order(call) : List.of(false)) {
      if (files) {
        Result listed = inHostsFile(call, local);
        if (listed.isAnswer()) {
          return listed;
        }
      } else if (!local) {
        result =
            StubConfig.with(
                call,
                ResolvReader.cAres(),
                Set.of(StubConfig.Extra.ENVIRONMENT, StubConfig.Extra.HOST_DOMAIN),
                config -> new CAresStub(call, config, false).search());
        if (result.outcome() != Outcome.DENIED) {
          return result;
        }
      }
    }
    return result;
  }

  /** Follows Node's {@code dns.resolve}, which asks for exactly the name that it is given. */
  static Result resolveForNode(Call call) {
    return StubConfig.with(
        call,
        ResolvReader.cAres(),
        Set.of(StubConfig.Extra.ENVIRONMENT, StubConfig.Extra.NO_SEARCH),
        config -> new CAresStub(call, config, true).search());
  }

  /**
   * Returns, in turn, whether each source is the hosts file. Actions and modules are passed over.
   */
  private static List<Boolean> order(Call call) {
    Fact<NsswitchConf> file = call.place().file(FilePath.NSSWITCH_CONF, NsswitchConf.class);
    if (file.isUnknown()) {
      call.walk().assume(Assumption.PLAIN_NSSWITCH);
    }
    List<Boolean> order = List.of(true, false);
    for (NssLine line : file.value().map(conf -> conf.lines("hosts")).orElse(List.of())) {
      List<Boolean> listed =
          line.span().words().stream()
              .map(word -> word.text().toLowerCase(Locale.ROOT).replaceFirst("^hosts:", ""))
              .filter(source -> source.matches("files?|local|dns|bind|resolve?"))
              .map(source -> source.matches("files?|local"))
              .distinct()
              .toList();
      order = listed.isEmpty() ? order : listed;
    }
    return order;
  }

  private static Result inHostsFile(Call call, boolean local) {
    Hosts hosts = new Hosts(call, HostsReader.GLIBC);
    Result listed = hosts.answer(hosts.wanted(hosts.mergedEntries()));
    if (!local) {
      return listed;
    }
    List<DnsRecord> records = new ArrayList<>(listed.records());
    for (IpAddress loopback : List.of(IpAddress.LOOPBACK, IpAddress.LOOPBACK_V6)) {
      RecordType type = RecordType.holding(loopback);
      if (call.types().contains(type) && records.stream().noneMatch(it -> it.type().equals(type))) {
        records.add(DnsRecord.of(call.name(), loopback));
      }
    }
    return Result.answered(records);
  }

  private Result search() {
    List<Candidate> candidates = Search.aroundList(call, config);
    long tries = (long) servers.size() * rounds();
    call.mayCost(
        candidates.size() * tries * call.types().size(), candidates.size() * longestWait());
    List<CandidateEnded> tried = Search.run(call, candidates, this::query, this::judge);
    return Result.of(Search.last(tried), call.types());
  }

  private int rounds() {
    return node ? TRIES_OF_NODE : config.settings().attempts();
  }

  /** The wait doubles with each round, up to five seconds. */
  private long longestWait() {
    long seconds = 0;
    for (int round = 0; round < Math.min(rounds(), Integer.SIZE); round++) {
      seconds += servers.size() * Math.min(5, (long) config.settings().timeoutSeconds() << round);
    }
    return seconds;
  }

  /** Servers fail a name of one label so often that c-ares searches on after it. */
  private Search.Next judge(CandidateEnded tried) {
    Reply reply = tried.reply();
    boolean goesOn =
        Result.of(reply, call.types()).outcome() == Outcome.DENIED
            || (tried.candidate().name().labelCount() == 1 && !call.isAbsolute() && isError(reply));
    return goesOn ? Search.Next.GO_ON : Search.Next.STOP;
  }

  private static boolean isError(Reply reply) {
    return reply.is(Kind.SERVFAIL) || reply.is(Kind.REFUSED);
  }

  private Reply query(DomainName name) {
    List<Reply> replies = call.types().stream().map(type -> query(name, type)).toList();
    Reply joined = Replies.joined(replies);
    if (Result.of(joined, call.types()).isAnswer()) {
      return joined;
    }
    // Without an address the later reply decides, and a query that is retried ends later.
    return replies.stream()
        .filter(reply -> !reply.isConclusive())
        .findFirst()
        .orElse(replies.get(replies.size() - 1));
  }

  private Reply query(DomainName name, RecordType type) {
    for (long left = (long) servers.size() * Math.min(rounds(), Byte.MAX_VALUE); ; left--) {
      Upstream server = Collections.min(servers, Comparator.comparingInt(failures::count));
      Reply reply = call.ask(server, config.question(name, type));
      if (!reply.isLost() && (node || !isError(reply))) {
        failures.setCount(server, 0);
        return reply;
      }
      if (failures.add(server, 1) == 0 && servers.size() > 1) {
        call.note(new ServerPassedOver(server, reply), server.why());
      }
      if (left <= 1) {
        return reply;
      }
    }
  }
}
