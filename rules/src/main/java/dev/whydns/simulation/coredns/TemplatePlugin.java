package dev.whydns.simulation.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.coredns.instance.Zones;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.source.Evidence;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import dev.whydns.view.SampleNames;
import dev.whydns.view.coredns.PluginInterest;
import dev.whydns.zone.DnsRecord;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** {@code template}: makes up the reply to the names that match. */
final class TemplatePlugin implements Plugin {
  private static final Set<Reply.Kind> CODES =
      EnumSet.range(Reply.Kind.NOERROR, Reply.Kind.FORMERR);

  private final Directive line;
  private final Setting setting;
  private final Zones zones;
  private final List<Optional<NamePattern>> patterns;

  TemplatePlugin(Directive line, Setting setting) {
    this.line = line;
    this.setting = setting;
    this.zones = setting.zones(Setting.after(2, line));
    List<Word> written = Setting.values(line, "match");
    this.patterns =
        written.isEmpty()
            ? List.of(NamePattern.of(".*"))
            : written.stream().map(word -> NamePattern.of(word.text())).toList();
  }

  @Override
  public Reply serve(Question question, PluginCall call) {
    if (!isFor(question.type())) {
      return call.pass(line, question, "it is for another type or class");
    }
    Optional<DomainName> zone = zones.match(question.name());
    if (zone.isEmpty()) {
      return call.outside(line, zones, question);
    }
    if (patterns.contains(Optional.<NamePattern>empty())
        || !line.options("expr").isEmpty()
        || !line.options("var").isEmpty()) {
      return call.undecided(line, "an expression of this template cannot be evaluated");
    }
    Optional<Map<String, String>> groups = groups(question.name());
    if (groups.isEmpty()) {
      // Before 1.9.3 the plugin meant NXDOMAIN, and wrote no reply.
      return call.lacking(
          line,
          zone.get(),
          setting.fallthrough(line),
          question,
          setting.since(1, 9, 3) ? Reply.Kind.SERVFAIL : Reply.Kind.SILENCE);
    }
    String code =
        Setting.values(line, "rcode").stream()
            .map(Word::text)
            .reduce("NOERROR", (first, second) -> second);
    Optional<Reply.Kind> kind =
        CODES.stream().filter(known -> known.name().equals(code)).findFirst();
    return kind.isEmpty()
        ? call.undecided(line, "reply code " + Prose.quote(code) + " is not modelled")
        : answer(kind.get(), new RecordTemplate(question, zone.get(), groups.get()), call);
  }

  private Reply answer(Reply.Kind kind, RecordTemplate template, PluginCall call) {
    Question question = template.question();
    List<DnsRecord> records = new ArrayList<>();
    for (Word answer :
        kind == Reply.Kind.SERVFAIL ? List.<Word>of() : Setting.values(line, "answer")) {
      Optional<String> text = template.fill(answer.text());
      if (text.isEmpty()) {
        return call.undecided(line, "the answer uses more of Go's templates than is modelled");
      }
      Optional<DnsRecord> record = RecordTemplate.record(text.get());
      if (record.isEmpty()) {
        return call.reply(
            line,
            PluginCall.own(Reply.Kind.SERVFAIL),
            new Evidence(answer.span(), Prose.quote(text.get()) + " is not a valid record"));
      }
      records.add(record.get());
      if (record.get().type().equals(RecordType.CNAME) && question.type().isAddress()) {
        Reply target =
            call.exchange().follow(question.withName(record.get().target().orElseThrow()));
        if (target.isUnknown()) {
          return call.reply(line, target);
        }
        if (target.is(Reply.Kind.SILENCE) && !call.since(1, 9, 0)) {
          // The plugin panics when the lookup of the target writes no reply.
          return call.reply(line, PluginCall.own(Reply.Kind.SERVFAIL));
        }
        records.addAll(target.records());
      }
    }
    return call.reply(line, PluginCall.own(kind, records));
  }

  private boolean isFor(RecordType type) {
    List<String> words = line.arguments().stream().map(Word::text).toList();
    return words.size() >= 2
        && List.of("IN", "ANY").contains(words.get(0))
        && (words.get(1).equals("ANY")
            || type.mnemonic().equals("ANY")
            || words.get(1).equals(type.mnemonic()));
  }

  private Optional<Map<String, String>> groups(DomainName name) {
    return patterns.stream()
        .flatMap(Optional::stream)
        .flatMap(pattern -> pattern.groups(name.absolute()).stream())
        .findFirst();
  }

  @Override
  public Optional<PluginInterest> interest(Question question) {
    boolean answers =
        isFor(question.type())
            && groups(question.name()).isPresent()
            && !line.options("answer").isEmpty();
    return zones
        .match(question.name())
        .filter(zone -> answers)
        .map(zone -> new Interest(line, zone, true));
  }

  @Override
  public Stream<DomainName> samples() {
    return line.options("match").isEmpty()
        ? zones.names().stream().map(SampleNames::under)
        : patterns.stream()
            .flatMap(Optional::stream)
            .flatMap(pattern -> pattern.sample(zones).stream());
  }

  @Override
  public List<DomainName> ownZones() {
    return zones.names();
  }
}
