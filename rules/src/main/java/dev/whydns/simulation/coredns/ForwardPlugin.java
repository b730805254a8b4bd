package dev.whydns.simulation.coredns;

import com.google.common.collect.Iterables;
import dev.whydns.coredns.Directive;
import dev.whydns.coredns.instance.Zones;
import dev.whydns.net.DomainName;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.view.SampleNames;
import dev.whydns.view.coredns.ForwardLine;
import dev.whydns.view.coredns.PluginInterest;
import dev.whydns.view.server.Upstream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** {@code forward}, and {@code proxy} before it: sends the names of a zone to other servers. */
final class ForwardPlugin implements Plugin, ForwardLine {
  private final Directive line;
  private final Setting setting;
  private final Zones from;
  private final Zones except;
  private final ForwardTargets targets;

  ForwardPlugin(Directive line, Setting setting) {
    this.line = line;
    this.setting = setting;
    Zones written = setting.listed(line.arguments().stream().limit(1).toList());
    // Of a range that spans several reverse zones, only the first is used.
    this.from = new Zones(written.names().stream().limit(1).toList(), written.partial());
    this.except = setting.listed(Setting.values(line, "except"));
    this.targets = ForwardTargets.of(line, setting);
  }

  @Override
  public Directive line() {
    return line;
  }

  @Override
  public List<DomainName> zones() {
    List<DomainName> served = setting.zones(List.of()).names();
    return from.names().stream()
        .flatMap(
            own ->
                served.stream()
                    .filter(zone -> zone.isIn(own) || own.isIn(zone))
                    .map(zone -> zone.isIn(own) ? zone : own))
        .distinct()
        .toList();
  }

  @Override
  public List<Upstream> upstreams() {
    return targets.known().stream().map(ForwardTargets.Target::upstream).toList();
  }

  @Override
  public Optional<Need> missing() {
    return targets.missing();
  }

  @Override
  public List<Evidence> fatal() {
    return targets.fatal();
  }

  @Override
  public List<Assumption> assumptions() {
    return targets.assumptions();
  }

  int depth() {
    return from.names().stream().mapToInt(DomainName::labelCount).sum();
  }

  @Override
  public Reply serve(Question question, PluginCall call) {
    if (!from.hold(question.name())) {
      return call.outside(line, from, question);
    }
    if (isExcepted(question.name())) {
      return call.pass(line, question, "the name is excepted");
    }
    CoreDnsSteps.Forwarded decision =
        new CoreDnsSteps.Forwarded(
            line,
            setting.reach(from.names().get(0), question.name()),
            question.name(),
            targets.endpoints(),
            targets.includeClusterDns(line, setting.snapshot()));
    Reply reply =
        call.walk()
            .within(
                call.place(),
                decision,
                List.of(PluginCall.at(line, "CoreDNS forwards the query")),
                () -> ask(question, call));
    boolean handsOver =
        Setting.has(line, "next", reply.kind().name())
            || (reply.isNoData() && !line.options("next_on_nodata").isEmpty());
    return handsOver && call.following().orElse(null) instanceof ForwardPlugin
        ? call.next(question)
        : reply;
  }

  private Reply ask(Question question, PluginCall call) {
    if (Iterables.any(
        Setting.values(line, "protocol"), word -> word.is("grpc") || word.is("https_google"))) {
      return call.undecided(line, "this protocol is not modelled");
    }
    boolean inOrder =
        Setting.has(line, "policy", "sequential") || Setting.has(line, "policy", "first");
    boolean tcp =
        !line.options("force_tcp").isEmpty()
            || Setting.has(line, "protocol", "force_tcp")
            || (question.tcp() && line.options("prefer_udp").isEmpty());
    Set<Reply> replies = new LinkedHashSet<>();
    Reply last = PluginCall.own(Reply.Kind.SERVFAIL);
    // Any server may be the one that is picked, so each is followed.
    for (ForwardTargets.Target target : targets.known()) {
      Reply reply =
          call.walk()
              .send(call.place(), target.upstream(), question.overTcp(tcp || target.encrypted()));
      if (Setting.has(line, "failover", reply.kind().name())) {
        last = reply;
      } else if (!reply.isLost()) {
        replies.add(reply);
        if (inOrder) {
          return reply;
        }
      }
    }
    if (targets.missing().isPresent()) {
      return call.undecided(
          line, "the servers that CoreDNS forwards to are not known", targets.missing().get());
    }
    Reply first = replies.isEmpty() ? last : replies.iterator().next();
    if (Iterables.all(
        replies,
        reply ->
            reply.is(first.kind())
                && Set.copyOf(first.records()).equals(Set.copyOf(reply.records())))) {
      return first;
    }
    return replies.stream()
        .filter(Reply::isUnknown)
        .findFirst()
        .orElseGet(
            () ->
                call.undecided(
                    line, "the upstreams reply differently, and CoreDNS may pick any of them"));
  }

  private boolean isExcepted(DomainName name) {
    return except.hold(name) && !from.names().contains(name);
  }

  @Override
  public Optional<PluginInterest> interest(Question question) {
    return from.match(question.name())
        .filter(zone -> !isExcepted(question.name()))
        .map(zone -> new Interest(line, setting.reach(zone, question.name()), false));
  }

  @Override
  public Stream<DomainName> samples() {
    return Stream.concat(from.names().stream(), except.names().stream()).map(SampleNames::under);
  }
}
