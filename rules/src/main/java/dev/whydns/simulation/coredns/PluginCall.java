package dev.whydns.simulation.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.coredns.instance.Zones;
import dev.whydns.net.DomainName;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.text.Prose;
import dev.whydns.view.coredns.PluginInterest;
import dev.whydns.zone.DnsRecord;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A query at one position of a block's chain. */
record PluginCall(ServedQuery exchange, PluginChain chain, int position) {
  /** Returns a reply that CoreDNS makes itself. It never offers recursion. */
  static Reply own(Reply.Kind kind, List<DnsRecord> records) {
    return new Reply(
        kind, records, kind == Reply.Kind.NOERROR || kind == Reply.Kind.NXDOMAIN, false);
  }

  static Reply own(Reply.Kind kind) {
    return own(kind, List.of());
  }

  static Evidence at(Directive line, String note) {
    return new Evidence(line.head(), note);
  }

  Walk walk() {
    return exchange.walk();
  }

  Place place() {
    return exchange.server().place();
  }

  /** Like {@link Setting#since}, where the outcome hangs on it. */
  boolean since(int major, int minor, int patch) {
    walk().use(chain.setting().instance().version());
    return chain.setting().since(major, minor, patch);
  }

  Optional<Plugin> following() {
    return chain.plugins().stream().skip(position + 1L).findFirst();
  }

  Reply next(Question question) {
    Optional<Plugin> plugin = following();
    return plugin.isPresent()
        ? plugin.get().serve(question, new PluginCall(exchange, chain, position + 1))
        : chain.end(question, exchange);
  }

  Reply pass(Directive line, Question question, String why) {
    walk().note(place(), line.name() + " passes: " + why, at(line, "this passes the query on"));
    return next(question);
  }

  /** Passes on a name outside a plugin's zones, unless one of them is unknown. */
  Reply outside(Directive line, Zones zones, Question question) {
    return zones.partial()
        ? unknownValue(line)
        : pass(
            line,
            question,
            "the name is outside "
                + Prose.list(zones.names().stream().map(DomainName::absolute).toList()));
  }

  Reply reply(Directive line, Reply reply, Evidence... data) {
    walk()
        .note(
            place(),
            new CoreDnsSteps.Replied(line, reply),
            Stream.concat(Stream.of(data), Stream.of(at(line, line.name() + " replies"))).toList());
    return reply;
  }

  /** Ends or passes on a query for a name that a plugin lacks, as its {@code fallthrough} says. */
  Reply lacking(
      Directive line, DomainName zone, Zones fallthrough, Question question, Reply.Kind otherwise) {
    if (fallthrough.hold(question.name())) {
      return pass(line, question, "it lacks the name, and falls through");
    }
    if (fallthrough.partial()) {
      return unknownValue(line);
    }
    keep(line, zone, question);
    return own(otherwise);
  }

  void keep(Directive line, DomainName zone, Question question) {
    Optional<PluginInterest> later =
        chain.plugins().stream()
            .skip(position + 1L)
            .flatMap(plugin -> plugin.interest(question).stream())
            .findFirst();
    walk()
        .note(
            place(),
            new CoreDnsSteps.Kept(line, zone, question.name(), later),
            at(line, "this keeps every name in " + zone.absolute()));
  }

  Reply unknownValue(Directive line) {
    return walk()
        .undecided(
            place(),
            "a value of " + line.name() + " is not known",
            PluginChain.RENDERED,
            at(line, "this holds a variable"));
  }

  Reply undecided(Directive line, String reason) {
    return walk().undecided(place(), reason, at(line, "whydns cannot follow this"));
  }

  Reply undecided(Directive line, String reason, Need need) {
    return walk().undecided(place(), reason, need, at(line, "this decides the reply"));
  }
}
