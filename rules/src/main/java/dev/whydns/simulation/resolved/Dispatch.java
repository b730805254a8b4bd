package dev.whydns.simulation.resolved;

import static java.util.function.Predicate.not;

import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.RecordType;
import dev.whydns.resolved.ServerAddress;
import dev.whydns.resolved.state.ScopeReport;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.snapshot.Assumption;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.trace.Query;
import dev.whydns.view.resolved.DnsScope;
import dev.whydns.view.resolved.Resolved;
import dev.whydns.view.server.Upstream;
import dev.whydns.zone.DnsRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One query on its way through systemd-resolved. */
final class Dispatch {
  private static final int MOST_ALIASES = 16;

  private final ResolvedHost host;
  private final Walk walk;
  private final List<RecordType> types;
  private final Map<String, Integer> passedOver = new HashMap<>();

  Dispatch(ResolvedHost host, Walk walk, List<RecordType> types) {
    this.host = host;
    this.walk = walk;
    this.types = types.stream().filter(not(host.settings().refusedTypes()::contains)).toList();
  }

  QueryEnd resolve(DomainName name, Route.Entry entry) {
    walk.use(host.release());
    if (types.isEmpty()) {
      Span line = host.settings().assignment("RefuseRecordTypes").orElseThrow().span();
      walk.note(
          host.place(),
          "it refuses to look up this type",
          new Evidence(line, "this lists the type"));
      return QueryEnd.of(Reply.of(Reply.Kind.REFUSED));
    }
    QueryEnd verdict = resolveOne(name, entry);
    List<DnsRecord> aliases = new ArrayList<>();
    while (entry != Route.Entry.PROXY && isUnfinished(verdict.reply())) {
      aliases.addAll(aliasesIn(verdict.reply()));
      if (aliases.size() > MOST_ALIASES) {
        return QueryEnd.of(Reply.of(Reply.Kind.SERVFAIL));
      }
      DomainName target = aliases.get(aliases.size() - 1).target().orElseThrow();
      walk.note(
          host.place(),
          "an alias came without all that was asked for, so looks up its target " + target);
      verdict = resolveOne(target, Route.Entry.STUB);
    }
    // The stub hands on the aliases, even where they lead nowhere.
    if (entry == Route.Entry.STUB
        && !aliases.isEmpty()
        && !verdict.noServers()
        && verdict.reply().isConclusive()) {
      aliases.addAll(verdict.reply().records());
      return QueryEnd.of(verdict.reply().withRecords(aliases));
    }
    return verdict;
  }

  /** With A and AAAA, the lack of either sends it after the target. */
  private boolean isUnfinished(Reply reply) {
    List<RecordType> held = reply.records().stream().map(DnsRecord::type).toList();
    return types.stream().allMatch(type -> type.isAddress() || type.equals(RecordType.PTR))
        && !aliasesIn(reply).isEmpty()
        && !held.containsAll(types);
  }

  private static List<DnsRecord> aliasesIn(Reply reply) {
    return reply.records().stream()
        .filter(record -> record.type().equals(RecordType.CNAME) && record.target().isPresent())
        .toList();
  }

  private QueryEnd resolveOne(DomainName name, Route.Entry entry) {
    OwnRecords own = new OwnRecords(host, walk, name, types);
    return own.verdict()
        .orElseGet(
            () -> {
              QueryEnd routed = route(name, entry);
              return routed.reply().is(Reply.Kind.NOERROR) || routed.reply().is(Reply.Kind.UPSTREAM)
                  ? routed
                  : own.lastResort().map(QueryEnd::of).orElse(routed);
            });
  }

  private QueryEnd route(DomainName name, Route.Entry entry) {
    Route route = Route.of(host, name, types.get(0), entry);
    List<Reply> replies =
        new ArrayList<>(
            walk.within(
                host.place(),
                route,
                route.evidence(),
                () -> route.chosen().stream().map(choice -> search(choice)).toList()));
    route.multicast().ifPresent(protocol -> replies.add(unansweredMulticast(protocol)));
    QueryEnd verdict = replies.isEmpty() ? QueryEnd.NO_SERVERS : QueryEnd.of(firstSuccess(replies));
    // The stub refuses a dotless name whatever the links are.
    boolean linksMatter = !route.isRefused(Route.Refusal.SINGLE_LABEL) || entry == Route.Entry.NSS;
    if (!linksMatter || verdict.reply().is(Reply.Kind.UNDECIDED)) {
      return verdict;
    }
    if (host.linksKnown().isUnknown()) {
      if (verdict.reply().outcome().isFailure() || !host.isGlobalShown()) {
        return undecided("the servers and domains of systemd-resolved's links are not known");
      }
      walk.assume(Assumption.ALL_LINKS_SHOWN);
      return verdict;
    }
    walk.use(host.linksKnown());
    if (route.isRefused(Route.Refusal.NO_SERVER)
        && host.usesFallback()
        && host.fallbackServers().isEmpty()) {
      return undecided("only the fallback servers of this build are left, and it may have none");
    }
    return verdict;
  }

