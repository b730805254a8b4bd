package dev.whydns.simulation.coredns;

import static java.util.Objects.requireNonNull;

import dev.whydns.coredns.Directive;
import dev.whydns.coredns.instance.ServedZone;
import dev.whydns.coredns.instance.Zones;
import dev.whydns.machine.Memo;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Zone;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.view.SampleNames;
import dev.whydns.view.coredns.PluginInterest;
import dev.whydns.zone.DnsRecord;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code file}: serves zones from zone files. */
record FilePlugin(Map<DomainName, Directive> lines, Zones zones, Setting setting)
    implements Plugin {
  private static final Memo<Zone> ZONES = new Memo<>();
  private static final RecordType NS = new RecordType("NS");
  private static final int MOST_SAMPLES = 4;

  static Plugin of(List<Directive> all, Setting setting) {
    Map<DomainName, Directive> lines = new LinkedHashMap<>();
    boolean partial = false;
    for (Directive line : all) {
      Zones origins =
          line.arguments().isEmpty() ? Zones.NONE : setting.zones(Setting.after(1, line));
      origins.names().forEach(origin -> lines.put(origin, line));
      partial |= origins.partial();
    }
    return new FilePlugin(lines, new Zones(List.copyOf(lines.keySet()), partial), setting);
  }

  @Override
  public Reply serve(Question question, PluginCall call) {
    Optional<DomainName> origin = zones.match(question.name());
    if (origin.isEmpty()) {
      Directive first = setting.block().directives("file").get(0);
      boolean last =
          call.following().isEmpty() && setting.block().gaps().isEmpty() && !zones.partial();
      Reply onward = call.outside(first, zones, question);
      return last && call.since(1, 12, 3) ? PluginCall.own(Reply.Kind.REFUSED) : onward;
    }
    Directive line = requireNonNull(lines.get(origin.get()));
    FilePath path = setting.path(line.arguments().get(0));
    Zones fallthrough = setting.fallthrough(line);
    Optional<Zone> zone = served(origin.get()).map(this::index);
    if (call.place().file(path).isAbsent()) {
      return call.reply(
          line,
          PluginCall.own(Reply.Kind.SERVFAIL),
          call.place().file(path).evidence().toArray(Evidence[]::new));
    }
    if (zone.isEmpty()) {
      if (SampleNames.isSample(question.name())
          && !fallthrough.hold(question.name())
          && !fallthrough.partial()) {
        call.keep(line, origin.get(), question);
      }
      return call.undecided(
          line, "the records of " + origin.get().absolute() + " are not known", Need.file(path));
    }
    if (isDelegated(question.name(), origin.get(), zone.get())) {
      return call.reply(line, PluginCall.own(Reply.Kind.NOERROR).withFlags(false, false));
    }
    Reply reply = zone.get().answer(question);
    if (reply.is(Reply.Kind.NXDOMAIN) && reply.records().isEmpty()) {
      return call.lacking(line, origin.get(), fallthrough, question, Reply.Kind.NXDOMAIN);
    }
    return call.reply(line, followAlias(reply, question, origin.get(), call));
  }

  private static Reply followAlias(
      Reply reply, Question question, DomainName origin, PluginCall call) {
    Optional<DomainName> target =
        reply.records().stream()
            .reduce((first, second) -> second)
            .filter(
                last ->
                    last.type().equals(RecordType.CNAME)
                        && !question.type().equals(RecordType.CNAME))
            .flatMap(DnsRecord::target)
            .filter(name -> !name.isIn(origin) || reply.is(Reply.Kind.NXDOMAIN));
    if (target.isEmpty()) {
      return PluginCall.own(reply.kind(), reply.records());
    }
    Reply rest = call.exchange().follow(question.withName(target.get()));
    if (rest.is(Reply.Kind.SERVFAIL) && !call.since(1, 8, 5)) {
      return PluginCall.own(Reply.Kind.SERVFAIL);
    }
    Reply.Kind kind =
        rest.is(Reply.Kind.NXDOMAIN) || rest.is(Reply.Kind.SERVFAIL)
            ? rest.kind()
            : Reply.Kind.NOERROR;
    return rest.isUnknown()
        ? rest
        : PluginCall.own(
            kind, Stream.concat(reply.records().stream(), rest.records().stream()).toList());
  }

  private static boolean isDelegated(DomainName name, DomainName origin, Zone zone) {
    return Stream.iterate(name, cut -> !cut.equals(origin), DomainName::parent)
        .anyMatch(
            cut ->
                !zone.isWildcard(cut)
                    && zone.answer(Question.udp(cut, NS)).records().stream()
                        .limit(1)
                        .anyMatch(record -> record.type().equals(NS)));
  }

  private Optional<ServedZone> served(DomainName origin) {
    FilePath path = setting.path(requireNonNull(lines.get(origin)).arguments().get(0));
    return setting.place().all(ServedZone.class).stream()
        .filter(zone -> zone.whole() && zone.path().equals(path) && zone.origin().equals(origin))
        .findFirst();
  }

  private Zone index(ServedZone served) {
    return ZONES.in(
        setting.snapshot(),
        List.of(served.zone().source(), served.origin()),
        () -> new Zone(Located.values(served.zone().records())));
  }

  @Override
  public Optional<PluginInterest> interest(Question question) {
    return zones
        .match(question.name())
        .filter(
            origin ->
                served(origin)
                    .map(zone -> !index(zone).answer(question).is(Reply.Kind.NXDOMAIN))
                    .orElse(true))
        .map(
            origin ->
                new Interest(
                    requireNonNull(lines.get(origin)), origin, served(origin).isPresent()));
  }

  @Override
  public Stream<DomainName> samples() {
    return zones.names().stream()
        .flatMap(
            origin ->
                Stream.concat(
                    Stream.of(SampleNames.under(origin)),
                    served(origin).stream()
                        .flatMap(zone -> zone.zone().records().stream())
                        .map(Located::value)
                        .filter(record -> record.address().isPresent())
                        .map(DnsRecord::owner)
                        .limit(MOST_SAMPLES)));
  }

  @Override
  public List<DomainName> ownZones() {
    return zones.names();
  }
}
