package dev.whydns.simulation.client;

import dev.whydns.hosts.HostsEntry;
import dev.whydns.hosts.HostsFile;
import dev.whydns.hosts.HostsReader;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.files.EffectiveFiles;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import dev.whydns.source.Word;
import dev.whydns.view.step.HostsMatch;
import dev.whydns.zone.DnsRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The hosts file of a place, as one client reads it. */
final class Hosts {
  private static final HostsFile PLAIN =
      HostsFile.of(Source.of("the usual /etc/hosts", "127.0.0.1 localhost\n::1 localhost\n"));

  private final Call call;
  private final HostsReader reader;
  private final Optional<HostsFile> file;

  Hosts(Call call, HostsReader reader) {
    this.call = call;
    this.reader = reader;
    Fact<HostsFile> fact = EffectiveFiles.hostsFile(call.walk().snapshot(), call.place());
    Optional<Evidence> forbidden = call.forbidden(FilePath.HOSTS);
    forbidden.ifPresent(proof -> call.note("cannot read /etc/hosts", proof));
    file =
        forbidden.isPresent()
            ? Optional.empty()
            : call.walk()
                .use(fact.isUnknown() ? Fact.assumed(PLAIN, Assumption.PLAIN_HOSTS_FILE) : fact);
  }

  boolean isReadable() {
    return file.isPresent();
  }

  /** Returns the entries, of both families, for the name or address that is asked for. */
  List<HostsEntry> entries() {
    return call.reversed()
        .flatMap(address -> file.map(hosts -> hosts.lookUp(address, reader)))
        .orElseGet(() -> entries(call.text()));
  }

  List<HostsEntry> entries(String name) {
    if (file.isPresent() && file.get().mayHide(DomainName.of(name))) {
      call.walk().assume(Assumption.PLAIN_HOSTS_FILE);
    }
    return file.map(hosts -> hosts.lookUp(name, reader)).orElse(List.of());
  }

  /**
   * Returns the entries as c-ares finds them. It merges a line into the first that has its address
   * or one of its names, and gives each name all the addresses of the first such group.
   */
  List<HostsEntry> mergedEntries() {
    if (entries().isEmpty() || call.reversed().isPresent()) {
      return entries();
    }
    Map<Object, List<HostsEntry>> groups = new HashMap<>();
    for (HostsEntry entry :
        file.orElseThrow().lines().flatMap(line -> reader.read(line).stream()).toList()) {
      List<Object> keys = new ArrayList<>(List.of(entry.address().value()));
      entry.names().forEach(name -> keys.add(name.text().toLowerCase(Locale.ROOT)));
      List<HostsEntry> group =
          keys.stream()
              .filter(groups::containsKey)
              .findFirst()
              .map(groups::get)
              .orElseGet(ArrayList::new);
      if (!groups.containsKey(entry.address().value())) {
        group.add(entry);
      }
      keys.forEach(key -> groups.putIfAbsent(key, group));
    }
    return groups.getOrDefault(call.text().toLowerCase(Locale.ROOT), List.of());
  }

  /** Keeps the entries of the families that are asked for. */
  List<HostsEntry> wanted(List<HostsEntry> entries) {
    return entries.stream()
        .filter(
            entry ->
                call.reversed().isPresent()
                    || call.types().contains(RecordType.holding(entry.address().value())))
        .toList();
  }

  /**
   * Answers with these entries, or denies if there are none. A reverse lookup gets the first name.
   */
  Result answer(List<HostsEntry> entries) {
    if (entries.isEmpty()) {
      call.note("/etc/hosts has no entry for " + call.lookup().name());
      return Result.DENIED;
    }
    List<HostsEntry> used = call.reversed().isPresent() ? entries.subList(0, 1) : entries;
    call.note(
        new HostsMatch(used),
        used.stream().map(entry -> new Evidence(entry.span(), "this entry answers")).toList());
    return Result.answered(
        used.stream()
            .map(
                entry ->
                    call.reversed().isPresent()
                        ? pointer(entry.names().get(0))
                        : DnsRecord.of(call.name(), entry.address().value()))
            .toList());
  }

  DnsRecord pointer(Word name) {
    return DnsRecord.of(call.name(), RecordType.PTR, DomainName.of(name.text()));
  }
}