  private QueryEnd undecided(String reason) {
    return QueryEnd.of(walk.undecided(host.place(), reason, Resolved.STATUS));
  }

  private Reply unansweredMulticast(ScopeReport.Protocol protocol) {
    boolean llmnr = protocol == ScopeReport.Protocol.LLMNR;
    walk.assume(llmnr ? Assumption.NO_LLMNR_PEER : Assumption.NO_MDNS_PEER);
    return Reply.of(
        llmnr && host.has(Behaviour.LLMNR_SILENCE_DENIES)
            ? Reply.Kind.NXDOMAIN
            : Reply.Kind.SILENCE);
  }

  /** An empty answer or a dangling alias counts as success, and so ends the search too. */
  private Reply search(Route.Choice choice) {
    Reply reply = Reply.of(Reply.Kind.SERVFAIL);
    for (DomainName name : choice.names()) {
      List<Reply> replies =
          types.stream().map(type -> ask(choice.scope(), Question.udp(name, type))).toList();
      reply = firstSuccess(replies);
      if (reply.isAnswer()) {
        return Reply.answer(
            replies.stream().flatMap(each -> each.records().stream()).distinct().toList());
      }
      if (reply.isNoData()
          || reply.isUnknown()
          || replies.stream().anyMatch(each -> !each.records().isEmpty())) {
        break;
      }
    }
    return reply;
  }

  /**
   * It moves to the next server on silence, SERVFAIL or REFUSED, and stays there, but believes
   * NXDOMAIN.
   */
  private Reply ask(DnsScope scope, Question question) {
    boolean tls = host.strictTls(scope).isPresent();
    Reply last = Reply.of(Reply.Kind.SILENCE);
    List<ServerAddress> servers = new ArrayList<>(scope.servers());
    Collections.rotate(servers, -passedOver.getOrDefault(scope.name(), 0));
    for (ServerAddress server : servers) {
      Upstream upstream = host.upstream(scope, server);
      if (tls && server.endpoint().port() == Endpoint.DNS_PORT) {
        upstream =
            new Upstream(
                new Endpoint(server.endpoint().address(), Endpoint.TLS_PORT),
                upstream.why(),
                upstream.assumptions());
      }
      Reply reply = walk.send(host.place(), upstream, question.overTcp(tls));
      Query query = new Query(upstream.endpoint(), question.name(), question.type());
      if (!tls) {
        repeats(query, reply).forEach(again -> walk.note(host.place(), again));
      }
      if (reply.isUnknown() || reply.isConclusive()) {
        return reply;
      }
      passedOver.merge(scope.name(), 1, Integer::sum);
      last = reply.isLost() ? last : reply;
    }
    return scope.isOpenEnded()
        ? undecided("the servers of " + scope.name() + " are not all known").reply()
        : last;
  }

  /** Before it takes an error for the server's word, it makes sure that EDNS is not the cause. */
  private List<AskedAgain> repeats(Query query, Reply reply) {
    AskedAgain plain = new AskedAgain(query, false);
    return switch (reply.kind()) {
      case NXDOMAIN -> rechecksDenials() ? List.of(plain) : List.of();
      case SERVFAIL ->
          host.has(Behaviour.RETRIES_BEFORE_DOWNGRADE)
              ? List.of(new AskedAgain(query, true), plain)
              : List.of(plain);
      case FORMERR, NOTIMP -> List.of(plain);
      default -> List.of();
    };
  }

  private boolean rechecksDenials() {
    return host.has(Behaviour.RECHECKS_DENIALS)
        && !host.has(Behaviour.BELIEVES_FIRST_DENIAL)
        && host.settings().assignment("DNSSEC").stream()
            .allMatch(line -> line.asBoolean().equals(Optional.of(false)));
  }

  /** Any success beats every failure, and of failures alone that of the last scope is reported. */
  private static Reply firstSuccess(List<Reply> replies) {
    return Stream.<Predicate<Reply>>of(Reply::isAnswer, Reply::isUnknown, Reply::isNoData)
        .flatMap(wanted -> replies.stream().filter(wanted))
        .findFirst()
        .orElse(replies.get(replies.size() - 1));
  }
}
