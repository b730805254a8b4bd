package dev.whydns.simulation.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.zone.DnsRecord;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code rewrite}: changes the question, and as far as it is told to, changes the answer back. */
record RewritePlugin(List<RewriteRule> rules) implements Plugin {
  private record Change(RewriteRule rule, DomainName asked, DomainName sent) {}

  static Plugin of(List<Directive> lines, Setting setting) {
    return new RewritePlugin(lines.stream().map(line -> new RewriteRule(line, setting)).toList());
  }

  @Override
  public Reply serve(Question asked, PluginCall call) {
    Question question = asked;
    Deque<Change> changes = new ArrayDeque<>();
    Optional<Directive> unmodelled = Optional.empty();
    for (RewriteRule rule : rules) {
      if (rule.isOpaque() && !rule.isOf("edns0") && rule.mayMatch(question)) {
        return call.unknownValue(rule.line());
      }
      Optional<Question> changed = rule.apply(question);
      if (changed.isEmpty()) {
        continue;
      }
      if (rule.isOf("class") || rule.isOf("rcode") || rule.isOf("cname")) {
        unmodelled = Optional.of(rule.line());
      }
      if (!changed.get().equals(question)) {
        call.walk()
            .note(
                call.place(),
                new CoreDnsSteps.Rewritten(rule.line(), changed.get()),
                PluginCall.at(rule.line(), "this rewrites the question"));
      }
      if (!changed.get().name().isEncodable()) {
        return call.reply(rule.line(), PluginCall.own(Reply.Kind.SERVFAIL));
      }
      if (rule.isOf("name")) {
        changes.push(new Change(rule, question.name(), changed.get().name()));
      }
      question = changed.get();
      if (rule.stops()) {
        break;
      }
    }
    Reply reply = call.next(question);
    if (unmodelled.isPresent() && !reply.isUnknown()) {
      return call.undecided(
          unmodelled.get(), "rewrites of the class, the reply code and aliases are not modelled");
    }
    return changes.isEmpty() ? reply : restore(asked.name(), question.name(), reply, changes, call);
  }

  private static Reply restore(
      DomainName asked, DomainName sent, Reply reply, Deque<Change> changes, PluginCall call) {
    List<DnsRecord> records =
        reply.records().stream().map(record -> restore(record, changes)).toList();
    DomainName owner =
        (records.isEmpty()
                ? restore(DnsRecord.opaque(sent, RecordType.A), changes)
                : records.get(0))
            .owner();
    if (!owner.equals(asked)) {
      Change culprit =
          changes.stream()
              .filter(
                  change ->
                      !change
                          .rule
                          .restoreOwner(change.sent, change.asked, change.sent)
                          .equals(change.asked))
              .findFirst()
              .orElse(changes.getFirst());
      call.walk()
          .note(
              call.place(),
              new CoreDnsSteps.NotRestored(
                  call.exchange().server(), culprit.rule.line(), asked, owner),
              PluginCall.at(culprit.rule.line(), "this does not change the answer back"));
    }
    return reply.withRecords(records);
  }

  private static DnsRecord restore(DnsRecord record, Deque<Change> changes) {
    DnsRecord result = record;
    for (Change change : changes) {
      result =
          new DnsRecord(
              change.rule.restoreOwner(result.owner(), change.asked, change.sent),
              result.type(),
              result.address(),
              result
                  .target()
                  .map(target -> change.rule.restoreValue(target, change.asked, change.sent)));
    }
    return result;
  }

  @Override
  public Stream<DomainName> samples() {
    return rules.stream().flatMap(RewriteRule::samples);
  }
}
