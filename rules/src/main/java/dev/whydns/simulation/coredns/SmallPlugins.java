package dev.whydns.simulation.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.coredns.instance.Zones;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.zone.DnsRecord;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The plugins whose effect on a lookup takes a line or two. */
final class SmallPlugins {
  private static final RecordType ANY = new RecordType("ANY");
  private static final RecordType HINFO = new RecordType("HINFO");
  private static final Zones LOCAL =
      new Zones(
          Stream.of("localhost", "0.in-addr.arpa", "127.in-addr.arpa", "255.in-addr.arpa")
              .map(DomainName::of)
              .toList(),
          false);

  private SmallPlugins() {}

  static Optional<Plugin> of(Directive line) {
    Plugin plugin =
        switch (line.name().text()) {
          case "cache" ->
              (question, call) -> call.pass(line, question, "it has no reply for the name yet");
          case "loop" ->
              (question, call) -> call.pass(line, question, "it watches only for its own probe");
          case "whoami" -> (question, call) -> call.reply(line, PluginCall.own(Reply.Kind.NOERROR));
          case "any" ->
              (question, call) ->
                  question.type().equals(ANY)
                      ? call.reply(
                          line,
                          PluginCall.own(
                              Reply.Kind.NOERROR,
                              List.of(DnsRecord.opaque(question.name(), HINFO))))
                      : call.next(question);
          case "minimal" ->
              (question, call) -> {
                Reply reply = call.next(question);
                return reply.is(Reply.Kind.SILENCE) ? PluginCall.own(Reply.Kind.SERVFAIL) : reply;
              };
          case "header" -> (question, call) -> withFlags(line, call.next(question));
          case "local" -> (question, call) -> local(line, question, call);
          case "dns64" -> (question, call) -> dns64(line, question, call);
          default -> null;
        };
    return Optional.ofNullable(plugin);
  }

  private static Reply withFlags(Directive line, Reply reply) {
    boolean authoritative = reply.authoritative();
    boolean recursive = reply.recursive();
    for (Directive option : line.options()) {
      List<String> words =
          option.lines().get(0).stream().map(word -> word.text().toLowerCase(Locale.ROOT)).toList();
      if (!words.contains("query")) {
        authoritative = words.contains("aa") ? words.contains("set") : authoritative;
        recursive = words.contains("ra") ? words.contains("set") : recursive;
      }
    }
    return reply.withFlags(authoritative, recursive);
  }

  private static Reply local(Directive line, Question question, PluginCall call) {
    DomainName name = question.name();
    DomainName localhost = LOCAL.names().get(0);
    if (name.absolute().startsWith(localhost.absolute()) && question.type().isAddress()) {
      IpAddress loopback =
          question.type().equals(RecordType.A) ? IpAddress.LOOPBACK : IpAddress.LOOPBACK_V6;
      return call.reply(
          line, PluginCall.own(Reply.Kind.NOERROR, List.of(DnsRecord.of(name, loopback))));
    }
    if (name.equals(IpAddress.LOOPBACK.reverseName()) && question.type().equals(RecordType.PTR)) {
      return call.reply(
          line,
          PluginCall.own(
              Reply.Kind.NOERROR, List.of(DnsRecord.of(name, RecordType.PTR, localhost))));
    }
    return LOCAL.hold(name) || name.absolute().startsWith(localhost.absolute())
        ? call.undecided(line, "the reply of local to this question is not modelled")
        : call.next(question);
  }

  private static Reply dns64(Directive line, Question question, PluginCall call) {
    Reply reply = call.next(question);
    boolean mayTranslate =
        question.type().equals(RecordType.AAAA)
            && !reply.is(Reply.Kind.NXDOMAIN)
            && !reply.isUnknown()
            && (reply.addresses().isEmpty() || !line.options("translate_all").isEmpty());
    return mayTranslate ? call.undecided(line, "dns64 may make up an address") : reply;
  }
}
