package dev.whydns.simulation.client;

import dev.whydns.net.DomainName;
import dev.whydns.nss.NssStatus;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolv.ResolverFlag;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Reply.Kind;
import dev.whydns.simulation.client.Search.Next;
import dev.whydns.source.Version;
import dev.whydns.text.Prose;
import dev.whydns.view.step.Candidate;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;

/** glibc's {@code dns} source: its search, and the status that it reports. */
final class GlibcStub {
  /** Before this release the combined lookup of A and AAAA takes records of any owner. */
  private static final Version ALWAYS_CHECKS_OWNER = Version.of("2.34");

  private final Call call;
  private final Version version;
  private NssStatus status = NssStatus.NOTFOUND;

  private GlibcStub(Call call, Version version) {
    this.call = call;
    this.version = version;
  }

  static SourceResult resolve(Call call, Version version) {
    if (call.isForHost()
        && !call.isHostName()
        && (version.isAtLeast(2, 29, 0) || call.types().size() == 1)) {
      call.note(Prose.quote(call.text()) + " is not a valid host name, so no query is sent");
      return SourceResult.NOT_FOUND;
    }
    GlibcStub stub = new GlibcStub(call, version);
    Result result =
        StubConfig.with(
            call,
            ResolvReader.glibc(version),
            EnumSet.of(StubConfig.Extra.ENVIRONMENT, StubConfig.Extra.HOST_DOMAIN),
            stub::search);
    return new SourceResult(result.isAnswer() ? NssStatus.SUCCESS : stub.status, result);
  }

  private Result search(StubConfig config) {
    GlibcExchange exchange = new GlibcExchange(call, config);
    List<Candidate> candidates = candidates(config);
    // A timeout skips all but the first of the search domains.
    long timedOut = candidates.stream().map(Candidate::isFromSearchList).distinct().count();
    call.mayCost(candidates.size() * exchange.mostQueries(), timedOut * exchange.longestWait());

    List<CandidateEnded> tried = Search.run(call, candidates, exchange::query, GlibcStub::next);
    Reply last = Search.last(tried);
    if (last.isUnknown()) {
      return Result.of(last, call.types());
    }
    if (last.isAnswer()) {
      boolean combined = call.types().size() > 1;
      boolean lenient = !call.isForHost() || (combined && !version.isAtLeast(ALWAYS_CHECKS_OWNER));
      status = combined ? NssStatus.NOTFOUND : NssStatus.TRYAGAIN;
      return Result.of(
          lenient
              ? last
              : Replies.ownedBy(tried.get(tried.size() - 1).candidate().name(), last, call),
          call.types());
    }
    status =
        exchange.gaveUp() && call.reversed().isEmpty() ? NssStatus.UNAVAIL : NssStatus.NOTFOUND;
    // For IPv4 alone, an earlier name's failure is forgotten once the last name gets a reply.
    boolean remembers = !call.isPlainIpv4() || exchange.gaveUp();
    return remembers && isTemporary(reported(tried), config) ? Result.FAILED : Result.DENIED;
  }

  private List<Candidate> candidates(StubConfig config) {
    boolean listOnly =
        config.has(ResolverFlag.NO_TLD_QUERY)
            && call.dots() == 0
            && !config.search().isEmpty()
            && config.settings().ndots() > 0;
    return Search.aroundList(call, config).stream()
        .filter(candidate -> !listOnly || candidate.isFromSearchList())
        .map(this::withoutLeadingDot)
        .toList();
  }

  private Candidate withoutLeadingDot(Candidate candidate) {
    return candidate
        .domain()
        .map(domain -> domain.value().absolute())
        .filter(domain -> domain.startsWith("."))
        .map(
            domain ->
                new Candidate(
                    call.name().under(DomainName.of(domain.substring(1))), candidate.domain()))
        .orElse(candidate);
  }

  private static Next next(CandidateEnded tried) {
    if (tried.reply().isAnswer()) {
      return Next.STOP;
    }
    if (!tried.candidate().isFromSearchList()) {
      return Next.GO_ON;
    }
    return switch (tried.reply().kind()) {
      case NOERROR, NXDOMAIN, SERVFAIL -> Next.GO_ON;
      case UNREACHABLE -> Next.STOP;
      default -> Next.LEAVE_LIST;
    };
  }

  /** Picks the failure that the program hears of. */
  private static Reply reported(List<CandidateEnded> tried) {
    CandidateEnded last = tried.get(tried.size() - 1);
    if (last.candidate().isFromSearchList() && last.reply().is(Kind.UNREACHABLE)) {
      return last.reply();
    }
    if (!tried.get(0).candidate().isFromSearchList()) {
      return tried.get(0).reply();
    }
    List<Reply> searched =
        tried.stream()
            .filter(each -> each.candidate().isFromSearchList())
            .map(CandidateEnded::reply)
            .toList();
    return Stream.concat(
            searched.stream().filter(Reply::isNoData),
            searched.stream().filter(reply -> reply.is(Kind.SERVFAIL)))
        .findFirst()
        .orElse(last.reply());
  }

  /** Tells "Temporary failure in name resolution" from "Name or service not known". */
  private static boolean isTemporary(Reply reply, StubConfig config) {
    return switch (reply.kind()) {
      case SERVFAIL, SILENCE, UNREACHABLE -> true;
      case REFUSED, NOTIMP -> !config.tcp();
      default -> false;
    };
  }
}
