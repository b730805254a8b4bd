package dev.whydns.simulation.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.coredns.instance.Zones;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.source.Evidence;
import dev.whydns.view.View;
import dev.whydns.view.coredns.PluginInterest;
import dev.whydns.zone.DnsRecord;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code kubernetes}: answers for the cluster's services and pods. */
final class KubernetesPlugin implements Plugin {
  private final Directive line;
  private final Setting setting;
  private final Zones zones;

  KubernetesPlugin(Directive line, Setting setting) {
    this.line = line;
    this.setting = setting;
    this.zones = setting.zones(line.arguments());
  }

  @Override
  public Reply serve(Question question, PluginCall call) {
    Optional<DomainName> zone = zones.match(question.name());
    if (zone.isEmpty()) {
      // An unknown cluster domain is not the domain of the names that stand for the outside.
      return question.name().equals(View.OUTSIDE_NAME) && zones.partial()
          ? call.pass(line, question, "the name is outside the cluster")
          : call.outside(line, zones, question);
    }
    ClusterNames names =
        new ClusterNames(line, setting, call.walk(), primaryZone().orElse(zone.get()));
    ClusterNames.Found found = names.find(question, zone.get());
    if (found instanceof ClusterNames.Unknown unknown) {
      return call.undecided(line, unknown.reason(), unknown.need());
    }
    if (found instanceof ClusterNames.Broken) {
      return call.reply(line, PluginCall.own(Reply.Kind.SERVFAIL));
    }
    if (found instanceof ClusterNames.Held held) {
      return call.reply(
          line,
          answer(held.records(), question, zone.get(), call),
          held.evidence().toArray(Evidence[]::new));
    }
    return call.lacking(line, zone.get(), setting.fallthrough(line), question, Reply.Kind.NXDOMAIN);
  }

  private static Reply answer(
      List<DnsRecord> held, Question question, DomainName zone, PluginCall call) {
    Optional<DnsRecord> alias =
        held.stream().filter(record -> record.type().equals(RecordType.CNAME)).findFirst();
    if (alias.isEmpty() || !question.type().isAddress()) {
      return PluginCall.own(
          Reply.Kind.NOERROR,
          held.stream()
              .filter(record -> record.type().equals(question.type()))
              .distinct()
              .toList());
    }
    DomainName target = alias.get().target().orElseThrow();
    Reply rest =
        target.isIn(question.name())
            ? PluginCall.own(Reply.Kind.NOERROR)
            : call.exchange().follow(question.withName(target));
    if (rest.isUnknown()) {
      return rest;
    }
    if (rest.is(Reply.Kind.SILENCE)) {
      // Older releases panic when the lookup of the target writes no reply.
      return PluginCall.own(call.since(1, 12, 4) ? Reply.Kind.NOERROR : Reply.Kind.SERVFAIL);
    }
    // An alias to a missing name inside the cluster is left out; one to the outside stands alone.
    return PluginCall.own(
        Reply.Kind.NOERROR,
        rest.records().isEmpty() && target.isIn(zone)
            ? List.of()
            : Stream.concat(alias.stream(), rest.records().stream()).toList());
  }

  private Optional<DomainName> primaryZone() {
    return zones.names().stream().filter(zone -> !zone.isReverse()).findFirst();
  }

  @Override
  public Optional<PluginInterest> interest(Question question) {
    return zones
        .match(question.name())
        .filter(zone -> question.name().isIn(DomainName.of("svc").under(zone)))
        .map(zone -> new Interest(line, zone, true));
  }

  @Override
  public Stream<DomainName> samples() {
    return primaryZone().map(DomainName.of("kubernetes.default.svc")::under).stream();
  }

  @Override
  public List<DomainName> ownZones() {
    return zones.names();
  }
}
