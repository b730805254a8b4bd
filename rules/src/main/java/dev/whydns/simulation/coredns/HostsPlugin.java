package dev.whydns.simulation.coredns;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.Directive;
import dev.whydns.coredns.instance.Zones;
import dev.whydns.hosts.HostsEntry;
import dev.whydns.hosts.HostsFile;
import dev.whydns.hosts.HostsReader;
import dev.whydns.machine.Memo;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.files.EffectiveFiles;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.view.SampleNames;
import dev.whydns.view.coredns.PluginInterest;
import dev.whydns.zone.DnsRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** {@code hosts}: answers from a hosts file and from inline entries. */
final class HostsPlugin implements Plugin {
  private static final Memo<HostsFile> FILES = new Memo<>();
  private static final int MOST_SAMPLES = 8;

  private final Directive line;
  private final Setting setting;
  private final Zones zones;
  private final Fact<HostsFile> file;
  private final List<HostsEntry> inline = new ArrayList<>();
  private final Set<DomainName> withUnknownAddress = new HashSet<>();

  HostsPlugin(Directive line, Setting setting) {
    this.line = line;
    this.setting = setting;
    this.zones = setting.zones(Setting.after(1, line));
    Snapshot snapshot = setting.snapshot();
    FilePath path =
        line.arguments().isEmpty() ? FilePath.HOSTS : setting.path(line.arguments().get(0));
    this.file =
        path.equals(FilePath.HOSTS)
            ? EffectiveFiles.hostsFile(snapshot, setting.place())
            : setting
                .place()
                .file(path)
                .map(text -> FILES.in(snapshot, text, () -> HostsFile.of(text)));
    for (Directive option : line.options()) {
      if (Corefile.isUnknown(option.name())) {
        option.arguments().forEach(name -> withUnknownAddress.add(DomainName.of(name.text())));
      } else if (!option.arguments().isEmpty()) {
        IpAddress.parseScoped(option.name().text())
            .ifPresent(
                address ->
                    inline.add(
                        new HostsEntry(
                            option.name().holding(address.unmapped()), option.arguments())));
      }
    }
  }

  @Override
  public Reply serve(Question question, PluginCall call) {
    DomainName name = question.name();
    if (question.type().equals(RecordType.PTR)) {
      return reverse(question, call);
    }
    if (!zones.hold(name)) {
      return call.outside(line, zones, question);
    }
    if (withUnknownAddress.contains(name)) {
      return call.unknownValue(line);
    }
    List<HostsEntry> entries = entries(name);
    List<HostsEntry> asked =
        entries.stream()
            .filter(
                entry ->
                    RecordType.holding(entry.address().value().unmapped()).equals(question.type()))
            .toList();
    Zones fallthrough = setting.fallthrough(line);
    if (entries.isEmpty()) {
      if (file.isUnknown() && !line.arguments().isEmpty() && !SampleNames.isSample(name)) {
        call.walk().assume(Assumption.COREDNS_HOSTS);
      }
      // Before 1.6.1 the plugin meant NXDOMAIN, and wrote no reply.
      return call.lacking(
          line,
          zones.match(name).orElseThrow(),
          fallthrough,
          question,
          setting.since(1, 6, 1) ? Reply.Kind.SERVFAIL : Reply.Kind.SILENCE);
    }
    boolean unsupported =
        !question.type().isAddress() && !line.options("fallthrough_unsupported").isEmpty();
    if (asked.isEmpty() && fallthrough.hold(name) && (unsupported || !call.since(1, 6, 8))) {
      return call.pass(
          line,
          question,
          "it has the name, but no " + question.type() + " record, and falls through");
    }
    List<DnsRecord> records =
        asked.stream()
            .map(entry -> DnsRecord.of(name, entry.address().value().unmapped()))
            .toList();
    return call.reply(
        line, PluginCall.own(Reply.Kind.NOERROR, records), cite(asked.isEmpty() ? entries : asked));
  }

  private Reply reverse(Question question, PluginCall call) {
    List<HostsEntry> entries =
        question
            .name()
            .reversedAddress()
            .filter(address -> line.options("no_reverse").isEmpty())
            .stream()
            .flatMap(
                address ->
                    Stream.concat(
                        file.value().stream()
                            .flatMap(
                                hosts -> hosts.lookUp(address, HostsReader.DNS_SERVER).stream()),
                        inline.stream().filter(entry -> entry.address().value().equals(address))))
            .toList();
    List<DnsRecord> records =
        entries.stream()
            .flatMap(HostsPlugin::names)
            .filter(zones::hold)
            .map(name -> DnsRecord.of(question.name(), RecordType.PTR, name))
            .toList();
    return records.isEmpty()
        ? call.pass(line, question, "it has no name for the address")
        : call.reply(line, PluginCall.own(Reply.Kind.NOERROR, records), cite(entries));
  }

  private List<HostsEntry> entries(DomainName name) {
    List<HostsEntry> exact = naming(name);
    return exact.isEmpty() && setting.since(1, 14, 5)
        ? naming(DomainName.of("*").under(name.parent()))
        : exact;
  }

  private List<HostsEntry> naming(DomainName name) {
    return Stream.concat(
            file.value().stream()
                .flatMap(hosts -> hosts.lookUp(name.toString(), HostsReader.DNS_SERVER).stream()),
            inline.stream().filter(entry -> names(entry).anyMatch(name::equals)))
        .toList();
  }

  private static Stream<DomainName> names(HostsEntry entry) {
    return entry.names().stream().map(word -> DomainName.of(word.text()));
  }

  private static Evidence cite(List<HostsEntry> entries) {
    return new Evidence(entries.get(0).span(), "this entry has the name");
  }

  @Override
  public Optional<PluginInterest> interest(Question question) {
    return zones
        .match(question.name())
        .filter(zone -> !entries(question.name()).isEmpty())
        .map(zone -> new Interest(line, zone, true));
  }

  @Override
  public Stream<DomainName> samples() {
    return inline.stream()
        .flatMap(entry -> entry.names().stream())
        .filter(word -> !Corefile.isUnknown(word))
        .map(word -> DomainName.of(word.text()))
        .distinct()
        .limit(MOST_SAMPLES);
  }
}
